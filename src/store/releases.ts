import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareReleases, isSameRelease } from '../model/release.ts';
import type { Target } from '../model/target.ts';
import { runFile } from './layout.ts';
import type { Links } from './parts.ts';
import { listRuns, readRunRecord } from './read.ts';

/** The release that a run tested, if any. A target may have thousands of runs, so few are parsed. */
function releaseOfRun(folder: string): string | undefined {
  const mayHaveOne = readFileSync(join(folder, runFile)).includes('"release":');
  return mayHaveOne ? readRunRecord(folder).release : undefined;
}

/**
 * Whether an unreleased run tested later code than a release's run. Where their commits cannot tell, it did if the
 * release had been run before it, on other sources.
 */
function testedLaterCode(unreleased: Links, release: Links, isRerun: boolean): boolean {
  if (unreleased.committedAt && release.committedAt) return unreleased.committedAt > release.committedAt;
  return isRerun && !(release.sources && release.sources === unreleased.sources);
}

/** Moves a late run of a release, such as a backport or a rerun of a tag's job, to before the runs of later code. */
export function inReleaseOrder<Run>(
  byTime: Run[],
  releaseOf: (run: Run) => string | undefined,
  read: (run: Run) => Links,
): Run[] {
  const placed: { run: Run; release?: string }[] = [];
  for (const run of byTime) {
    const release = releaseOf(run);
    let position = placed.length;
    if (release) {
      const isRerun = placed.some((each) => isSameRelease(each.release, release));
      const newer = placed.findIndex((each) => each.release && compareReleases(each.release, release) > 0);
      const staysBefore = (each: (typeof placed)[number]) =>
        each.release ?? !testedLaterCode(read(each.run), read(run), isRerun);
      position = (newer < 0 ? placed : placed.slice(0, newer)).findLastIndex(staysBefore) + 1;
    }
    placed.splice(position, 0, { run, release });
  }
  return placed.map(({ run }) => run);
}

/** A target's run folders, oldest first. The last is its current run. */
export function targetRuns(resultsDir: string, { id, release }: Pick<Target, 'id' | 'release'>): string[] {
  const runs = listRuns(resultsDir, id);
  // A target that names its release may go back to an older one.
  return release ? runs : inReleaseOrder(runs, releaseOfRun, readRunRecord);
}

/** The runs of each release among these, in the same order. */
export function runsByRelease(folders: string[]): { release: string; folders: string[] }[] {
  const found: { release: string; folders: string[] }[] = [];
  for (const folder of folders) {
    const release = releaseOfRun(folder);
    const same = found.find((each) => isSameRelease(each.release, release));
    if (same) same.folders.push(folder);
    else if (release) found.push({ release, folders: [folder] });
  }
  return found;
}
