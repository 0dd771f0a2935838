import type { BaselineEntry } from './baseline.ts';
import type { Claim } from './claims.ts';
import type { Config } from './config.ts';
import type { KnownScenario } from './facts.ts';
import type { Target } from './target.ts';

/** A project's validated settings. */
export interface Project {
  /** The folder that holds `verdicts.yaml`. */
  root: string;
  config: Config;
  /** Absolute paths. `scratch` is the git-ignored `.verdicts/`. */
  dirs: Record<keyof Config['dirs'] | 'scratch', string>;
  /** With the `sources` and `maxAge` that each inherits. */
  targets: Target[];
  /** The scenarios that each target must report, by target id, where that is known. */
  known: Map<string, KnownScenario[]>;
  claims: Claim[];
  baseline: BaselineEntry[];
}
