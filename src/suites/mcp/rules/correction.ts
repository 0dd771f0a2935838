import type { CheckFact, CheckFinding } from '../../../model/facts.ts';
import type { RecordedReason } from '../../../model/verdict.ts';

/** How a rule overrides what the suite said of a check. The first rule that applies decides. */
export type Correction = Pick<CheckFinding, 'override' | 'optional'>;

export function block(code: RecordedReason['code'], detail: string): Correction {
  return { override: { verdict: 'blocked', reason: { code, detail } } };
}

/** For a check of something optional. It is shown as blocked, and does not count toward its scenario's verdict. */
export function notApplicable(detail: string): Correction {
  return { ...block('not-applicable', detail), optional: true };
}

export function fail(why: string): Correction {
  return { override: { verdict: 'failed', why } };
}

/** The suite's check that each message fits the specification's schema. It succeeds even if the subject sent none. */
export const schemaCheck = 'wire-schema-valid';

export function succeeded(checks: CheckFact[], id: string): boolean {
  return checks.some((check) => check.id === id && check.outcome === 'success');
}
