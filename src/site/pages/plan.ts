import type { TargetReport } from '../../model/report.ts';
import { capabilityPages } from '../claims/capabilities.ts';
import { resultPages } from '../evidence/layout.ts';
import { sizeOf } from '../evidence/size.ts';
import { hasHistory, historyPages } from '../history/history.ts';
import { evidenceName } from '../links.ts';
import { publishedTargets } from '../lookup.ts';
import { comparisonsOf } from '../matrix/families.ts';
import { comparisonPages, compatibilityPages } from '../matrix/pages.ts';
import { pageTitles, type PageName } from '../parts/page-link.ts';
import { targetFigures } from '../parts/tally.ts';
import { brief } from '../parts/words.ts';
import { baselinePages } from '../sections/baseline.ts';
import { hasGaps } from '../sections/gaps.ts';
import { hasPeers } from '../sections/interop.ts';
import type { GeneratedPage, ViewContext } from '../types.ts';

/** A built-in page, with those that continue it. */
export interface PagePlan extends Pick<GeneratedPage, 'name' | 'title' | 'description' | 'sidebar' | 'wide'> {
  /** Its file in `assets/pages`, and that of its later pages if they have their own. */
  template: string;
  continuation?: string;
  target?: string;
  /** None where there is nothing to show. */
  pages: number;
  /** Whether the search indexes its later pages too. */
  indexesAll: boolean;
}

/** With more targets than this, the sidebar leaves their evidence to the overview. */
const mostInSidebar = 40;

function evidencePlan(context: ViewContext, target: TargetReport): PagePlan {
  const label = brief(target.title, 120) + (target.control ? ' (control)' : '');
  return {
    name: evidenceName(target.id),
    title: label,
    description: `Evidence for ${label}: ${targetFigures(target)}.`,
    sidebar: context.report.targets.length <= mostInSidebar ? { label, group: 'Evidence' } : undefined,
    wide: true,
    template: 'evidence',
    continuation: 'evidence-more',
    target: target.id,
    pages: resultPages(context, target).length,
    indexesAll: sizeOf(target).isIndexed,
  };
}

export function planPages(context: ViewContext): PagePlan[] {
  const { report, history, changes } = context;
  const targets = publishedTargets(report);
  const titles = pageTitles(report);
  const page = (
    name: PageName,
    pages: number | boolean,
    description: string,
    more?: Partial<PagePlan>,
  ): PagePlan => ({
    ...{ name, description, template: name, title: titles[name], sidebar: { label: titles[name] } },
    ...{ pages: Number(pages), wide: true, indexesAll: true, ...more },
  });
  const plans = [
    page('index', true, context.description ?? 'What passed, what failed, and what is blocked and why.', {
      sidebar: { label: 'Overview' },
    }),
    page('changes', changes !== undefined, 'What differs between this preview and its base.', {
      wide: false,
    }),
    page(
      'capabilities',
      report.claims.length > 0 && capabilityPages(context).length,
      'Each claimed capability, with the verdict that its evidence gives it.',
      { continuation: 'capabilities-more' },
    ),
    page(
      'compatibility',
      targets.some(({ scenarios }) => scenarios.length > 0) && compatibilityPages(context).length,
      'Scenarios by target, for each subject.',
    ),
    page(
      'comparison',
      comparisonsOf(report).length > 0 && comparisonPages(context).length,
      'Subjects that ran the same scenarios, side by side.',
    ),
    page(
      'interoperability',
      targets.some(hasPeers),
      'The foreign programs that were used as peers, and what each one checked.',
    ),
    page('gaps', hasGaps(report.claims, targets), 'What is blocked, by reason, with the remedy.'),
    page(
      'conformance',
      true,
      'How the results were made, what they do not cover, and how to reproduce them.',
      { wide: false },
    ),
    page(
      'baseline',
      report.baseline.length > 0 && baselinePages(context).length,
      'Results that the gate expects, each with its reason.',
    ),
    page(
      'history',
      history.some(hasHistory) && historyPages(context).length,
      'Each target’s results over time, and what changed at each run.',
    ),
    page('data', true, 'The results as JSON, Markdown, a feed and badges.', { wide: false }),
  ];
  return plans.concat(report.targets.map((target) => evidencePlan(context, target)));
}
