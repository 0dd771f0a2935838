import type { TableRow } from 'mdast';
import { reasonCodes, reasons, type ReasonCode } from '../../model/reasons.ts';
import type { ClaimReport, ScenarioResult, TargetReport } from '../../model/report.ts';
import type { Reason } from '../../model/verdict.ts';
import { claimHref } from '../claims/capabilities.ts';
import { aside, box, heading, link, paragraph, sentence, strong, type Blocks } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { pageLink } from '../parts/page-link.ts';
import { fitting, leftOut, pageBytes } from '../parts/paging.ts';
import { cell, row, table } from '../parts/table.ts';
import { tag, targetLink } from '../parts/target.ts';
import { brief, capital, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

type Gap = { reason: Reason } & (
  { claim: ClaimReport } | { target: TargetReport; scenario?: ScenarioResult }
);

/** Everything that is blocked: claims, targets with nothing to list, and scenarios. */
function gapsOf(claims: readonly ClaimReport[], targets: readonly TargetReport[]): Gap[] {
  const gaps: Gap[] = claims.flatMap((claim) =>
    claim.verdict === 'blocked' ? { claim, reason: claim.reason } : [],
  );
  for (const target of targets) {
    if (target.verdict === 'blocked' && target.counts.scenarios.blocked === 0)
      gaps.push({ target, reason: target.reason });
    for (const scenario of target.scenarios) {
      if (scenario.verdict === 'blocked') gaps.push({ target, scenario, reason: scenario.reason });
    }
  }
  return gaps;
}

export function hasGaps(claims: readonly ClaimReport[], targets: readonly TargetReport[]): boolean {
  const isBlocked = ({ verdict }: { verdict: string }) => verdict === 'blocked';
  return (
    claims.some(isBlocked) ||
    targets.some((target) => isBlocked(target) || target.groups.some(({ counts }) => counts.blocked > 0))
  );
}

/** One row for the gaps that have one target and one explanation. */
function gapRow(context: ViewContext, alike: Gap[]): TableRow {
  const [first] = alike as [Gap];
  const why = cell(brief(first.reason.detail, 400));
  if ('claim' in first) {
    const { id, title, basis } = first.claim;
    return row(
      [
        link(claimHref(context, id), strong(brief(title))),
        tag(basis === 'declared' ? 'declared claim' : 'claim'),
      ],
      [why],
      { 'data-v': 'blocked' },
    );
  }
  const { target } = first;
  const scenarios = alike.flatMap((gap) => ('scenario' in gap && gap.scenario) || []);
  const named = ({ id, scored }: ScenarioResult) => [
    link(scenarioHref(context, target.id, id), brief(id, 120)),
    !scored && ' (unscored)',
  ];
  const what =
    scenarios.length > 0 ? [someOf(scenarios, named, 60), aside(target.title)] : targetLink(context, target);
  return row(what, [why], { 'data-v': 'blocked' });
}

function reasonSection(context: ViewContext, code: ReasonCode, gaps: Gap[], room: number): Blocks {
  const alike = Map.groupBy(gaps, (gap) =>
    'claim' in gap ? gap.claim : `${gap.target.id}\0${gap.reason.detail}`,
  );
  const { shown, left } = fitting([...alike.values()], (members) => gapRow(context, members), room);
  const { label, explanation, remedy } = reasons[code];
  return box(
    { class: 'vd-section' },
    [
      heading(2, capital(label)),
      paragraph(explanation, ' ', strong('Remedy:'), ' ', sentence(remedy)),
      box({ 'data-pagefind-ignore': '' }, table('gaps', `Blocked: ${label}`, ['Blocked', 'Why'], shown)),
      leftOut(left, 'row', ['each target’s evidence, from ', pageLink(context, 'index')]),
    ],
    'section',
  );
}

export function gaps(
  context: ViewContext,
  claims: readonly ClaimReport[],
  targets: readonly TargetReport[],
): Blocks {
  const byCode = Map.groupBy(gapsOf(claims, targets), ({ reason }) => reason.code);
  if (byCode.size === 0) return paragraph('No claim or scenario is blocked.');
  return reasonCodes.map((code) => {
    const found = byCode.get(code);
    return found && reasonSection(context, code, found, pageBytes / Math.max(2, byCode.size));
  });
}
