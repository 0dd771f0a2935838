import type { BaselineEntry } from '../model/baseline.ts';
import type { Facts, KnownScenario, ScenarioFinding } from '../model/facts.ts';
import type { Provenance, Reading, Suite } from '../model/run.ts';
import type { FormatSettings, Target, TargetSettings } from '../model/target.ts';
import type { Execution, RunContext } from '../process/runner.ts';
import type { Place } from '../util/problem.ts';
import type { Setup } from './setup.ts';

/** A setting that a format cannot work with. */
export interface SettingProblem {
  key: string;
  message: string;
  hint?: string;
}

/**
 * All that Verdicts knows of one suite or result format. `Own` is the type of its `settings`.
 * Every command loads this object, so its methods should import what is heavy only when they are called.
 */
export interface Format<Own = unknown> extends FormatSettings<TargetSettings & Own> {
  /** Checks what the schema cannot. */
  validate?(target: Target & Own): SettingProblem[];
  /**
   * Reads files and folders into facts. Bad input throws an `InputError` with file, place and cause.
   * `root` is the project's folder, against which the target's own paths resolve.
   */
  read(paths: string[], target: Target & Own, root: string): Reading | Promise<Reading>;
  /** Runs the suite. Without this, Verdicts runs the target's `command` and reads the report that it writes. */
  run?(context: RunContext<Own>): Promise<Execution>;
  /** Whether no other target may run at the same time. */
  needsMachine?(target: Target & Own): boolean;
  /** The scenarios that the target must report. Without this, they are the target's `scenarios`. */
  catalog?(target: Target & Own, root: string): KnownScenario[] | undefined;
  /** The suite that a run would use now. Without this, it is the target's `suite`. */
  suite?(target: Target & Own, root: string): Suite | undefined;
  /** Applies what is known of the suite to stored facts. Pure, and run on each load. */
  interpret?(facts: Facts, run: Provenance): ScenarioFinding[];
  /**
   * The non-zero exit statuses with which a runner that ran to its end reports these facts. Any other status
   * makes the run incomplete. Without this, it is 1 if a test failed.
   */
  exitStatuses?(facts: Facts, run: Provenance): number[] | 'any';
  /** Reads the suite's own list of expected failures, which the target's `baseline` names at `place`. */
  readBaseline?(target: Target & Own, file: string, root: string, place: Place): BaselineEntry[];
  /** What `init` asks and writes. Without this, it asks for a command and writes one target. */
  setup?(): Setup | Promise<Setup>;
}
