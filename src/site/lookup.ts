import { claimsByScenario } from '../judge/evidence.ts';
import { decides } from '../judge/releases.ts';
import { unexpectedResults, type Unexpected } from '../judge/unexpected.ts';
import type { BaselineReport, Report, TargetReport } from '../model/report.ts';
import { memo } from '../util/memo.ts';
import type { ViewContext } from './types.ts';

/** All targets except controls, which are left out of matrices and totals. */
export const publishedTargets = memo((report: Report) => report.targets.filter(({ control }) => !control));

/** The same without earlier releases. These decide their subjects' verdicts. */
export const decidingTargets = memo((report: Report) => report.targets.filter(decides));

const entriesByScenario = memo(({ baseline }: Report) =>
  Map.groupBy(baseline, ({ target, scenario }) => `${target}\0${scenario}`),
);

/** The valid baseline entries for a scenario and its checks. */
export function entriesFor(report: Report, target: string, scenario: string): BaselineReport[] {
  return (
    entriesByScenario(report)
      .get(`${target}\0${scenario}`)
      ?.filter(({ state }) => state === 'holds') ?? []
  );
}

const flakyByTarget = memo(
  ({ history }: ViewContext) => new Map(history.map(({ target, flaky }) => [target, new Set(flaky)])),
);
const none: ReadonlySet<string> = new Set();

export function flakyScenarios(context: ViewContext, { id }: TargetReport): ReadonlySet<string> {
  return flakyByTarget(context).get(id) ?? none;
}

const unexpectedByTarget = memo(({ targets, baseline }: Report) => {
  const byTarget = Map.groupBy(unexpectedResults(targets, baseline), ({ target }) => target);
  return new Map(
    [...byTarget].map(([id, results]) => [id, Map.groupBy(results, ({ scenario }) => scenario)]),
  );
});

/** A target's results that turn the gate red, by scenario. */
export const unexpectedIn = (report: Report, target: string): Map<string, Unexpected[]> =>
  unexpectedByTarget(report).get(target) ?? new Map();

const claimsIn = memo((target: TargetReport, { claims }: Report) => claimsByScenario(claims, target));

/** The ids of the claims that a scenario is evidence for. */
export const claimsOn = (report: Report, target: TargetReport, scenario: string): string[] | undefined => {
  const ids = claimsIn(target, report).get(scenario);
  return ids && [...ids];
};
