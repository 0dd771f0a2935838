import type { ChangeKind, ResultChange } from './changes.ts';
import type { Tally } from './verdict.ts';

/** One past or current run, judged by today's rules and before staleness. */
export interface HistoryPoint {
  runId: string;
  startedAt: string;
  commit?: string;
  /** Scored scenarios. */
  counts: Tally;
  /** The first of the scenario changes since the run before, worst first. None for a target's first run. */
  changes: ResultChange[];
  /** How many changes of each kind there were in all. */
  changeCounts: Partial<Record<ChangeKind, number>>;
}

export interface TargetHistory {
  target: string;
  /** How many runs are stored. `points` holds the newest of them, oldest first. */
  runCount: number;
  points: HistoryPoint[];
  /** Scenarios whose verdict flipped between runs of the same sources, settings and suite. */
  flaky: string[];
}
