import type { KnownScenario } from '../model/facts.ts';
import type { Reading } from '../model/run.ts';
import type { Project } from '../model/project.ts';
import type { Target } from '../model/target.ts';

/** `Own` is the type of the settings that the target's format adds. */
export interface RunContext<Own = unknown> {
  project: Project;
  target: Target & Own;
  /** Run only this scenario and what it depends on. Such a run is not recorded. */
  scenario?: string;
  /** The run belongs to no project and is not recorded, as in `test` and `init`. */
  isTrial?: boolean;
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

/** A finished run, not yet redacted. A subject that fails to start is reported in `provenance.blocked`, and not thrown. */
export interface Execution extends Reading {
  /** The scenarios that this run should report, where they depend on the subject. They replace the format's `catalog`. */
  expected?: KnownScenario[];
  /** The end of a log that explains a bad run, for the terminal only. */
  logTail?: string;
}

export type Runner<Own = unknown> = (context: RunContext<Own>) => Promise<Execution>;
