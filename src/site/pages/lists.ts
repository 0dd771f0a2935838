import type { TargetReport } from '../../model/report.ts';
import { memo } from '../../util/memo.ts';
import { changePages } from '../changes/page.ts';
import { capabilityPages } from '../claims/capabilities.ts';
import { historyPages } from '../history/history.ts';
import { comparisonPages, matrixPages } from '../matrix/pages.ts';
import type { PageName } from '../parts/page-link.ts';
import type { Pages } from '../parts/paging.ts';
import { baselinePages } from '../sections/baseline.ts';
import { gapPages } from '../sections/gaps.ts';
import { interopPages } from '../sections/interop.ts';
import { warningPages } from '../sections/limits.ts';
import type { ViewContext } from '../types.ts';

/** The list that each built-in page splits over several, by the page's name. */
export const lists = {
  changes: changePages,
  capabilities: (context) => capabilityPages(context),
  compatibility: matrixPages,
  comparison: comparisonPages,
  interoperability: interopPages,
  gaps: gapPages,
  conformance: warningPages,
  baseline: baselinePages,
  history: historyPages,
} satisfies Partial<Record<PageName, (context: ViewContext, chosen?: TargetReport[]) => Pages>>;

export type ListName = keyof typeof lists;

const made = memo((): Partial<Record<ListName, Pages>> => ({}));

/** A list for the whole project. It is split once, however many of its pages are rendered. */
export const wholeList = (context: ViewContext, name: ListName): Pages =>
  (made(context)[name] ??= lists[name](context));
