import { styleText } from 'node:util';
import { failureText } from '../judge/check.ts';
import { failedChecks } from '../judge/compare.ts';
import { claimLists } from '../judge/subjects.ts';
import { minute } from '../site/parts/stamp.ts';
import { tallyText, total } from '../site/parts/words.ts';
import { messageLine, oneLine } from '../util/printable.ts';
import { sinceText } from '../model/release.ts';
import type { ClaimReport, Report, ScenarioResult, TargetReport } from '../model/report.ts';
import { atCommit, suiteLabel } from '../model/run.ts';
import { isStale, severity, type Tally } from '../model/verdict.ts';
import { subjectName } from '../site/parts/target.ts';
import { bold, dim, reasonText, targetTerms, verdictRows } from './style.ts';

const rowsShown = 40;

function remarkOn(scenario: ScenarioResult): string {
  const [failure] = failedChecks(scenario);
  const message = (failure && failureText(failure)) ?? '';
  return [
    !scenario.scored && '(unscored)',
    scenario.advisory && '(warning)',
    scenario.inBaseline && '(in the baseline)',
    scenario.since && `(${sinceText(scenario.since)})`,
    scenario.verdict === 'passed' && scenario.retry && 'passed on retry',
    reasonText(scenario) || messageLine(message, 160),
  ]
    .filter(Boolean)
    .join(' ');
}

function asOf({ run, version }: TargetReport): string {
  if (!run) return 'no run';
  return oneLine(
    [
      version && `version ${version}`,
      run.timeSource === 'ingest' ? 'time of execution unknown' : `as of ${minute(run.startedAt)}`,
      atCommit(run).trim(),
      suiteLabel(run.suite),
      run.system && `on ${run.system}`,
      run.witnessed === false && 'not witnessed',
    ]
      .filter(Boolean)
      .join(', '),
  );
}

function scenarioLines(target: TargetReport, all: boolean): string[] {
  if (!target.run || (target.supersededBy && !all)) return [];
  // If the run stopped short, its reason is printed once, and not for each scenario.
  const stopped = target.incomplete;
  const isWorthARow = (scenario: ScenarioResult) =>
    scenario.verdict === 'passed'
      ? scenario.retry !== undefined
      : !isStale(scenario) &&
        !(
          scenario.verdict === 'blocked' &&
          scenario.checks.length === 0 &&
          scenario.reason.code === stopped?.code
        );
  const listed = all
    ? target.scenarios
    : target.scenarios
        .filter(isWorthARow)
        .sort((a, b) => Number(b.scored) - Number(a.scored) || severity(b) - severity(a));
  const shown = all ? listed : listed.slice(0, rowsShown);
  const lines = verdictRows(shown.map((result) => ({ result, name: result.id, remark: remarkOn(result) })));
  if (stopped)
    lines.unshift(`  The run is incomplete. ${reasonText({ verdict: 'blocked', reason: stopped })}`);
  if (shown.length < listed.length)
    lines.push(dim(`  and ${listed.length - shown.length} more; --all lists every scenario`));
  return lines;
}

function targetLines(target: TargetReport, all: boolean): string[] {
  const { counts, freshness, run } = target;
  const terms = targetTerms(target);
  const role = terms.length > 0 ? ` (${terms.join('; ')})` : '';
  return [
    `${bold(oneLine(target.id))}${role}  ${dim(asOf(target))}`,
    `  scenarios: ${tallyText(counts.scenarios)}`,
    `  checks:    ${tallyText(counts.checks)}`,
    ...(total(counts.unscored.scenarios) === 0
      ? []
      : [`  unscored scenarios: ${tallyText(counts.unscored.scenarios)}`]),
    ...(freshness.state === 'stale' ? [styleText('yellow', `  Stale. ${oneLine(freshness.detail)}`)] : []),
    ...(run?.notices ?? []).map((notice) => dim(`  ${oneLine(notice)}`)),
  ].concat(scenarioLines(target, all));
}

function claimLines(title: string, claims: ClaimReport[], counts: Tally): string[] {
  const remark = (claim: ClaimReport) =>
    [
      reasonText(claim),
      claim.since && sinceText(claim.since),
      claim.except.length > 0 && oneLine(`except ${claim.except.join(', ')}`),
    ]
      .filter(Boolean)
      .join('; ');
  const rows = claims.map((claim) => ({ result: claim, name: claim.id, remark: remark(claim) }));
  return [`${bold(oneLine(title))}: ${tallyText(counts)}`].concat(verdictRows(rows));
}

function claimBlocks(report: Report): string[][] {
  const lists = claimLists(report);
  const rest = lists.some(({ subject }) => subject) ? 'Other claims' : 'Claims';
  return lists.map(({ subject, claims, counts }) =>
    claimLines(subject ? `Claims for ${subjectName(report, subject)}` : rest, claims, counts),
  );
}

/** The Report for a terminal. Unless `all` is set, a target lists only what needs a look. */
export function statusText(report: Report, { all = false } = {}): string {
  const blocks = report.targets.map((target) => targetLines(target, all)).concat(claimBlocks(report));
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
