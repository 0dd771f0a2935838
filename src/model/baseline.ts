import { z } from 'zod';
import { selectorSchema, type Selector } from './claims.ts';
import { exactId, oneOrMany, text, webUrl } from './fields.ts';
import { recordedCodeSchema, type RecordedReason } from './verdict.ts';
import type { Place } from '../util/problem.ts';

export const baselineClasses = [
  'known-bug',
  'not-built',
  'not-applicable',
  'fixture-not-applicable',
  'suite-bug',
  'upstream-bug',
  'needs-infrastructure',
  'flaky',
  'by-design',
  'contract',
  'unclassified',
] as const;

export const baselineEntrySchema = z.strictObject({
  target: text.describe('A target’s id, or its name for all of its versions and platforms.'),
  scenario: exactId.describe('The scenario’s exact id.'),
  check: exactId.optional().describe('A check’s exact id. The whole scenario when absent.'),
  expect: z
    .enum(['failed', 'blocked', 'passed'])
    .describe('The verdict that is known; `passed` means must pass.'),
  code: recordedCodeSchema.optional().describe('The reason code of a blocked result. Any when absent.'),
  class: z.enum(baselineClasses).describe('The kind of exception.'),
  reason: z.union([text, z.literal(''), z.null()]).describe('Why. The gate is red while it is empty.'),
  link: webUrl.optional().describe('Where it is tracked.'),
  expires: z.iso
    .date('must be a date such as 2027-06-30')
    .optional()
    .describe('The last day on which it holds.'),
  reviewedOn: text.optional().describe('The suite version that it was reviewed on.'),
  guard: oneOrMany(selectorSchema).optional().describe('Evidence that must pass for the entry to hold.'),
});

export const baselineSchema = z.array(baselineEntrySchema);

/** An entry of `baseline.yaml`, or of a suite's own expected-failures file. */
export interface BaselineEntry {
  target: string;
  scenario: string;
  check?: string;
  /** `not-passed` comes from a suite's own file, and accepts failed or blocked. */
  expect: 'failed' | 'blocked' | 'passed' | 'not-passed';
  code?: RecordedReason['code'];
  class: (typeof baselineClasses)[number];
  reason?: string | null;
  link?: string;
  expires?: string;
  reviewedOn?: string;
  guard?: Selector[];
  place?: Place;
}

/** Equal for two things exactly when they name the same result. */
export function entryKey({
  target,
  scenario,
  check,
}: Pick<BaselineEntry, 'target' | 'scenario' | 'check'>): string {
  return `${target}\0${scenario}\0${check ?? ''}`;
}
