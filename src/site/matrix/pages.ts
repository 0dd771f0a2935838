import type { TargetReport } from '../../model/report.ts';
import { box, bullets, paragraph, separator, type Blocks } from '../document/nodes.ts';
import { publishedTargets } from '../lookup.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { mark } from '../parts/verdict.ts';
import type { ViewContext } from '../types.ts';
import { noVerdict } from './cells.ts';
import { comparisonsOf, familiesOf, type Family } from './families.ts';
import { matrix, matrixRows } from './matrix.ts';

function familyPages(context: ViewContext, families: Family[], titled: boolean, group?: string): Pages {
  return pagesOf(
    families,
    (page) => page.map((family) => matrix(context, family, titled, group)),
    (family) => matrixRows(family, group),
  );
}

/** A matrix for each subject and role, of the chosen targets or of all. `group` narrows it to one area. */
export function matrixPages(context: ViewContext, chosen?: TargetReport[], group?: string): Pages {
  const families = familiesOf(chosen ?? publishedTargets(context.report));
  if (families.length === 0) return [() => paragraph('No result is recorded.')];
  return familyPages(context, families, !chosen || families.length > 1, group);
}

/** A matrix for each suite that several subjects ran. */
export function comparisonPages(context: ViewContext, chosen?: TargetReport[], group?: string): Pages {
  const families = comparisonsOf(context.report)
    .map((family) =>
      chosen ? { ...family, targets: family.targets.filter((each) => chosen.includes(each)) } : family,
    )
    .filter(({ targets }) => targets.length > 0);
  if (families.length === 0) return [() => paragraph('No two subjects ran the same scenarios.')];
  return familyPages(context, families, (!chosen && group === undefined) || families.length > 1, group);
}

export function legend(): Blocks {
  const lines = [
    [mark('passed', 'passed'), ' tested, and met'],
    [mark('failed', 'failed'), ' tested, and not met'],
    [mark('blocked', 'blocked'), ' not shown either way, for the reason given'],
    [noVerdict('In italics'), ' no verdict: that column has no such result'],
  ];
  return box(
    { class: 'vd-legend', 'data-pagefind-ignore': '' },
    bullets(lines.map(([key, words]) => [key, separator(':'), words])),
  );
}
