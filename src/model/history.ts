import { z } from 'zod';
import { changeKindNames, resultChangeSchema } from './changes.ts';
import { provenanceSchema } from './run.ts';
import { tallySchema } from './verdict.ts';

/** One past or current run, judged by today's rules and before staleness. */
const historyPointSchema = z.object({
  runId: z.string(),
  ...provenanceSchema.pick({ startedAt: true, timeSource: true, commit: true, dirty: true, imported: true })
    .shape,
  /** Of the subject. */
  version: z.string().optional(),
  /** Scored scenarios. */
  counts: tallySchema,
  /** The scenario changes since the run before, worst first. None for a target's first run. */
  changes: z.array(resultChangeSchema),
  /** How many changes of each kind there were. */
  changeCounts: z.partialRecord(z.enum(changeKindNames), z.number()),
});

/** A point, and the scenarios that flipped at it although nothing that decides them had changed. */
export const historyStepSchema = z.object({ point: historyPointSchema, flipped: z.array(z.string()) });

export type HistoryPoint = z.infer<typeof historyPointSchema>;
export type HistoryStep = z.infer<typeof historyStepSchema>;

export interface TargetHistory {
  target: string;
  /** How many runs are stored. `points` holds the newest of them, oldest first. */
  runCount: number;
  points: HistoryPoint[];
  /** Scenarios whose verdict flipped between runs of the same sources, settings and suite. */
  flaky: string[];
}
