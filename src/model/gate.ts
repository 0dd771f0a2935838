import { z } from 'zod';
import { reasonCodeSchema } from './verdict.ts';

/** Everything that turns the gate red. */
export const gateCauses = {
  'no-run': {
    title: 'Targets with no run',
    remedy: 'Run them with `verdicts run`, or record their results with `verdicts ingest`.',
  },
  incomplete: {
    title: 'Incomplete runs',
    remedy: 'Remove the cause and run them again. No baseline entry or allowed code excuses this.',
  },
  'nothing-tested': {
    title: 'Targets in which nothing passed or failed',
    remedy: 'Make at least one scenario run, or set `reportOnly` on them.',
  },
  'nothing-scored': {
    title: 'Targets with nothing scored',
    remedy: 'Set `gateUnscored` or `reportOnly` on them.',
  },
  stale: {
    title: 'Stale evidence',
    remedy: 'Run them again with `verdicts run --changed`, or ingest newer results.',
  },
  'unexpected-failure': {
    title: 'Failed, and not in the baseline',
    remedy: 'Fix them, or run `verdicts baseline` and write a reason for each.',
  },
  'unexpected-block': {
    title: 'Blocked, and not in the baseline',
    remedy: 'Remove the cause, or run `verdicts baseline` to accept exactly these.',
  },
  'must-pass': {
    title: 'Must pass, and did not',
    remedy: 'Make them run and pass. A skip does not count.',
  },
  'now-passes': {
    title: 'Baseline entries that now pass',
    remedy: 'Remove them; `verdicts baseline` does.',
  },
  'never-ran': {
    title: 'Baseline entries that never ran',
    remedy: 'Correct their ids, or remove them; `verdicts baseline` does.',
  },
  'other-verdict': {
    title: 'Baseline entries that got another verdict',
    remedy: 'Review them, and update `expect`, `code` and `reason`.',
  },
  'needs-reason': {
    title: 'Baseline entries with no reason',
    remedy: 'Write a `reason` for each.',
  },
  expired: {
    title: 'Baseline entries that have expired',
    remedy: 'Fix what they excuse, or review them and set a later `expires`.',
  },
  'guard-not-passed': {
    title: 'Baseline entries whose guard did not pass',
    remedy: 'Make the guard’s evidence pass, or remove the entry.',
  },
  'needs-review': {
    title: 'Baseline entries reviewed on another suite version',
    remedy: 'Review them against this version, then run `verdicts baseline --reviewed`.',
  },
  'control-did-not-fail': {
    title: 'Controls that did not fail',
    remedy: 'Point the control at a build that the suite should reject, or find why the suite accepts it.',
  },
} as const satisfies Record<string, { title: string; remedy: string }>;

export type GateCause = keyof typeof gateCauses;

export const gateCauseSchema = z.enum(Object.keys(gateCauses) as [GateCause, ...GateCause[]]);

const gateItemSchema = z.object({
  target: z.string(),
  scenario: z.string().optional(),
  check: z.string().optional(),
  message: z.string(),
  /** The reason code of a blocked result. */
  code: reasonCodeSchema.optional(),
  /** The baseline entry at fault, relative to the project. */
  file: z.string().optional(),
  line: z.number().optional(),
});

export const gateSchema = z.object({
  state: z.enum(['green', 'red', 'none']).describe('`none` where no target is gated.'),
  /** `items` holds the first ones only; `count` is how many there are. */
  causes: z.array(z.object({ cause: gateCauseSchema, count: z.number(), items: z.array(gateItemSchema) })),
  /** Worth knowing, and never red. */
  notices: z.array(gateItemSchema),
});

export type GateItem = z.infer<typeof gateItemSchema>;
export type Gate = z.infer<typeof gateSchema>;
