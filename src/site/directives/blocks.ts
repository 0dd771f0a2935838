import type { TargetReport } from '../../model/report.ts';
import { capabilities } from '../claims/capabilities.ts';
import { labels, requires } from '../claims/requires.ts';
import { blocks, box, heading, paragraph, type Blocks } from '../document/nodes.ts';
import { runFiles } from '../evidence/downloads.ts';
import { provenance } from '../evidence/provenance.ts';
import { reproduce } from '../evidence/reproduce.ts';
import { results } from '../evidence/results.ts';
import { suiteTally } from '../evidence/suite-tally.ts';
import { summary } from '../evidence/summary.ts';
import { history, latestChanges } from '../history/history.ts';
import { comparison, legend, matrices } from '../matrix/pages.ts';
import { pageLink } from '../parts/page-link.ts';
import { fitting, leftOut, pageBytes } from '../parts/paging.ts';
import { baseline } from '../sections/baseline.ts';
import { changes } from '../sections/changes.ts';
import { controls, figures, method } from '../sections/conformance.ts';
import { badges, dataFiles } from '../sections/data.ts';
import { gaps } from '../sections/gaps.ts';
import { gate, gateCauseList } from '../sections/gate.ts';
import { hasPeers, interop } from '../sections/interop.ts';
import { limits, warnings } from '../sections/limits.ts';
import { claimList, overview, totals } from '../sections/overview.ts';
import type { ViewContext } from '../types.ts';
import { chosenTargets, claimOf, oneOf, oneTarget, pageNumber, targetsOf, type Call } from './arguments.ts';

export interface BlockDirective {
  attributes: string[];
  view(call: Call): Blocks;
}

const choosing = ['target', 'subject', 'format'];

const ofProject = (view: (context: ViewContext) => Blocks): BlockDirective => ({
  attributes: [],
  view: ({ context }) => view(context),
});

const ofTargets = (view: (context: ViewContext, targets: TargetReport[]) => Blocks): BlockDirective => ({
  attributes: choosing,
  view: (call) => view(call.context, targetsOf(call)),
});

/** A view that is a page of a long list, unless targets are chosen. */
const paged = (
  view: (context: ViewContext, targets: TargetReport[] | undefined, page: number) => Blocks,
): BlockDirective => ({
  attributes: [...choosing, 'page'],
  view: (call) => view(call.context, chosenTargets(call), pageNumber(call)),
});

/** A view of one target, repeated under a heading where several are chosen. */
const ofEach = (view: (context: ViewContext, target: TargetReport) => Blocks): BlockDirective =>
  ofTargets((context, targets) => {
    const section = (target: TargetReport) => {
      const content = blocks(view(context, target));
      return box({}, [targets.length > 1 && content.length > 0 && heading(2, target.title), content]);
    };
    const { shown, left } = fitting(targets, section, pageBytes / 2);
    return [shown.flatMap(({ children }) => children), leftOut(left, 'target', pageLink(context, 'index'))];
  });

function groupOf(call: Call): string | undefined {
  const { group } = call.attributes;
  const groups = [...new Set(call.context.report.claims.flatMap((claim) => claim.group ?? []))];
  return group === undefined ? undefined : oneOf(call, 'group', group, groups);
}

export const blockDirectives: Record<string, BlockDirective> = {
  description: ofProject(({ description }) => description && paragraph(description)),
  totals: ofProject(totals),
  overview: ofTargets(overview),
  claims: ofProject(claimList),
  gate: ofProject(gate),
  'gate-causes': ofProject(gateCauseList),
  'latest-changes': ofProject(latestChanges),
  legend: ofProject(legend),
  capabilities: {
    attributes: ['group', 'page'],
    view: (call) => capabilities(call.context, groupOf(call), pageNumber(call)),
  },
  labels: ofProject(labels),
  requires: { attributes: ['id'], view: (call) => requires(call.context, claimOf(call)) },
  matrix: paged(matrices),
  comparison: { attributes: ['page'], view: (call) => comparison(call.context, pageNumber(call)) },
  method: ofTargets(method),
  figures: ofTargets(figures),
  warnings: ofTargets(warnings),
  limits: ofTargets(limits),
  controls: ofProject(controls),
  reproduce: ofTargets(reproduce),
  baseline: paged(baseline),
  gaps: { attributes: choosing, view: (call) => gaps(call.context, chosenTargets(call)) },
  interop: {
    attributes: choosing,
    view: (call) => interop(call.context, chosenTargets(call) ?? targetsOf(call).filter(hasPeers)),
  },
  summary: ofEach(summary),
  provenance: ofEach(provenance),
  'suite-tally': ofEach(suiteTally),
  results: {
    attributes: [...choosing, 'page'],
    view: (call) => results(call.context, oneTarget(call), pageNumber(call)),
  },
  files: ofEach(runFiles),
  history: paged(history),
  changes: ofProject(changes),
  'data-files': ofProject(dataFiles),
  badges: ofProject(badges),
};
