import { changeKindNames, type ChangeKind, type ResultChange } from '../model/changes.ts';
import type { ReasonCode } from '../model/reasons.ts';
import { measured, type Reason, type Verdict } from '../model/verdict.ts';

/** Codes whose detail is somebody's words. The others quote logs and system errors, which vary by run. */
const worded = new Set<ReasonCode>(['skipped', 'not-built', 'by-design', 'no-suite', 'needs-infrastructure']);

const numberOrPath = /[\d/\\]|^\W*(?:tmp|[a-f]{6,}\W*$)/i;
const timeWord =
  /^\W*(?:[nµum]?s|(?:milli|micro|nano)?sec(?:ond)?s?|min(?:ute)?s?|h|hours?|days?|[ap]m|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|utc|[a-z]{1,2}[sdem]t)\W*$/i;

/** A detail without what differs from run to run: times, ports, durations, paths and ids. */
function steadyWords(detail: string): string {
  return detail
    .split(/\s+/)
    .filter((word) => !numberOrPath.test(word) && !timeWord.test(word))
    .join(' ');
}

function isSameReason(before: Reason, after: Reason, byWords: boolean): boolean {
  if (before.code !== after.code) return false;
  if (!byWords || !worded.has(after.code) || before.detail === after.detail) return true;
  return steadyWords(before.detail) === steadyWords(after.detail);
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
export function compare(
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
  const unmatched = new Map<string, Item>();
  for (const item of base) unmatched.set(keyOf(item), item);
  for (const item of head) {
    const key = keyOf(item);
    visit(item, unmatched.get(key), item);
    unmatched.delete(key);
  }
  for (const item of unmatched.values()) visit(item, item, undefined);
}

export const byId = ({ id }: { id: string }) => id;

/** Keeps the order within a kind, except that a vanished pass leads what else vanished. */
export function worstFirst(changes: ResultChange[]): ResultChange[] {
  const rank = ({ kind, before }: ResultChange) =>
    changeKindNames.indexOf(kind) * 2 + Number(kind === 'vanished' && before?.verdict !== 'passed');
  return changes.toSorted((a, b) => rank(a) - rank(b));
}
