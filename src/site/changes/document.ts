import { policyKinds, type Changes, type PolicyChange, type ResultChange } from '../../model/changes.ts';
import type { InterfaceChange } from '../../model/interface.ts';
import { code, joined, link, strong, type Inline } from '../document/nodes.ts';
import { outcomeText } from '../evidence/exchange.ts';
import { verdictPhrase } from '../parts/verdict.ts';
import { brief, capital, inlineMessage } from '../parts/words.ts';
import * as words from './words.ts';

interface RowOptions {
  /** Where a change's evidence is. */
  link?: (change: ResultChange) => string | undefined;
  /** How ids, and words from a result or a user's file, are shown. */
  name?: (id: string) => Inline;
  quote?: (text: string) => Inline;
}

/** What changed, for a page or a comment. */
export function changeSections(changes: Changes, options: RowOptions) {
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

  return words.sectionsOf<Inline>(changes, {
    result: resultRow,
    interface: interfaceRow,
    policy: policyRow,
    notCompared: (row) => [name(row.target), ' is blocked. ', quote(row.detail)],
    staleness: (row) => [name(row.target), ` ${words.stalenessText(row)}.`],
  });
}
