import type { TableRow } from 'mdast';
import { targetsBehind } from '../../judge/lookup.ts';
import { reasonCodes, reasons, type ReasonCode } from '../../model/reasons.ts';
import type { ClaimReport, ScenarioResult, TargetReport } from '../../model/report.ts';
import type { Reason } from '../../model/verdict.ts';
import { claimHref } from '../claims/evidence.ts';
import { box, heading, link, paragraph, section, sentence, strong } from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { listHref } from '../links.ts';
import { decidingTargets } from '../lookup.ts';
import { ownText, titleText } from '../parts/own-text.ts';
import { pageRows, pagesOf, type Pages } from '../parts/paging.ts';
import { cell, row, table } from '../parts/table.ts';
import { filterable } from '../parts/verdict.ts';
import { allOf, brief, capital, namedInSummary, someOf } from '../parts/words.ts';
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

const scenariosOf = (gaps: Gap[]) => gaps.flatMap((gap) => ('scenario' in gap && gap.scenario) || []);

/** Groups gaps into rows by their reason's detail. Targets with the same blocked scenarios share a row. */
function alikeGaps(gaps: Gap[]): Gap[][][] {
  const ofTarget = Map.groupBy(gaps, (gap) =>
    'claim' in gap ? gap.claim : `${gap.target.id}\0${gap.reason.detail}`,
  );
  const merged = Map.groupBy(ofTarget.values(), (some) => {
    const scenarios = scenariosOf(some);
    return scenarios.length > 0
      ? [some[0]?.reason.detail, scenarios.map(({ id, scored }) => id + scored)].join('\0')
      : some;
  });
  return [...merged.values()];
}

/** Text that the filter should match although the row does not show it: subjects, areas and further ids. */
function hiddenSearchText(lists: Gap[][]): string {
  const owners = lists.flatMap(([gap]) =>
    !gap ? [] : 'claim' in gap ? [gap.claim.id, gap.claim.group] : [gap.target.id, gap.target.subject.title],
  );
  const scenarios = scenariosOf(lists[0]?.slice(0, pageRows) ?? []);
  const ids = scenarios.slice(namedInSummary).map(({ id }) => id);
  return [...new Set([...owners, ...scenarios.map(({ group }) => group), ...ids])].join(' ');
}

function gapRow(context: ViewContext, lists: Gap[][]): TableRow {
  const [gaps] = lists as [Gap[]];
  const [first] = gaps as [Gap];
  const made = (what: Inline, where: Inline) =>
    row(
      what,
      [
        cell(where),
        cell(('claim' in first && first.claim.basis === 'declared' ? ownText : brief)(first.reason.detail)),
      ],
      {
        ...filterable([{ verdict: 'blocked', reason: first.reason }]),
        'data-text': hiddenSearchText(lists),
      },
    );
  if ('claim' in first) {
    const { id, title, basis } = first.claim;
    return made(
      link(claimHref(context, id), strong(titleText(title))),
      basis === 'declared' ? 'Declared claim' : 'Claim',
    );
  }
  const named = ({ id, scored }: ScenarioResult) => {
    const name = brief(id);
    return [
      lists.length > 1 ? name : link(scenarioHref(context, first.target.id, id), name),
      !scored && ' (unscored)',
    ];
  };
  const where = ([gap]: Gap[]) =>
    gap && 'target' in gap && link(scenarioHref(context, gap.target.id, gap.scenario?.id), gap.target.title);
  return made(
    first.scenario
      ? someOf(
          scenariosOf(gaps),
          named,
          listHref(context, first.target.id, {
            reason: first.reason.code,
            q: brief(first.reason.detail, 80).replace(/…$/, ''),
          }),
        )
      : 'The whole target',
    allOf(lists, where),
  );
}

function reasonSection(code: ReasonCode, rows: TableRow[]): Blocks {
  const { label, explanation, remedy } = reasons[code];
  return section(
    heading(2, capital(label)),
    paragraph(explanation, ' ', strong('Remedy:'), ' ', sentence(remedy)),
    box(
      { 'data-pagefind-ignore': '' },
      table('gaps', `Blocked: ${label}`, ['Blocked', 'Where', 'Why'], rows),
    ),
  );
}

/** What is blocked in the project, or in some targets and the claims that rest on them, or else `chosenClaims`. */
export function gapPages(context: ViewContext, chosen?: TargetReport[], chosenClaims?: ClaimReport[]): Pages {
  const { report } = context;
  const targets = chosen ?? decidingTargets(report);
  const isWhole = decidingTargets(report).every((target) => targets.includes(target));
  const claims =
    chosenClaims ??
    report.claims.filter(
      (claim) => isWhole || targetsBehind(report, claim).some((target) => targets.includes(target)),
    );
  const byCode = Map.groupBy(gapsOf(claims, targets), ({ reason }) => reason.code);
  if (byCode.size === 0)
    return [
      () => paragraph(isWhole ? 'No claim or scenario is blocked.' : 'None of these scenarios is blocked.'),
    ];
  const rows = reasonCodes.flatMap((code) =>
    alikeGaps(byCode.get(code) ?? []).map((lists) => ({ code, lists })),
  );
  return pagesOf(rows, (page) =>
    [...Map.groupBy(page, ({ code }) => code)].map(([code, members]) =>
      reasonSection(
        code,
        members.map(({ lists }) => gapRow(context, lists)),
      ),
    ),
  );
}
