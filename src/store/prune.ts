import { appendFileSync, existsSync, lstatSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { collecting, InputError, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import type { Target } from '../model/target.ts';
import { isFromFuture } from '../model/run.ts';
import { pathFrom } from '../util/paths.ts';
import { runFile } from './layout.ts';
import { removeLeftovers, scratchFolder, withHiddenFolder } from './scratch.ts';
import { lastRuns, partFolders, readRunRecord, verifyRun } from './read.ts';
import { targetRuns } from './releases.ts';

/** A run is deleted only if it is outside every limit that is given. */
interface Retention {
  /** How many of the newest runs stay. */
  keep?: number;
  /** Runs that started at or after this time stay. */
  since?: Date;
  /** The ids of runs that stay whatever their age. */
  spared?: string[];
}

const desktopFiles = new Set(['.DS_Store', 'Thumbs.db', 'desktop.ini']);

/** Throws unless the folder is an intact run and nothing else. */
function verifyWhole(folder: string): void {
  const refuse = (path: string, message: string) =>
    new InputError({
      file: relative('.', path),
      message,
      hint: 'The run was kept. Move or delete this yourself.',
    });
  if (!lstatSync(folder).isDirectory()) throw refuse(folder, 'is a link, not a run’s own folder');
  const own = new Set(
    [runFile, ...verifyRun(folder).evidence.map(({ path }) => path)].map((path) => join(folder, path)),
  );
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isDirectory() && !own.has(path) && !desktopFiles.has(entry.name))
      throw refuse(path, 'is no part of its run');
  }
}

const withParts = (folder: string) => [folder, ...Object.values(partFolders(folder)).flat()];

/** Runs that are dated in the future are kept, and do not count toward `count`. */
function newestRuns(runs: string[], count: number): string[] {
  const real = runs.findLastIndex((folder) => !isFromFuture(readRunRecord(folder))) + 1;
  return [...lastRuns(runs.slice(0, real), count).map(({ folder }) => folder), ...runs.slice(real)];
}

/** A target's runs that may be deleted, oldest first. One that cannot be verified is a problem instead. */
export async function expiredRuns(
  resultsDir: string,
  target: Target,
  { keep = 1, since, spared = [] }: Retention,
  problems: Problem[],
) {
  const runs = targetRuns(resultsDir, target);
  const current = runs.at(-1);
  // Delete nothing if the current run is damaged: the older ones may be the only good ones.
  if (current) verifyRun(current);
  const expired: string[] = [];
  const kept = new Set(
    [
      ...newestRuns(runs, Math.max(1, keep)),
      ...runs.filter((each) => spared.includes(basename(each))),
    ].flatMap(withParts),
  );
  for (const folder of runs.filter((each) => !kept.has(each))) {
    await collecting(problems, () => {
      if (since && new Date(readRunRecord(folder).startedAt) >= since) return;
      verifyWhole(folder);
      expired.push(folder);
    });
  }
  return expired;
}

const prunedList = 'pruned.txt';

/** The runs that were deleted in this checkout, each as `<target's folder>/<run id>`. */
export function prunedRuns({ dirs }: Pick<Project, 'dirs'>): string[] {
  const list = join(dirs.scratch, prunedList);
  return existsSync(list) ? readFileSync(list, 'utf8').split('\n') : [];
}

/** Each run leaves in one rename, so a kill at any point leaves it whole or gone. */
export function deleteRuns({ dirs }: Pick<Project, 'dirs'>, folders: string[]): void {
  removeLeftovers(dirs.results);
  if (folders.length === 0) return;
  const lines = folders.map((folder) => `\n${pathFrom(dirs.results, folder)}`);
  appendFileSync(join(scratchFolder({ dirs }), prunedList), lines.join(''));
  const moveAll = (trash: string) => {
    for (const [index, folder] of folders.entries())
      renameSync(folder, join(trash, `${index}-${basename(folder)}`));
  };
  withHiddenFolder(dirs.results, moveAll, 'trash');
}
