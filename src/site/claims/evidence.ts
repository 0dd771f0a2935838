import type { ClaimCell, ClaimReport, Report } from '../../model/report.ts';
import { resultId } from '../../model/verdict.ts';
import { memo } from '../../util/memo.ts';
import { code, link, type Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { anchor, generatedHref, listHref } from '../links.ts';
import { paginate } from '../parts/paging.ts';
import { shortTally } from '../parts/tally.ts';
import { allOf, brief, count, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

type Selector = ClaimReport['selectors'][number];

const id = (text: string) => code(brief(text));

/** A selector's scenarios and checks, in words. */
export function selectorText({ scenarios, checks, scored, group }: Selector): Inline {
  const which = [
    scenarios ? [allOf(scenarios, id), scored && ' (scored ones)'] : 'every scored scenario',
    group && [' of ', allOf(group, id)],
  ];
  return checks
    ? [checks.length > 1 ? 'the checks ' : 'the check ', allOf(checks, id), ' in ', which]
    : which;
}

/** A claim's exceptions. They are shown wherever its verdict is. */
export function exceptText({ except }: ClaimReport): Inline {
  return except.length > 0 && ['except ', allOf(except, id)];
}

/** The evidence of a cell's worst result. */
export function cellHref(context: ViewContext, { target, items }: ClaimCell): string {
  return scenarioHref(context, target, items[0]?.scenario);
}

/** How much evidence a cell has, as a link to all of it. */
export function cellFigures(
  context: ViewContext,
  claim: ClaimReport,
  { target, counts, verdict }: ClaimCell,
): Inline {
  const units = [
    ['scenario', counts.scenarios],
    ['check', counts.checks],
  ] as const;
  const figures = units.map(([unit, tally]) => {
    if (total(tally) === 0) return undefined;
    const size = count(total(tally), unit);
    return tally[verdict] === total(tally) ? size : `${shortTally(tally)} of ${size}`;
  });
  const words = figures.filter(Boolean).join('; ');
  return words && link(listHref(context, target, { claim: claim.id }), words);
}

export const itemId = (item: { scenario: string; check?: string }): string => brief(resultId(item));

/** Claims in the order of their page, where each group stands together. */
export const inGroups = (claims: ClaimReport[]): ClaimReport[] =>
  [...Map.groupBy(claims, ({ group }) => group ?? '').values()].flat();

const pageNumbers = memo(
  ({ claims }: Report) =>
    new Map(paginate(inGroups(claims)).flatMap((page, index) => page.map(({ id }) => [id, index + 1]))),
);

export function claimHref(context: ViewContext, id: string): string {
  return `${generatedHref(context, 'capabilities', pageNumbers(context.report).get(id))}#${anchor('c', id)}`;
}
