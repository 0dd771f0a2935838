import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareReleases, isSameRelease } from '../model/release.ts';
import type { Target } from '../model/target.ts';
import { runFile } from './layout.ts';
import { listRuns, readRunRecord } from './read.ts';

/** The release that a run tested, if any. A target may have thousands of runs, so few are parsed. */
function releaseOfRun(folder: string): string | undefined {
  const mayHaveOne = readFileSync(join(folder, runFile)).includes('"release":');
  return mayHaveOne ? readRunRecord(folder).release : undefined;
}

/** Moves a late run of an older release, such as a backport, to before the first run of a newer one. */
export function inReleaseOrder<Run>(byTime: Run[], releaseOf: (run: Run) => string | undefined): Run[] {
  const placed: { run: Run; release?: string }[] = [];
  for (const run of byTime) {
    const release = releaseOf(run);
    const newer = release
      ? placed.findIndex((each) => compareReleases(each.release ?? release, release) > 0)
      : -1;
    placed.splice(newer < 0 ? placed.length : newer, 0, { run, release });
  }
  return placed.map(({ run }) => run);
}

/** A target's run folders, oldest first. The last is its current run. */
export function targetRuns(resultsDir: string, { id, release }: Pick<Target, 'id' | 'release'>): string[] {
  const runs = listRuns(resultsDir, id);
  // A target that names its release may go back to an older one.
  return release ? runs : inReleaseOrder(runs, releaseOfRun);
}

/** The last run of each release among these. */
export function releaseRuns(folders: string[]): { release: string; folder: string }[] {
  const found: { release: string; folder: string }[] = [];
  for (const folder of folders.toReversed()) {
    const release = releaseOfRun(folder);
    if (release && !found.some((each) => isSameRelease(each.release, release)))
      found.push({ release, folder });
  }
  return found;
}
