// Verdicts and counts that views need and the Report does not hold.
import type { CheckResult, ScenarioResult, TargetReport } from '../model/report.ts';
import { blocked, tally, verdictOf, worst, type Tally, type Verdict } from '../model/verdict.ts';
import { areaIn, scenariosById } from './lookup.ts';

/**
 * The verdict of a scenario that another target has and this one lacks. It is blocked if this target's run is
 * missing or incomplete. Otherwise it has none: the scenario is no part of this target.
 */
export function verdictOfAbsent(target: TargetReport): Verdict | undefined {
  // A target with a list of scenarios already has a result for each of them.
  if ((target.scenarioSet ?? 'open') !== 'open') return undefined;
  if (!target.run) return verdictOf(target);
  return target.incomplete && { verdict: 'blocked', reason: target.incomplete };
}

/** The scored, or the unscored, scenarios of any of the targets, each id once. */
export function scenariosOfAny(targets: readonly TargetReport[], scored: boolean): ScenarioResult[] {
  const [first = [], ...others] = targets.map(({ scenarios }) =>
    scenarios.filter((each) => each.scored === scored),
  );
  if (others.length === 0) return first;
  const found = new Map(first.map((each) => [each.id, each]));
  for (const scenarios of others)
    for (const each of scenarios) if (!found.has(each.id)) found.set(each.id, each);
  return [...found.values()];
}

/** The verdict's word, or its reason code if it is blocked. */
export const outcomeOf = (result: Verdict): string =>
  result.verdict === 'blocked' ? result.reason.code : result.verdict;

/** Whether results differ in verdict or in reason code. */
export function resultsDiffer(results: readonly (Verdict | undefined)[]): boolean {
  return new Set(results.flatMap((result) => (result ? outcomeOf(result) : []))).size > 1;
}

/** The checks that make a scenario fail. */
export const failedChecks = ({ checks }: ScenarioResult): CheckResult[] =>
  checks.filter((check) => check.verdict === 'failed' && !check.outsideRollUp);

/**
 * The results that decide a target, and their tally. With no scored scenario that is the target itself, which is
 * then blocked: an empty list would read as a success.
 */
export function decidingResults(target: TargetReport): {
  results: (ScenarioResult | TargetReport)[];
  counts: Tally;
} {
  const results = target.scenarios.filter(({ scored }) => scored);
  return results.length > 0
    ? { results, counts: target.counts.scenarios }
    : { results: [target], counts: tally([target]) };
}

export function sumTallies(tallies: Tally[]): Tally {
  const of = (word: keyof Tally) => tallies.reduce((sum, counts) => sum + counts[word], 0);
  return { passed: of('passed'), failed: of('failed'), blocked: of('blocked') };
}

/** The worst verdict of one scenario, one area or all of some targets, and whose it is. What one lacks is blocked. */
export function worstResult(
  targets: TargetReport[],
  { scenario, area }: { scenario?: string; area?: string },
) {
  function resultIn(target: TargetReport): Verdict {
    if (scenario !== undefined)
      return scenariosById(target).get(scenario) ?? blocked('not-run', 'The run holds no such result.');
    if (area === undefined) return target;
    return areaIn(target, area) ?? blocked('not-run', 'The run holds no scored result in this area.');
  }
  return worst(targets.map((owner) => ({ ...resultIn(owner), owner })));
}
