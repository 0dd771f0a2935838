import type { ScenarioResult, TargetReport } from '../model/report.ts';
import { addToTally, tally, verdictOf, worst, type Reason, type Verdict } from '../model/verdict.ts';

function countUnits(scenarios: ScenarioResult[]) {
  const checks = tally([]);
  for (const scenario of scenarios) addToTally(checks, scenario.checks);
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

/** An `incomplete` run may lack a scenario in any area, so no area of it passes. */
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
