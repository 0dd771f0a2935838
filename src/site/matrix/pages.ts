import type { TargetReport } from '../../model/report.ts';
import { box, bullets, paragraph, separator, type Block, type Blocks } from '../document/nodes.ts';
import { publishedTargets } from '../lookup.ts';
import { memo } from '../memo.ts';
import { leftOut, pageOf, paginate, weigh } from '../parts/paging.ts';
import { pageLink } from '../parts/page-link.ts';
import { mark } from '../parts/verdict.ts';
import type { ViewContext } from '../types.ts';
import { noVerdict } from './cells.ts';
import { comparisonsOf, familiesOf, type Family } from './families.ts';
import { matrix } from './matrix.ts';

const mostColumns = 10;

/** A family with too many columns becomes several tables. */
function narrowed({ title, targets }: Family): Family[] {
  const parts = Math.ceil(targets.length / mostColumns);
  const size = Math.ceil(targets.length / parts);
  return Array.from({ length: parts }, (_, index) => ({
    title: parts > 1 ? `${title}, part ${index + 1} of ${parts}` : title,
    targets: targets.slice(index * size, (index + 1) * size),
  }));
}

function matrixPages(context: ViewContext, families: Family[], titled: boolean): Block[][] {
  const parts = families.flatMap(narrowed);
  return paginate(
    parts.flatMap((family) => matrix(context, family, { titled: titled || parts.length > 1 })),
    weigh,
  );
}

export const compatibilityPages = memo((context: ViewContext) =>
  matrixPages(context, familiesOf(publishedTargets(context.report)), true),
);

export const comparisonPages = memo((context: ViewContext) =>
  matrixPages(context, comparisonsOf(context.report), true),
);

/** The matrices of some targets, or one page of those of all. */
export function matrices(context: ViewContext, targets: TargetReport[] | undefined, page: number): Blocks {
  const pages = targets ? matrixPages(context, familiesOf(targets), false) : compatibilityPages(context);
  if (pages[0]?.length === 0) return paragraph('No result is recorded.');
  if (!targets) return pageOf(context, 'compatibility', pages, page);
  return [pages[0], leftOut(pages.slice(1).flat().length, 'table', pageLink(context, 'compatibility'))];
}

export function comparison(context: ViewContext, page: number): Blocks {
  if (comparisonsOf(context.report).length === 0) return paragraph('No two subjects ran the same scenarios.');
  return pageOf(context, 'comparison', comparisonPages(context), page);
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
