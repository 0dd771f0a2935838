import type { CheckResult, ScenarioResult, TargetReport } from '../model/report.ts';
import { tally, type Tally } from '../model/verdict.ts';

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
