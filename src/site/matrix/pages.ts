import type { TargetReport } from '../../model/report.ts';
import { box, bullets, paragraph, separator, type Blocks } from '../document/nodes.ts';
import { publishedTargets } from '../lookup.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { mark } from '../parts/verdict.ts';
import type { ViewContext } from '../types.ts';
import { noVerdict } from './cells.ts';
import { comparisonsOf, familiesOf, type Family } from './families.ts';
import { matrix, matrixRows } from './matrix.ts';

function familyPages(context: ViewContext, families: Family[], titled: boolean): Pages {
  return pagesOf(families.flatMap(matrixRows), (page) =>
    [...Map.groupBy(page, ({ family }) => family)].map(([{ title }, rows]) =>
      matrix(context, rows, titled && title),
    ),
  );
}

/** A matrix for each subject and role, of the chosen targets or of all. */
export function matrixPages(context: ViewContext, chosen?: TargetReport[]): Pages {
  const families = familiesOf(chosen ?? publishedTargets(context.report));
  if (families.length === 0) return [() => paragraph('No result is recorded.')];
  return familyPages(context, families, !chosen || families.length > 1);
}

export function comparisonPages(context: ViewContext): Pages {
  const families = comparisonsOf(context.report);
  if (families.length === 0) return [() => paragraph('No two subjects ran the same scenarios.')];
  return familyPages(context, families, true);
}

export function legend(): Blocks {
  const lines = [
    [mark('passed', 'passed'), ' tested, and met'],
    [mark('failed', 'failed'), ' tested, and not met'],
    [mark('blocked', 'blocked'), ' not shown either way, for the reason given'],
    [noVerdict('In italics'), ' no verdict: the row is no part of that column'],
  ];
  return box(
    { class: 'vd-legend', 'data-pagefind-ignore': '' },
    bullets(lines.map(([key, words]) => [key, separator(':'), words])),
  );
}
