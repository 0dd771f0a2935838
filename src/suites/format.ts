import type { Facts, KnownScenario, ScenarioFinding } from '../model/facts.ts';
import type { Provenance, Reading, Suite } from '../model/run.ts';
import type { Target } from '../model/target.ts';

/** A setting that a format cannot work with. */
export interface SettingProblem {
  key: keyof Target;
  message: string;
  hint?: string;
}

export interface Format {
  /**
   * Reads files and folders into facts. Bad input throws an `InputError` with file, place and cause.
   * `root` is the project's folder, against which the target's own paths resolve.
   */
  read(paths: string[], target: Target, root: string): Reading | Promise<Reading>;
  validate?(target: Target): SettingProblem[];
  /** The scenarios that the target must report. Without this, they are the target's `scenarios`. */
  catalog?(target: Target, root: string): KnownScenario[] | undefined;
  /** The suite that a run would use now. Without this, it is the target's `suite`. */
  suite?(target: Target, root: string): Suite | undefined;
  /** Applies what is known of the suite to stored facts. Pure, and run on each load. */
  interpret?(facts: Facts, run: Provenance): ScenarioFinding[];
}
