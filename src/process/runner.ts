import type { Reading } from '../model/run.ts';
import type { Project } from '../model/project.ts';
import type { Target } from '../model/target.ts';

export interface RunContext {
  project: Project;
  target: Target;
  /** A new, empty folder under `.verdicts/` for logs and raw output. */
  scratch: string;
  /** Aborts on Ctrl-C, and when the run's time limit passes. */
  signal: AbortSignal;
  /** Says what the run is doing now. */
  progress(step: string): void;
  /** Fills in `${NAME}` from `extra`, the target's `env` and the environment, and marks those values secret. */
  interpolate(template: string, extra?: Record<string, string>): string;
  /** The whole environment for the target's commands, with its `env` applied. */
  environment(extra?: Record<string, string>): Record<string, string>;
  /** Keeps a value out of `results/` and the terminal. */
  addSecret(value: string): void;
}

/** A finished run, not yet redacted. Trouble with the subject is `provenance.blocked`, not an exception. */
export interface Execution extends Reading {
  /** The end of a log that explains a bad run, for the terminal only. */
  logTail?: string;
}

export type Runner = (context: RunContext) => Promise<Execution>;
