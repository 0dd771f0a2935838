import { styleText } from 'node:util';
import { failureText } from '../judge/check.ts';
import { messageLine, oneLine } from '../util/printable.ts';
import { failedChecks } from '../judge/outcomes.ts';
import type { ClaimReport, Report, ScenarioResult, TargetReport } from '../model/report.ts';
import { suiteRevision } from '../model/run.ts';
import { isStale, severity } from '../model/verdict.ts';
import { bold, dim, isEmpty, reasonText, tallyText, verdictRows } from './style.ts';

const rowsShown = 40;

function remarkOn(scenario: ScenarioResult): string {
  const [failure] = failedChecks(scenario);
  const message = (failure && failureText(failure)) ?? '';
  return [
    !scenario.scored && '(unscored)',
    scenario.advisory && '(warning)',
    scenario.inBaseline && '(in the baseline)',
    scenario.verdict === 'passed' && scenario.retry && 'passed on retry',
    reasonText(scenario) || messageLine(message, 160),
  ]
    .filter(Boolean)
    .join(' ');
}

function asOf({ run }: TargetReport): string {
  if (!run) return 'no run';
  const time = `${run.startedAt.slice(0, 16).replace('T', ' ')} UTC`;
  return oneLine(
    [
      run.timeSource === 'ingest' ? 'time of execution unknown' : `as of ${time}`,
      run.commit && `at ${run.commit.slice(0, 7)}${run.dirty ? ' with uncommitted changes' : ''}`,
      run.suite && [run.suite.name, suiteRevision(run.suite)].filter(Boolean).join(' '),
      run.system && `on ${run.system}`,
      run.witnessed === false && 'not witnessed',
    ]
      .filter(Boolean)
      .join(', '),
  );
}

function scenarioLines(target: TargetReport, all: boolean): string[] {
  if (!target.run) return [];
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
  const role = target.control
    ? ` (control for ${target.control})`
    : target.policy.reportOnly
      ? ' (report only)'
      : '';
  return [
    `${bold(oneLine(target.id))}${role}  ${dim(asOf(target))}`,
    `  scenarios: ${tallyText(counts.scenarios)}`,
    `  checks:    ${tallyText(counts.checks)}`,
    ...(isEmpty(counts.unscored.scenarios)
      ? []
      : [`  unscored scenarios: ${tallyText(counts.unscored.scenarios)}`]),
    ...(freshness.state === 'stale' ? [styleText('yellow', `  Stale. ${oneLine(freshness.detail)}`)] : []),
    ...(run?.notices ?? []).map((notice) => dim(`  ${oneLine(notice)}`)),
  ].concat(scenarioLines(target, all));
}

function claimLines(claims: ClaimReport[], totals: Report['totals']): string[] {
  const remark = (claim: ClaimReport) =>
    [reasonText(claim), claim.except.length > 0 && oneLine(`except ${claim.except.join(', ')}`)]
      .filter(Boolean)
      .join('; ');
  const rows = claims.map((claim) => ({ result: claim, name: claim.id, remark: remark(claim) }));
  return [`${bold('Claims')}: ${tallyText(totals.claims)}`].concat(verdictRows(rows));
}

/** The Report for a terminal. Unless `all` is set, a target lists only what needs a look. */
export function statusText({ targets, claims, totals }: Report, { all = false } = {}): string {
  const blocks = targets.map((target) => targetLines(target, all));
  if (claims.length > 0) blocks.push(claimLines(claims, totals));
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
