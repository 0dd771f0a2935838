import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { listFiles, unpack } from '../util/git.ts';
import { runFile, runFolderName } from '../store/layout.ts';
import { prunedRuns } from '../store/prune.ts';
import { pathFrom } from '../util/paths.ts';
import { withHiddenFolder } from '../store/scratch.ts';
import { listRuns, verifyRun } from '../store/read.ts';
import { fetchBranch, isRerunOfOldCommit, storeFiles, updateBranch, type BranchFile } from './branch.ts';

/** `<target's folder>/<run id>`. */
const runOf = ({ path }: BranchFile) => path.split('/', 2).join('/');

function isRunFile(path: string): boolean {
  const [target = '', run = '', file] = path.split('/');
  return !target.startsWith('.') && runFolderName.test(run) && file !== undefined;
}

function refuseForeign(files: BranchFile[], branch: string): void {
  const foreign = files.find(({ path }) => !isRunFile(path));
  if (!foreign) return;
  const message = `the branch "${branch}" holds files that are not runs, such as ${foreign.path}`;
  throw new InputError({ message, hint: 'Nothing was changed. Give runs a branch of their own.' });
}

/** Copies the branch's runs that are not here yet, each whole or not at all, and says how many. */
export function pullRuns({ root, dirs }: Project, branch: string): number {
  const commit = fetchBranch(root, branch);
  const files = commit ? listFiles(root, commit) : [];
  refuseForeign(files, branch);
  const missing = [...Map.groupBy(files, runOf)].filter(([run]) => !existsSync(join(dirs.results, run)));
  if (missing.length === 0) return 0;
  withHiddenFolder(dirs.results, (staging) => {
    for (const [run, itsFiles] of missing) {
      unpack(root, itsFiles, staging);
      mkdirSync(dirname(join(dirs.results, run)), { recursive: true });
      renameSync(join(staging, run), join(dirs.results, run));
    }
  });
  return missing.length;
}

/** Adds the runs that are here to the branch. With `mirror`, it also drops those that `prune` deleted here. */
export function pushRuns(
  { root, dirs, targets }: Project,
  branch: string,
  { mirror = false } = {},
): Promise<boolean> {
  const runs = targets
    .flatMap(({ id }) => listRuns(dirs.results, id))
    .map((folder) => pathFrom(dirs.results, folder));
  const filesOf = (run: string) =>
    [runFile, ...verifyRun(join(dirs.results, run)).evidence.map(({ path }) => path)].map(
      (path) => `${run}/${path}`,
    );
  // A run that is merely missing here is kept: another job may have pushed it since the last pull.
  const dropped = new Set(mirror ? prunedRuns({ dirs }) : []).difference(new Set(runs));
  return updateBranch(root, { branch, message: 'Record runs' }, (files) => {
    refuseForeign(files, branch);
    if (runs.length === 0) return undefined;
    // A re-run's results are the newest by time, so the old commit's would become the current ones.
    if (isRerunOfOldCommit(root)) {
      console.log('::notice::This is a re-run of an older commit, so its runs are not kept.');
      return undefined;
    }
    const there = new Set(files.map(runOf));
    const added = storeFiles(root, dirs.results, runs.filter((run) => !there.has(run)).flatMap(filesOf));
    return files.filter((file) => !dropped.has(runOf(file))).concat(added);
  });
}
