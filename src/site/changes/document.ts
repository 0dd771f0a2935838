import { policyKinds, type Changes, type PolicyChange, type ResultChange } from '../../model/changes.ts';
import type { InterfaceChange } from '../../model/interface.ts';
import { code, joined, link, strong, type Inline } from '../document/nodes.ts';
import { outcomeText } from '../evidence/exchange.ts';
import { verdictPhrase } from '../parts/verdict.ts';
import { brief, capital, inlineMessage } from '../parts/words.ts';
import * as words from './words.ts';

export interface RowOptions {
  /** Where a change's evidence is. */
  link?: (change: ResultChange) => string | undefined;
  /** How ids, and words from a result or a user's file, are shown. */
  name?: (id: string) => Inline;
  quote?: (text: string) => Inline;
}

/** The sections that list what changed, worst first. A row is rendered when it is called. */
export function changeSections(
  changes: Changes,
  options: RowOptions,
): { title: string; rows: (() => Inline)[] }[] {
  const { name = (id) => code(brief(id)), quote = inlineMessage } = options;

  function resultRow(change: ResultChange): Inline {
    const { title, target, before, after, exchange } = change;
    const url = after && options.link?.(change);
    const id = name(words.idOf(change));
    const detail = words.detailOf(change);
    return [
      [`${capital(words.unitOf(change))} `, url ? link(url, id) : id],
      title && [' (', quote(title), ')'],
      target && [' on ', name(target)],
      [': ', before ? verdictPhrase(before) : 'new', ' → ', after ? verdictPhrase(after) : 'gone'],
      detail && ['. ', quote(detail)],
      exchange && [' — ', name(exchange.title), ' got ', name(outcomeText(exchange))],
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

  const titled = <Row>(title: string, rows: Row[], render: (row: Row) => Inline) => ({
    title,
    rows: rows.map((row) => () => render(row)),
  });
  const results = ({ heading: title, rows }: words.Section) => titled(title, rows, resultRow);
  const { losses, others } = words.sectionsOf(changes);
  const offered = ({ heading: title, rows }: words.Section<InterfaceChange>) =>
    titled(title, rows, interfaceRow);
  const { breaking, milder } = words.interfaceSections(changes);
  return [
    ...breaking.map(offered),
    ...losses.map(results),
    titled('Not compared', changes.notCompared, (row) => [
      name(row.target),
      ' is blocked. ',
      quote(row.detail),
    ]),
    ...milder.map(offered),
    titled(words.rulesHeading(changes), changes.policy, policyRow),
    ...others.map(results),
    titled('Staleness', changes.staleness, (row) => [name(row.target), ` ${words.stalenessText(row)}.`]),
  ].filter(({ rows }) => rows.length > 0);
}
