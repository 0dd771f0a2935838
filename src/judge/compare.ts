import type { ScenarioResult, TargetReport } from '../model/report.ts';
import { verdictOf, type Verdict } from '../model/verdict.ts';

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
  const found = new Map<string, ScenarioResult>();
  for (const { scenarios } of targets) {
    for (const each of scenarios) if (each.scored === scored && !found.has(each.id)) found.set(each.id, each);
  }
  return [...found.values()];
}

/** The verdict's word, or its reason code if it is blocked. */
export const outcomeOf = (result: Verdict): string =>
  result.verdict === 'blocked' ? result.reason.code : result.verdict;

/** Whether results differ in verdict or in reason code. */
export function resultsDiffer(results: readonly (Verdict | undefined)[]): boolean {
  return new Set(results.flatMap((result) => (result ? outcomeOf(result) : []))).size > 1;
}
