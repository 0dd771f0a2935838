import type { TargetReport } from '../../model/report.ts';
import { capabilityPages } from '../claims/capabilities.ts';
import { labels, requires } from '../claims/requires.ts';
import { blocks, heading, paragraph, type Blocks } from '../document/nodes.ts';
import { runFiles } from '../evidence/downloads.ts';
import { provenance } from '../evidence/provenance.ts';
import { reproduce } from '../evidence/reproduce.ts';
import { resultPages } from '../evidence/results.ts';
import { suiteTally } from '../evidence/suite-tally.ts';
import { summary } from '../evidence/summary.ts';
import { latestChanges } from '../history/history.ts';
import { interfaceList, interfaceName, interfacePages } from '../interface/page.ts';
import { evidenceName } from '../links.ts';
import { comparisonPages, legend, matrixPages } from '../matrix/pages.ts';
import { lists, wholeList, type ListName } from '../pages/lists.ts';
import { ownText } from '../parts/own-text.ts';
import { pageLink } from '../parts/page-link.ts';
import { showPage, showStart, type Pages } from '../parts/paging.ts';
import { controls, figures, method } from '../sections/conformance.ts';
import { badges, dataFiles } from '../sections/data.ts';
import { gate, gateCauseList } from '../sections/gate.ts';
import { interopGaps } from '../sections/interop.ts';
import { limits } from '../sections/limits.ts';
import { claimList, overview, terms, totals } from '../sections/overview.ts';
import type { ViewContext } from '../types.ts';
import {
  areaOf,
  chosenTargets,
  claimOf,
  flagOf,
  oneOf,
  oneTarget,
  pageNumber,
  targetsOf,
} from './arguments.ts';
import type { Call } from './arguments.ts';

interface BlockDirective {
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

/** A paged list. With a target or group chosen, it shows that part's first page and links to the full list. */
function paged(
  name: ListName,
  attributes = choosing,
  inGroup?: (call: Call, targets?: TargetReport[]) => Pages,
): BlockDirective {
  function view(call: Call) {
    const { context } = call;
    const [targets, page] = [chosenTargets(call), pageNumber(call)];
    const part =
      call.attributes.group === undefined
        ? targets && lists[name](context, targets)
        : inGroup?.(call, targets);
    return part
      ? showStart(part, pageLink(context, name))
      : showPage(context, name, wholeList(context, name), page);
  }
  return { attributes: [...attributes, 'page'], view };
}

/** A view of one target, repeated under a heading where several are chosen. */
const ofEach = (view: (context: ViewContext, target: TargetReport) => Blocks): BlockDirective =>
  ofTargets((context, targets) =>
    targets.map((target) => {
      const content = blocks(view(context, target));
      return [targets.length > 1 && content.length > 0 && heading(2, target.title), content];
    }),
  );

function results(call: Call): Blocks {
  const target = oneTarget(call);
  return showPage(call.context, evidenceName(target.id), resultPages(call.context, target), pageNumber(call));
}

function interfaces(call: Call): Blocks {
  const { context } = call;
  return [...new Set(targetsOf(call).map(({ subject }) => subject.id))].map((id) =>
    showPage(context, interfaceName(id), interfacePages(context, id), pageNumber(call)),
  );
}

function groupOf(call: Call): string | undefined {
  const { group } = call.attributes;
  const groups = [...new Set(call.context.report.claims.flatMap((claim) => claim.group ?? []))];
  return group === undefined ? undefined : oneOf(call, 'group', group, groups);
}

export const blockDirectives: Record<string, BlockDirective> = {
  description: ofProject(({ description }) => description && paragraph(ownText(description))),
  totals: { attributes: ['gate'], view: (call) => totals(call.context, flagOf(call, 'gate')) },
  terms: ofProject(terms),
  overview: { attributes: choosing, view: (call) => overview(call.context, chosenTargets(call)) },
  claims: ofProject(claimList),
  gate: ofProject(gate),
  'gate-causes': ofProject(gateCauseList),
  'latest-changes': ofProject(latestChanges),
  legend: ofProject(legend),
  capabilities: paged('capabilities', ['group'], (call) => capabilityPages(call.context, groupOf(call))),
  labels: ofProject(labels),
  requires: { attributes: ['id', 'subject'], view: (call) => requires(call.context, claimOf(call)) },
  matrix: paged('compatibility', [...choosing, 'group'], (call, targets) =>
    matrixPages(call.context, targets, areaOf(call)),
  ),
  comparison: paged('comparison', [...choosing, 'group'], (call, targets) =>
    comparisonPages(call.context, targets, areaOf(call)),
  ),
  method: ofTargets(method),
  figures: ofTargets(figures),
  warnings: paged('conformance'),
  limits: ofTargets(limits),
  controls: ofProject(controls),
  // A control's run is part of the evidence, so it is repeated too.
  reproduce: {
    attributes: choosing,
    view: (call) => reproduce(call.context, chosenTargets(call) ?? call.context.report.targets),
  },
  baseline: paged('baseline'),
  gaps: paged('gaps'),
  interop: paged('interoperability'),
  'interop-gaps': ofProject(interopGaps),
  summary: ofEach(summary),
  provenance: ofEach(provenance),
  'suite-tally': ofEach(suiteTally),
  results: { attributes: [...choosing, 'page'], view: results },
  interface: { attributes: [...choosing, 'page'], view: interfaces },
  interfaces: ofProject(interfaceList),
  files: ofEach(runFiles),
  history: paged('history'),
  changes: paged('changes', []),
  'data-files': ofProject(dataFiles),
  badges: ofProject(badges),
};
