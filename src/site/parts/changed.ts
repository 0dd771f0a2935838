import type { ResultChange } from '../../model/changes.ts';
import { reasonSuffix } from '../../model/verdict.ts';
import { memo } from '../../util/memo.ts';
import type { Inline } from '../document/nodes.ts';
import type { ViewContext } from '../types.ts';
import { tag } from './target.ts';

type Where = Pick<ResultChange, 'target' | 'claim' | 'scenario'>;

const keyOf = ({ target = '', claim = '', scenario = '' }: Where) => `${target}\0${claim}\0${scenario}`;

const changesByKey = memo(
  ({ changes }: ViewContext) =>
    new Map(changes?.results.filter(({ unit }) => unit !== 'check').map((change) => [keyOf(change), change])),
);

/** In a preview, what a cell was in the base. */
export function changeMark(context: ViewContext, where: Where): Inline {
  const change = context.changes && changesByKey(context).get(keyOf(where));
  if (!change) return undefined;
  const { before } = change;
  if (!before) return tag('new', 'changed');
  return tag(`was ${before.verdict}${reasonSuffix(before)}`, 'changed');
}
