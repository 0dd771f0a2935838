import { changeKindNames, type ChangeKind, type ResultChange } from '../model/changes.ts';
import type { ReasonCode } from '../model/reasons.ts';
import type { CheckResult, ClaimReport, ScenarioResult } from '../model/report.ts';
import { measured, worst, type Reason, type Verdict } from '../model/verdict.ts';
import { messageLine } from '../util/printable.ts';
import { failureText } from './check.ts';

/** Codes whose detail a person wrote. The others quote logs and system errors, which vary from run to run. */
const codesWithWrittenDetail = new Set<ReasonCode>([
  'skipped',
  'not-built',
  'by-design',
  'no-suite',
  'needs-infrastructure',
]);

const numberOrPath = /[\d/\\]|^\W*(?:tmp|[a-f]{6,}\W*$)/i;
const timeWord =
  /^\W*(?:[nµum]?s|(?:milli|micro|nano)?sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?|[ap]m|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|utc|[a-z]{1,2}[sdem]t)\W*$/i;

/** A detail without what differs from run to run: times, ports, durations, paths and ids. */
function stableWords(detail: string): string {
  return detail
    .split(/\s+/)
    .filter((word) => !numberOrPath.test(word) && !timeWord.test(word))
    .join(' ');
}

function isSameReason(before: Reason, after: Reason, byWords: boolean): boolean {
  if (before.code !== after.code) return false;
  if (!byWords || !codesWithWrittenDetail.has(after.code) || before.detail === after.detail) return true;
  return stableWords(before.detail) === stableWords(after.detail);
}

function kindOf(before: Verdict | undefined, after: Verdict | undefined, byWords: boolean) {
  if (!before) return 'added';
  if (!after) return 'vanished';
  if (before.verdict === 'blocked' && after.verdict === 'blocked') {
    return isSameReason(before.reason, after.reason, byWords) ? undefined : 'reason-changed';
  }
  if (before.verdict === after.verdict) return undefined;
  if (before.verdict === 'passed') return 'regressed';
  if (after.verdict === 'passed') return 'fixed';
  return after.verdict === 'failed' ? 'blocked-to-failed' : 'failed-to-blocked';
}

/** How a result changed before staleness, if it did. `byWords` also compares the words of a reason. */
function compare(
  base: Verdict | undefined,
  head: Verdict | undefined,
  byWords = true,
): { kind: ChangeKind; before?: Verdict; after?: Verdict } | undefined {
  const before = base && measured(base);
  const after = head && measured(head);
  const kind = kindOf(before, after, byWords);
  return kind && { kind, before, after };
}

/** Visits each key of either list once, with its item from each side. */
export function eachPair<Item>(
  base: Item[],
  head: Item[],
  keyOf: (item: Item) => string,
  visit: (either: Item, before: Item | undefined, after: Item | undefined) => void,
): void {
  // Two runs mostly list the same items in the same order, and those need no index.
  let start = 0;
  for (const item of head) {
    const before = base[start];
    if (before === undefined || keyOf(before) !== keyOf(item)) break;
    visit(item, before, item);
    start++;
  }
  const unmatched = new Map<string, Item>();
  for (const item of base.slice(start)) unmatched.set(keyOf(item), item);
  for (const item of head.slice(start)) {
    const key = keyOf(item);
    visit(item, unmatched.get(key), item);
    unmatched.delete(key);
  }
  for (const item of unmatched.values()) visit(item, item, undefined);
}

export const idOf = ({ id }: { id: string }) => id;

/** Sorts by kind of change. Among those that vanished, passes come first. */
export function worstFirst(changes: ResultChange[]): ResultChange[] {
  const rank = ({ kind, before }: ResultChange) =>
    changeKindNames.indexOf(kind) * 2 + Number(kind === 'vanished' && before?.verdict !== 'passed');
  return changes.toSorted((a, b) => rank(a) - rank(b));
}

const longestMessage = 500;

function failureOf(check: CheckResult | undefined): Pick<ResultChange, 'message' | 'exchange'> {
  if (check?.verdict !== 'failed') return {};
  const message = check.message ?? failureText(check);
  return {
    message: message && messageLine(message, longestMessage),
    exchange: check.exchanges?.at(-1),
  };
}

/**
 * The ids that several checks share. Only such checks are matched by name too, since a suite may rename a check when
 * it fails.
 */
function sharedIds(...sides: CheckResult[][]): Set<string> {
  const shared = new Set<string>();
  for (const checks of sides) {
    const seen = new Set<string>();
    for (const { id } of checks) (seen.has(id) ? shared : seen).add(id);
  }
  return shared;
}

/** A bookkeeping check is worth reporting only when it fails. */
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

/** Whether listing the changes to a scenario's checks would only repeat the scenario's own change. */
function checksAddNothing(base: ScenarioResult, head: ScenarioResult): boolean {
  const [before, after] = [base.checks, head.checks];
  if (before.length === 1 && after.length === 1) return before[0]?.id === after[0]?.id;
  // A scenario lost all its checks. List them only if some had passed although the scenario had not.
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
  eachPair(base, head, idOf, ({ id, scored }, before, after) => {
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
    if (checksAddNothing(before, now)) return;
    const checks = checkChanges(target, before, now);
    // A suite often gives a scenario's main check the scenario's own id.
    if (checks.length === 1 && checks[0]?.check === id && checks[0].kind === change?.kind) return;
    for (const check of checks) changes.push(check);
  });
  return changes;
}

export function claimChanges(base: ClaimReport[], head: ClaimReport[]): ResultChange[] {
  const changes: ResultChange[] = [];
  eachPair(base, head, idOf, ({ id: claim, title, basis }, before, after) => {
    // Only a declared claim's wording is compared. Any other claim quotes a result, which has its own row.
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
