import type { PolicyChange } from '../model/changes.ts';
import type { BaselineReport } from '../model/report.ts';
import { eachPair } from './diff-verdicts.ts';

const keyOf = ({ target, scenario, check }: BaselineReport) => JSON.stringify([target, scenario, check]);

const expectation = ({ expect }: BaselineReport) => (expect === 'not-passed' ? 'failed or blocked' : expect);

/** What a reviewer agreed to when the entry was merged. */
function termsOf(entry: BaselineReport): Record<string, string> {
  const guard = entry.guard?.selectors.map(({ target, scenarios = [], checks = [] }) =>
    [target, ...scenarios, ...checks].join(' '),
  );
  return {
    expect: expectation(entry),
    code: entry.code ?? 'any',
    class: entry.class,
    reason: entry.reason ? `"${entry.reason}"` : 'none',
    expires: entry.expires ?? 'never',
    guard: guard?.join(', ') ?? 'none',
  };
}

function entryChange(before: BaselineReport | undefined, after: BaselineReport | undefined) {
  if (before && after) {
    const was = termsOf(before);
    const edits = Object.entries(termsOf(after))
      .filter(([term, now]) => was[term] !== now)
      .map(([term, now]) => `${term} went from ${was[term]} to ${now}`);
    return edits.length > 0 ? (['baseline-changed', edits.join('; ')] as const) : undefined;
  }
  if (after) {
    const why = after.reason || 'no reason yet';
    return ['baseline-added', `expected ${expectation(after)} (${after.class}): ${why}`] as const;
  }
  return before?.expect === 'passed'
    ? (['gate-loosened', 'its must-pass baseline entry is gone'] as const)
    : (['baseline-removed', 'no longer excused'] as const);
}

export function baselineChanges(base: BaselineReport[], head: BaselineReport[]): PolicyChange[] {
  const changes: PolicyChange[] = [];
  eachPair(base, head, keyOf, ({ target, scenario, check }, before, after) => {
    const change = entryChange(before, after);
    const id = check === undefined ? scenario : `${scenario}:${check}`;
    if (change) changes.push({ kind: change[0], target, message: `${id}, ${change[1]}` });
  });
  return changes;
}
