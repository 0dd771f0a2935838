import { policyKinds, type Changes, type PolicyChange, type ResultChange } from '../../model/changes.ts';
import type { InterfaceChange } from '../../model/interface.ts';
import {
  blocks,
  bullets,
  code,
  heading,
  joined,
  link,
  paragraph,
  sentence,
  strong,
} from '../document/nodes.ts';
import type { Block, Blocks, Inline } from '../document/nodes.ts';
import { verdictPhrase } from '../parts/verdict.ts';
import { brief, capital } from '../parts/words.ts';
import * as words from './words.ts';

export interface SectionOptions {
  /** Where a change's evidence is. */
  link?: (change: ResultChange) => string | undefined;
  /** The most rows to list. Regressions come first, and headings count every change. */
  rows?: number;
  /** How ids, and words from a result or a user's file, are shown. */
  name?: (id: string) => Inline;
  quote?: (text: string) => Inline;
  depth?: 2 | 3;
}

/** The sections that list what changed, worst first. */
export function changeSections(changes: Changes, options: SectionOptions = {}): Blocks {
  const { name = (id) => code(brief(id)), quote = (text) => brief(text, 300), depth = 2 } = options;

  function resultRow(change: ResultChange): Inline {
    const { title, target, before, after } = change;
    const url = after && options.link?.(change);
    const id = name(words.idOf(change));
    const detail = words.detailOf(change);
    return [
      [`${capital(words.unitOf(change))} `, url ? link(url, id) : id],
      title && [' (', quote(title), ')'],
      target && [' on ', name(target)],
      [': ', before ? verdictPhrase(before) : 'new', ' → ', after ? verdictPhrase(after) : 'gone'],
      detail && ['. ', quote(detail)],
    ];
  }

  function policyRow({ kind, target, claim, message }: PolicyChange): Inline {
    return [strong(policyKinds[kind].label), ', ', name(claim ?? target ?? ''), ': ', quote(message)];
  }

  function interfaceRow(change: InterfaceChange): Inline {
    const where = joined(change.targets.map(name), ', ');
    const item = change.name !== undefined && [' ', name(change.name)];
    return [capital(words.kindOf(change)), item, ': ', quote(change.message), ' (on ', where, ')'];
  }

  let left = options.rows ?? 400;
  function section<Row>(title: string, rows: Row[], render: (row: Row) => Inline): Blocks {
    // Each section leaves room for those after it.
    const shown = rows.slice(0, Math.ceil(left / 2));
    left -= shown.length;
    const more = rows.length - shown.length;
    return (
      rows.length > 0 && [
        heading(depth, title),
        bullets(shown.map(render)),
        more > 0 && paragraph(sentence(`${words.moreText(more)} \`verdicts diff --all\` lists them.`)),
      ]
    );
  }

  const results = ({ heading: title, rows }: words.Section) => section(title, rows, resultRow);
  const { losses, others } = words.sectionsOf(changes);
  const offered = ({ heading: title, rows }: words.Section<InterfaceChange>) =>
    section(title, rows, interfaceRow);
  const { breaking, milder } = words.interfaceSections(changes);
  return [
    breaking.map(offered),
    losses.map(results),
    milder.map(offered),
    section(words.rulesHeading(changes), changes.policy, policyRow),
    others.map(results),
    section('Staleness', changes.staleness, (row) => [name(row.target), ` ${words.stalenessText(row)}.`]),
  ];
}

/** The body of a preview's changes page. */
export function changesNodes(changes: Changes, options?: Pick<SectionOptions, 'link' | 'rows'>): Block[] {
  return blocks([
    paragraph('Against ', code(brief(changes.base)), ': ', strong(words.headline(changes)), '.'),
    paragraph(words.gateText(changes)),
    changeSections(changes, options),
  ]);
}
