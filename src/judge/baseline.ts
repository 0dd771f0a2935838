import type { BaselineEntry } from '../model/baseline.ts';
import type { BaselineReport, CheckResult, ScenarioResult } from '../model/report.ts';
import { isRevisionOf, suiteRevision } from '../model/run.ts';
import { measured, verdictOf, worst, type Verdict } from '../model/verdict.ts';
import { describeSelectors, judgeEvidence, verdictOfEvidence } from './evidence.ts';
import type { TargetLookup } from './lookup.ts';
import { isNamedBy } from './releases.ts';
import { preferRealChecks } from './scenario.ts';

/** An entry holds through the whole of its last day. */
export const hasExpired = ({ expires }: { expires?: string }, now: Date): boolean =>
  Boolean(expires && expires < now.toISOString().slice(0, 10));

function checksNamed(scenario: ScenarioResult, id: string): CheckResult[] {
  return preferRealChecks(scenario.checks.filter((check) => check.id === id));
}

function stateOfResult(
  { expect, code }: BaselineEntry,
  actual: Verdict | undefined,
): BaselineReport['state'] {
  const result = actual && measured(actual);
  if (expect === 'passed') return result?.verdict === 'passed' ? 'holds' : 'must-pass';
  if (!result || (result.verdict === 'blocked' && result.reason.code === 'not-run')) return 'never-ran';
  if (result.verdict === 'passed') return 'now-passes';
  if (result.verdict === 'blocked' && code && code !== result.reason.code) return 'other-verdict';
  return expect === 'not-passed' || expect === result.verdict ? 'holds' : 'other-verdict';
}

function stateOfTerms(entry: BaselineEntry, lookup: TargetLookup, guard: Verdict | undefined, now: Date) {
  // Entries from a suite's expected-failures file need no reason, since that format has no field for one.
  if (!entry.reason?.trim() && entry.expect !== 'not-passed') return 'needs-reason';
  if (hasExpired(entry, now)) return 'expired';
  if (guard && guard.verdict !== 'passed') return 'guard-not-passed';
  const suite = lookup.report.run?.suite;
  return entry.reviewedOn && suiteRevision(suite) && !isRevisionOf(entry.reviewedOn, suite)
    ? 'needs-review'
    : 'holds';
}

/** Checks are copied, since other scenarios may share them. */
function markInBaseline(scenario: ScenarioResult, named: Verdict[]): void {
  scenario.inBaseline = true;
  scenario.checks = scenario.checks.map((check) =>
    named.includes(check) ? { ...check, inBaseline: true } : check,
  );
}

function judgeEntry(
  entry: BaselineEntry,
  lookup: TargetLookup,
  targets: TargetLookup[],
  now: Date,
): BaselineReport {
  const { check, place, guard: selectors, reason, ...terms } = entry;
  const scenarios = lookup.named(entry.scenario);
  const results =
    check === undefined ? scenarios : scenarios.flatMap((scenario) => checksNamed(scenario, check));
  const found = worst<Verdict>(results);
  const actual = found && verdictOf(found);
  const cells = selectors && judgeEvidence(selectors, [], targets);
  const guard = cells && verdictOfEvidence(cells);
  // A stale target turns the gate red by itself, so the guard ignores staleness. A report-only target does not, so
  // there a stale guard counts as not passed.
  const isReportOnly = (id: string) =>
    targets.some(({ report }) => report.id === id && report.policy.reportOnly);
  const gatedGuard =
    cells && verdictOfEvidence(cells.map((cell) => (isReportOnly(cell.target) ? cell : measured(cell))));

  const isOutside = entry.expect === 'not-passed' && lookup.hasList && scenarios.length === 0;
  let state = isOutside ? 'outside-set' : stateOfResult(entry, actual);
  if (state === 'holds') state = stateOfTerms(entry, lookup, gatedGuard, now);
  if (state === 'holds') for (const scenario of scenarios) markInBaseline(scenario, results);
  return {
    ...terms,
    target: lookup.report.id,
    check,
    reason: reason?.trim() || undefined,
    guard: guard && { ...guard, selectors: describeSelectors(selectors) },
    actual,
    state,
    file: place?.file,
    line: place?.line,
  };
}

/** The state of each entry in each target that it applies to. Sets `inBaseline` on the results whose entry holds. */
export function judgeBaseline(
  entries: BaselineEntry[],
  targets: TargetLookup[],
  now: Date,
): BaselineReport[] {
  return entries.flatMap((entry) => {
    const named = targets.filter(({ report }) => isNamedBy(entry.target, report));
    // An entry for all versions of a target applies to those that have its scenario.
    const having = named.filter((lookup) => !lookup.hasList || lookup.named(entry.scenario).length > 0);
    return (having.length > 0 ? having : named).map((lookup) => judgeEntry(entry, lookup, targets, now));
  });
}
