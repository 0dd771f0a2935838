import { entryKey } from '../model/baseline.ts';
import type { BaselineReport, CheckResult, ScenarioResult, TargetReport } from '../model/report.ts';
import { measured, verdictOf, type Reason, type Verdict } from '../model/verdict.ts';
import { decides } from './releases.ts';
import { failureText } from './check.ts';
import { countsAgainst } from './scenario.ts';

/** A result that did not pass, and that neither the baseline nor the target's policy accounts for. */
export type Unexpected = Verdict & {
  target: string;
  scenario: string;
  check?: string;
  message?: string;
  observed?: true;
};

function unpassedParts(scenario: ScenarioResult): (Verdict & { check?: CheckResult })[] {
  if (scenario.checks.length === 0) return [verdictOf(scenario)];
  const against = scenario.checks.filter(
    (check) => measured(check).verdict !== 'passed' && countsAgainst(check),
  );
  const items = against.map((check) => ({ ...verdictOf(check), check }));
  return scenario.ownReason ? [...items, { verdict: 'blocked', reason: scenario.ownReason }] : items;
}

/** Whether the gate looks at a target's results. */
export function isGated(target: TargetReport): boolean {
  return target.run !== undefined && !target.policy.reportOnly && decides(target);
}

/** Whether any check that the gate looks at passed or failed. */
export function wasTested({ scenarios, policy }: TargetReport): boolean {
  const isResult = (check: CheckResult) =>
    check.verdict === 'failed' || (measured(check).verdict === 'passed' && !check.bookkeeping);
  return scenarios.some(({ scored, checks }) => (scored || policy.gateUnscored) && checks.some(isResult));
}

/**
 * Goes check by check, so that an entry or an allowed code for one check hides no other. The check is named
 * only where its scenario has several. A result that has a baseline entry is left to the judging of that entry.
 */
export function unexpectedResults(targets: TargetReport[], baseline: BaselineReport[]): Unexpected[] {
  const named = new Set(baseline.map(entryKey));
  return targets.filter(isGated).flatMap(({ id: target, policy, scenarios, incomplete }) =>
    scenarios
      .filter((result) => measured(result).verdict !== 'passed' && (result.scored || policy.gateUnscored))
      .flatMap((result): Unexpected[] => {
        const scenario = result.id;
        const isNamed = (check?: string) =>
          named.size > 0 && named.has(entryKey({ target, scenario, check }));
        if (isNamed()) return [];
        // An incomplete run is a cause of its own, which need not be repeated for each result that it lacks.
        const isAccountedFor = ({ code }: Reason) =>
          code === incomplete?.code || policy.allowBlocked.includes(code);
        return unpassedParts(result)
          .filter((item) => !(item.verdict === 'blocked' && isAccountedFor(item.reason)))
          .filter(({ check }) => !check || !isNamed(check.id))
          .map(({ check, ...verdict }) => ({
            target,
            scenario,
            check: result.checks.length > 1 ? check?.id : undefined,
            ...verdict,
            observed: check?.observed,
            message: check && failureText(check),
          }));
      }),
  );
}
