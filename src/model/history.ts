import { z } from 'zod';
import { changeKindNames, resultChangeSchema } from './changes.ts';
import { interfaceChangeSchema } from './interface.ts';
import { provenanceSchema } from './run.ts';
import { reasonSchema, tallySchema } from './verdict.ts';

/** One past or current run, judged by today's rules. */
const historyPointSchema = z.object({
  runId: z.string(),
  ...provenanceSchema.pick({ startedAt: true, timeSource: true, commit: true, dirty: true, imported: true })
    .shape,
  /** Of the subject. */
  version: z.string().optional(),
  /** Scored scenarios. */
  counts: tallySchema,
  incomplete: reasonSchema.optional(),
  /** It is complete, and the run before it was not. */
  recovered: z.literal(true).optional(),
  /** Only the current run can be stale. `counts` then has its passes as blocked. */
  stale: z.literal(true).optional(),
  /** How scenarios changed since their last results, worst first. None for a target's first run. */
  changes: z.array(resultChangeSchema),
  /** How many changes of each kind there were. */
  changeCounts: z.partialRecord(z.enum(changeKindNames), z.number()),
  /** Changes to what the subject offers, worst first. */
  interface: z.array(interfaceChangeSchema),
});

/** A point, and the scenarios that it shows to be flaky. */
export const historyStepSchema = z.object({ point: historyPointSchema, flaky: z.array(z.string()) });

export type HistoryPoint = z.infer<typeof historyPointSchema>;
export type HistoryStep = z.infer<typeof historyStepSchema>;

export interface TargetHistory {
  target: string;
  /** How many runs are stored. `points` holds the newest of them, oldest first. */
  runCount: number;
  points: HistoryPoint[];
  /** Scenarios that passed on a retry, or whose verdict flipped between runs of the same sources, settings and suite. */
  flaky: string[];
}
