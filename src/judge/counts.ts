import type { ScenarioFinding } from '../model/facts.ts';
import type { ScenarioResult, TargetReport } from '../model/report.ts';
import { measured, tally, verdictOf, worst, type Reason, type Verdict } from '../model/verdict.ts';

function countUnits(scenarios: ScenarioResult[]) {
  const checks = tally([]);
  for (const scenario of scenarios) for (const { verdict } of scenario.checks) checks[verdict]++;
  return { scenarios: tally(scenarios), checks };
}

function groupsOf(scenarios: ScenarioResult[], scored: boolean, incomplete?: Reason): TargetReport['groups'] {
  return [...Map.groupBy(scenarios, ({ group }) => group ?? '')].flatMap(([id, members]) => {
    const verdict = worst<Verdict>(
      incomplete ? [...members, { verdict: 'blocked', reason: incomplete }] : members,
    );
    return verdict ? { id, scored, ...verdictOf(verdict), counts: tally(members) } : [];
  });
}

/** With `incomplete`, any area may lack a scenario, so none passes. */
export function countResults(
  scenarios: ScenarioResult[],
  incomplete?: Reason,
): Pick<TargetReport, 'counts' | 'blockedBy' | 'groups'> {
  const scored = scenarios.filter((scenario) => scenario.scored);
  const unscored = scenarios.filter((scenario) => !scenario.scored);
  const blockedBy: TargetReport['blockedBy'] = {};
  for (const scenario of scored) {
    if (scenario.verdict === 'blocked')
      blockedBy[scenario.reason.code] = (blockedBy[scenario.reason.code] ?? 0) + 1;
  }
  return {
    counts: { ...countUnits(scored), unscored: countUnits(unscored) },
    blockedBy,
    groups: groupsOf(scored, true, incomplete).concat(groupsOf(unscored, false, incomplete)),
  };
}

/** Counts what the suite itself said, and marks each result whose verdict differs from that. */
export function compareWithSuite(
  findings: ScenarioFinding[],
  results: ScenarioResult[],
): TargetReport['suiteTally'] {
  const scenarios = { noFailure: 0, failure: 0 };
  const words = new Map<string, number>();
  findings.forEach((finding, index) => {
    const result = results[index];
    const said = finding.checks.filter((check) => !check.observed);
    // With neither a check nor a file of its own, the suite said nothing about it.
    if (!result || (said.length === 0 && !finding.evidence)) return;
    const hasFailure = said.some(({ outcome }) => outcome === 'failure');
    if (measured(result).verdict !== (hasFailure ? 'failed' : 'passed')) {
      result.suiteSaid = hasFailure ? 'failure' : 'no-failure';
    }
    if (!result.scored) return;
    scenarios[hasFailure ? 'failure' : 'noFailure']++;
    for (const { raw } of said) words.set(raw, (words.get(raw) ?? 0) + 1);
  });
  return { scenarios, checks: Object.fromEntries(words) };
}
