import { z } from 'zod';
import { exchangeSchema } from './facts.ts';
import { gateCauseSchema, gateSchema } from './gate.ts';
import { interfaceChangeSchema } from './interface.ts';
import { tallySchema, verdictSchema } from './verdict.ts';

/** How a verdict can change, worst first. */
export const changeKinds = {
  regressed: { label: 'regressed' },
  vanished: { label: 'vanished' },
  'blocked-to-failed': { label: 'blocked to failed' },
  'failed-to-blocked': { label: 'failed to blocked' },
  'reason-changed': { label: 'reason changed' },
  fixed: { label: 'fixed' },
  added: { label: 'added' },
} as const;

/** How the rules can change without any result changing. */
export const policyKinds = {
  'target-removed': { label: 'Target removed' },
  'gate-loosened': { label: 'Gate loosened' },
  'evidence-narrowed': { label: 'Evidence narrowed' },
  'baseline-added': { label: 'New baseline entry' },
  'baseline-changed': { label: 'Baseline entry changed' },
  'claim-reworded': { label: 'Claim reworded' },
  'suite-changed': { label: 'Suite changed' },
  'setting-changed': { label: 'Setting changed' },
  'baseline-removed': { label: 'Baseline entry removed' },
  'target-added': { label: 'Target added' },
} as const;

export const changeUnits = ['claim', 'scenario', 'check'] as const;

export type ChangeKind = keyof typeof changeKinds;
type PolicyKind = keyof typeof policyKinds;

export const changeKindNames = Object.keys(changeKinds) as [ChangeKind, ...ChangeKind[]];
export const policyKindNames = Object.keys(policyKinds) as [PolicyKind, ...PolicyKind[]];

const optionalText = z.string().optional();
const count = z.number().int().nonnegative();

/** One verdict that differs between two Reports, compared before staleness. */
export const resultChangeSchema = z.object({
  kind: z.enum(changeKindNames),
  unit: z.enum(changeUnits),
  /** A claim's own verdict has no target; one of its cells has. */
  target: optionalText,
  claim: optionalText,
  scenario: optionalText,
  check: optionalText,
  /** A claim's title, or the name that tells apart checks with one id. */
  title: optionalText,
  unscored: z.literal(true).optional(),
  before: verdictSchema.optional(),
  after: verdictSchema.optional(),
  /** What the suite says now. */
  message: optionalText,
  /** The last exchange behind a result that failed. */
  exchange: exchangeSchema.optional(),
});

/** A change to the rules and not to a result, such as a new baseline entry. */
const policyChangeSchema = z.object({
  kind: z.enum(policyKindNames),
  target: optionalText,
  claim: optionalText,
  message: z.string(),
});

/** A claim counts once, however many of its cells changed. */
const unitCountsSchema = z.record(z.enum(changeUnits), count);

export const changesSchema = z.object({
  format: z.literal(1),
  /** What was compared with, as the user named it. */
  base: z.string(),
  /** The base has no run of any target, so no results are compared. */
  firstRun: z.boolean(),
  /** Whether anything regressed, a pass vanished, or an interface broke. */
  regressed: z.boolean(),
  counts: z.partialRecord(z.enum(changeKindNames), unitCountsSchema),
  /** The gate, totals and targets are as published now, staleness included. */
  gate: z.object({
    state: gateSchema.shape.state,
    causes: z.array(z.object({ cause: gateCauseSchema, count })),
  }),
  totals: z.object({ scenarios: tallySchema, claims: tallySchema }),
  /** There are several subjects, so the totals should not be shown. */
  severalSubjects: z.literal(true).optional(),
  targets: z.array(z.object({ id: z.string(), scenarios: tallySchema })),
  /** Worst first; within a kind, claims and then each scenario followed by its checks. */
  results: z.array(resultChangeSchema),
  /** Changes to what the subjects offer, worst first. */
  interface: z.array(interfaceChangeSchema),
  policy: z.array(policyChangeSchema),
  /** Targets that are stale on either side. */
  staleness: z.array(z.object({ target: z.string(), before: z.boolean(), after: z.boolean() })),
  /** Targets that did not run, because a fork or Dependabot gets no secrets. */
  notCompared: z.array(z.object({ target: z.string(), detail: z.string() })).default([]),
});

export type ResultChange = z.infer<typeof resultChangeSchema>;
export type PolicyChange = z.infer<typeof policyChangeSchema>;
export type UnitCounts = z.infer<typeof unitCountsSchema>;
export type Changes = z.infer<typeof changesSchema>;

export function isRegression({ kind, before }: ResultChange): boolean {
  return kind === 'regressed' || (kind === 'vanished' && before?.verdict === 'passed');
}

/** Whether it is a change to one target's cell of a claim. Tables mark such changes, and lists leave them out. */
export function isClaimCell({ unit, target }: ResultChange): boolean {
  return unit === 'claim' && target !== undefined;
}
