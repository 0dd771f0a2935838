import type { ResultChange } from '../model/changes.ts';
import { messageLine } from '../util/printable.ts';
import type { CheckResult, ClaimReport, ScenarioResult } from '../model/report.ts';
import { measured, worst } from '../model/verdict.ts';
import { failureText } from './check.ts';
import { byId, compare, eachPair } from './diff-verdicts.ts';

const longestMessage = 500;

function failureOf(check: CheckResult | undefined): Pick<ResultChange, 'message' | 'exchange'> {
  if (check?.verdict !== 'failed') return {};
  const message = check.message ?? failureText(check);
  return {
    message: message && messageLine(message, longestMessage),
    exchange: check.exchanges?.at(-1),
  };
}

/** Ids that stand for several checks on either side. Any other check may change its name with its outcome. */
function sharedIds(...sides: CheckResult[][]): Set<string> {
  const shared = new Set<string>();
  for (const checks of sides) {
    const seen = new Set<string>();
    for (const { id } of checks) (seen.has(id) ? shared : seen).add(id);
  }
  return shared;
}

/** Bookkeeping that did not fail only follows the other checks. */
const isQuiet = (check?: CheckResult) => !check || (check.bookkeeping && check.verdict !== 'failed');

function checkChanges(target: string, base: ScenarioResult, head: ScenarioResult): ResultChange[] {
  const changes: ResultChange[] = [];
  const shared = sharedIds(base.checks, head.checks);
  const keyOf = ({ id, name }: CheckResult) => (shared.has(id) ? `${id}\0${name}` : id);
  eachPair(base.checks, head.checks, keyOf, ({ id, name }, before, after) => {
    const change = compare(before, after);
    if (!change || (isQuiet(before) && isQuiet(after))) return;
    const title = shared.has(id) ? name : undefined;
    const place = { target, scenario: head.id, check: id, title, unscored: !head.scored || undefined };
    changes.push({ ...change, unit: 'check', ...place, ...failureOf(after) });
  });
  return changes;
}

/** Whether the changes of a scenario's checks would only repeat its own. */
function saysItAll(base: ScenarioResult, head: ScenarioResult): boolean {
  const [before, after] = [base.checks, head.checks];
  if (before.length === 1 && after.length === 1) return before[0]?.id === after[0]?.id;
  // Where it loses all of its checks, only passes inside one that did not pass are news.
  if (after.length === 0)
    return (
      measured(base).verdict === 'passed' || !before.some((check) => measured(check).verdict === 'passed')
    );
  return before.length === 0 && measured(head).verdict === 'passed';
}

/** The scenarios that changed, each followed by its checks that did. */
export function scenarioChanges(
  target: string,
  base: ScenarioResult[],
  head: ScenarioResult[],
): ResultChange[] {
  const changes: ResultChange[] = [];
  if (base === head) return changes;
  eachPair(base, head, byId, ({ id, scored }, before, after) => {
    const change = compare(before, after);
    if (change) {
      const failure = failureOf(worst(after?.checks.filter((check) => !check.outsideRollUp) ?? []));
      changes.push({
        ...change,
        unit: 'scenario',
        target,
        scenario: id,
        unscored: !scored || undefined,
        ...failure,
      });
    }
    if (!before) return;
    const now = after ?? { ...before, checks: [] };
    if (saysItAll(before, now)) return;
    const checks = checkChanges(target, before, now);
    // A suite often gives a scenario's main check the scenario's own id.
    if (checks.length === 1 && checks[0]?.check === id && checks[0].kind === change?.kind) return;
    for (const check of checks) changes.push(check);
  });
  return changes;
}

export function claimChanges(base: ClaimReport[], head: ClaimReport[]): ResultChange[] {
  const changes: ResultChange[] = [];
  eachPair(base, head, byId, ({ id: claim, title, basis }, before, after) => {
    // A measured claim's reason is that of one of its results, which has its own row.
    const change = compare(before, after, basis === 'declared');
    if (change) changes.push({ ...change, unit: 'claim', claim, title });
    if (!before || !after) return;
    const targetOf = ({ target }: { target: string }) => target;
    eachPair(before.cells, after.cells, targetOf, ({ target }, cellBefore, cellAfter) => {
      const cell = compare(cellBefore, cellAfter, false);
      if (cell) changes.push({ ...cell, unit: 'claim', claim, title, target });
    });
  });
  return changes;
}
