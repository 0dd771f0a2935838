import type { CheckFact, Facts } from '../../model/facts.ts';
import type { Provenance } from '../../model/run.ts';

export function countChecks({ scenarios }: Facts, ...outcomes: CheckFact['outcome'][]): number {
  return scenarios.reduce(
    (sum, { checks }) => sum + checks.filter(({ outcome }) => outcomes.includes(outcome)).length,
    0,
  );
}

/** How runners say "a test failed", beside status 1. `count` is the number of failures. */
const ownStatuses: Record<string, (number | 'count')[]> = {
  catch2: [42, 'count'],
  ctest: [8],
  mocha: ['count'],
  nextest: [100],
  phpunit: [2],
};

/** The non-zero exit statuses that the failures in a report account for, by the runner that wrote it. */
export function runnerExitStatuses(facts: Facts, { runner = '' }: Pick<Provenance, 'runner'>): number[] {
  const count = countChecks(facts, 'failure', 'warning');
  if (count === 0) return [];
  const own = Object.hasOwn(ownStatuses, runner) ? (ownStatuses[runner] ?? []) : [];
  return [1, ...own.map((status) => (status === 'count' ? Math.min(count, 255) : status))];
}
