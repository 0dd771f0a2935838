import { z } from 'zod';
import { reasonCodes, reasons, type ReasonCode } from './reasons.ts';

export const reasonCodeSchema = z.enum(reasonCodes);

/** Every code but `stale`, which only the judge gives, and only to a pass. */
export const recordedCodeSchema = reasonCodeSchema.exclude(['stale']);

export const reasonSchema = z.object({ code: reasonCodeSchema, detail: z.string().min(1) });
export const recordedReasonSchema = reasonSchema.extend({ code: recordedCodeSchema });

export type Reason = z.infer<typeof reasonSchema>;
export type RecordedReason = z.infer<typeof recordedReasonSchema>;

/** A schema for `shape` plus a verdict, in which `blocked` requires a reason. */
export function withVerdict<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.discriminatedUnion('verdict', [
    z.object({ ...shape, verdict: z.literal('passed') }),
    z.object({ ...shape, verdict: z.literal('failed') }),
    z.object({ ...shape, verdict: z.literal('blocked'), reason: reasonSchema }),
  ]);
}

export const verdictSchema = withVerdict({});

export type Verdict = z.infer<typeof verdictSchema>;
export type VerdictWord = Verdict['verdict'];

export const passed: Verdict = { verdict: 'passed' };
export const failed: Verdict = { verdict: 'failed' };

export function blocked(code: ReasonCode, detail: string): Verdict {
  return { verdict: 'blocked', reason: { code, detail } };
}

/** The bare verdict of a result, without its other fields. */
export function verdictOf(result: Verdict): Verdict {
  if (result.verdict === 'blocked') return { verdict: 'blocked', reason: result.reason };
  return result.verdict === 'passed' ? passed : failed;
}

export function isStale(result: Verdict): boolean {
  return result.verdict === 'blocked' && result.reason.code === 'stale';
}

/** The verdict before staleness. Only passes go stale, so a stale result was a pass. */
export function measured(result: Verdict): Verdict {
  return isStale(result) ? passed : verdictOf(result);
}

/** Higher is worse. Stale ranks below other blocks, so that a roll-up names the other reason when there are both. */
export function severity(result: Verdict): number {
  if (result.verdict === 'blocked') return result.reason.code === 'stale' ? 1 : 2;
  return result.verdict === 'failed' ? 3 : 0;
}

/** The first of the worst results. Undefined for none, since nothing passes on an empty set. */
export function worst<Result extends Verdict>(results: Iterable<Result>): Result | undefined {
  let found: Result | undefined;
  for (const result of results) {
    if (!found || severity(result) > severity(found)) found = result;
  }
  return found;
}

const count = z.number().int().nonnegative();
export const tallySchema = z.object({ passed: count, failed: count, blocked: count });
export type Tally = z.infer<typeof tallySchema>;

export function addToTally(counts: Tally, results: Iterable<Verdict>): void {
  // `counts[verdict]++` takes several times as long.
  for (const { verdict } of results) {
    if (verdict === 'passed') counts.passed++;
    else if (verdict === 'failed') counts.failed++;
    else counts.blocked++;
  }
}

export function tally(results: Iterable<Verdict>): Tally {
  const counts = { passed: 0, failed: 0, blocked: 0 };
  addToTally(counts, results);
  return counts;
}

/** How users name one result: `scenario`, or `scenario:check`. */
export const resultId = ({ scenario = '', check }: { scenario?: string; check?: string }): string =>
  check === undefined ? scenario : `${scenario}:${check}`;

/** What follows the word "blocked", such as " (not run)". Empty for other verdicts. */
export const reasonSuffix = (result: Verdict): string =>
  result.verdict === 'blocked' ? ` (${reasons[result.reason.code].label})` : '';
