import type { TargetReport } from '../../model/report.ts';
import { layoutOf } from '../evidence/layout.ts';
import { hasHistory } from '../history/history.ts';
import { interfaceName, interfacePages, interfacesOf, sizesText } from '../interface/page.ts';
import { evidenceName } from '../links.ts';
import { decidingTargets, publishedTargets } from '../lookup.ts';
import { comparisonsOf } from '../matrix/families.ts';
import { pageTitles, type PageName } from '../parts/page-link.ts';
import { targetFigures } from '../parts/tally.ts';
import { targetLabel } from '../parts/target.ts';
import { hasGaps } from '../sections/gaps.ts';
import { hasPeers } from '../sections/interop.ts';
import type { GeneratedPage, ViewContext } from '../types.ts';
import { lists, wholeList, type ListName } from './lists.ts';
import { plainText } from '../parts/own-text.ts';

/** A built-in page, with those that continue it. */
export interface PagePlan extends Pick<GeneratedPage, 'name' | 'title' | 'description' | 'sidebar' | 'wide'> {
  /** Its file in `assets/pages`. */
  template: string;
  target?: string;
  /** 0 where there is nothing to show. */
  pages: number;
}

function evidencePlan(context: ViewContext, target: TargetReport): PagePlan {
  const label = targetLabel(target);
  return {
    name: evidenceName(target.id),
    title: label,
    description: `Evidence for ${label}: ${targetFigures(target)}.`,
    sidebar: { label, group: 'Evidence' },
    wide: true,
    template: 'evidence',
    target: target.id,
    pages: layoutOf(context, target).pages.length,
  };
}

function interfacePlans(context: ViewContext): PagePlan[] {
  return [...interfacesOf(context.report)].map(([id, offered]) => ({
    name: interfaceName(id),
    title: `What ${offered.subject.title} offers`,
    description: `The interface of ${offered.subject.title}, with what was tested of it: ${sizesText(offered)}.`,
    sidebar: { label: offered.subject.title, group: 'Interface' },
    wide: false,
    template: 'interface',
    target: offered.targets[0]?.id,
    pages: interfacePages(context, id).length,
  }));
}

export function planPages(context: ViewContext): PagePlan[] {
  const { report, history, changes } = context;
  const targets = publishedTargets(report);
  const titles = pageTitles(report);
  const page = (
    name: PageName,
    isPresent: boolean,
    description: string,
    more?: Partial<PagePlan>,
  ): PagePlan => ({
    ...{ name, description, template: name, title: titles[name], sidebar: { label: titles[name] } },
    ...{
      pages: isPresent && name in lists ? wholeList(context, name as ListName).length : Number(isPresent),
      wide: true,
      ...more,
    },
  });
  const plans = [
    page(
      'index',
      true,
      (context.description && plainText(context.description)) ??
        'What passed, what failed, and what is blocked and why.',
      {
        sidebar: { label: 'Overview' },
        template: report.subjects ? 'index-subjects' : 'index',
      },
    ),
    page('changes', changes !== undefined, 'What differs between this preview and its base.', {
      wide: false,
    }),
    page(
      'capabilities',
      report.claims.length > 0,
      'Each claimed capability, with the verdict that its evidence gives it.',
    ),
    page(
      'compatibility',
      targets.some(({ scenarios }) => scenarios.length > 0),
      'Scenarios by target, for each subject.',
    ),
    page(
      'comparison',
      comparisonsOf(report).length > 0,
      'Subjects that ran the same scenarios, side by side.',
    ),
    page(
      'interoperability',
      targets.some(hasPeers),
      'The foreign programs that were used as peers, and what each one checked.',
    ),
    page(
      'gaps',
      hasGaps(report.claims, decidingTargets(report)),
      'What is blocked, by reason, with the remedy.',
    ),
    page(
      'conformance',
      true,
      'How the results were made, what they do not cover, and how to reproduce them.',
      { wide: false },
    ),
    page('baseline', report.baseline.length > 0, 'Results that the gate expects, each with its reason.'),
    page(
      'history',
      history.some(hasHistory),
      'Each target’s results over time, and what changed at each run.',
    ),
    page('data', true, 'The results as JSON, Markdown, a feed and badges.', { wide: false }),
  ];
  return plans.concat(
    interfacePlans(context),
    report.targets.map((target) => evidencePlan(context, target)),
  );
}
