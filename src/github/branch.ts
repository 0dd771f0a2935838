import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import {
  git,
  GitError,
  gitOrThrow,
  isShallow,
  listFiles,
  type GitOptions,
  type TreeEntry,
} from '../util/git.ts';
import { InputError } from '../util/problem.ts';

/** How many times in a row git may fail, when the cause is not that another job pushed first. */
const maxFailures = 4;

export type BranchFile = Pick<TreeEntry, 'path' | 'object'>;

/** Git, with a hint about the remote if it fails. */
function gitWithHint(cwd: string, args: string[], options?: GitOptions): string {
  const hint = 'This needs a git clone whose `origin` can be read and, to publish, written.';
  return gitOrThrow(cwd, args, { hint, ...options });
}

/** Fetches a branch of `origin` and returns its commit. Undefined if there is no such branch. */
export function fetchBranch(cwd: string, branch: string): string | undefined {
  const ref = `refs/heads/${branch}`;
  if (git(cwd, ['check-ref-format', ref]) === undefined) {
    throw new InputError({ message: `"${branch}" is not a valid name for a branch` });
  }
  if (!gitWithHint(cwd, ['ls-remote', 'origin', ref])) return undefined;
  // Only in a shallow clone: --depth would make a full one shallow.
  const depth = isShallow(cwd) ? ['--depth=1'] : [];
  gitWithHint(cwd, [
    'fetch',
    '--quiet',
    '--no-tags',
    ...depth,
    'origin',
    `+${ref}:refs/remotes/origin/${branch}`,
  ]);
  return gitWithHint(cwd, ['rev-parse', `refs/remotes/origin/${branch}`]);
}

/** Stores files of a folder in git byte for byte, whatever its attributes and ignore rules say. */
export function storeFiles(cwd: string, folder: string, paths: string[]): BranchFile[] {
  const quoted = (path: string) =>
    `"${join(folder, path).replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;
  const objects = gitWithHint(cwd, ['hash-object', '-w', '--no-filters', '--stdin-paths'], {
    input: paths.map(quoted).join(''),
  }).split('\n');
  return paths.map((path, index) => ({ path, object: objects[index] ?? '' }));
}

export function emptyFile(cwd: string, path: string): BranchFile {
  return { path, object: gitWithHint(cwd, ['hash-object', '-w', '--stdin']) };
}

function writeTree(cwd: string, files: BranchFile[]): string {
  const scratch = mkdtempSync(join(tmpdir(), 'verdicts-index-'));
  try {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const input = files.map(({ path, object }) => `100644 ${object}\t${path}\0`).join('');
    gitWithHint(git(cwd, ['rev-parse', '--show-toplevel']) ?? cwd, ['update-index', '-z', '--index-info'], {
      env,
      input,
    });
    return gitWithHint(cwd, ['write-tree'], { env });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function identity(cwd: string): Record<string, string> {
  if (git(cwd, ['config', 'user.email'])) return {};
  const [name, email] = ['Verdicts', 'verdicts@invalid'];
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}

/**
 * Adds a commit to a branch of `origin`, and leaves the checkout alone. `edit` gets the branch's files and gives
 * the new ones, or undefined for no change. It is asked again if another job pushed first, so nothing is overwritten.
 */
export async function updateBranch(
  cwd: string,
  { branch, message }: { branch: string; message: string },
  edit: (files: BranchFile[]) => BranchFile[] | undefined,
): Promise<boolean> {
  let parent: string | undefined;
  // Losing a race resets the count of failures. That cannot go on for ever, since each loss means that another job
  // has finished.
  for (let attempt = 1, failures = 1; ; attempt++, failures++) {
    try {
      const tip = fetchBranch(cwd, branch);
      if (tip !== parent) failures = 1;
      parent = tip;
      const files = edit(parent ? listFiles(cwd, parent) : []);
      const tree = files && writeTree(cwd, files);
      if (!tree || (parent && tree === gitWithHint(cwd, ['rev-parse', `${parent}^{tree}`]))) return false;
      const commit = gitWithHint(
        cwd,
        ['commit-tree', tree, ...(parent ? ['-p', parent] : []), '-m', message],
        {
          env: identity(cwd),
        },
      );
      gitWithHint(cwd, ['push', '--quiet', 'origin', `${commit}:refs/heads/${branch}`]);
      return true;
    } catch (error) {
      if (!(error instanceof GitError) || failures === maxFailures) throw error;
      await setTimeout(Math.random() * Math.min(200 * 2 ** attempt, 10_000));
    }
  }
}

/** Whether this job is a re-run. GitHub gives a re-run the commit of the first attempt. */
export const isRerun = (): boolean => Number(process.env.GITHUB_RUN_ATTEMPT) > 1;

/**
 * Whether this job re-runs a commit that its branch has since left. A first attempt may always publish: the
 * later commit may be one that starts no workflow, such as a version bump with `[skip ci]`.
 */
export function isRerunOfOldCommit(cwd: string): boolean {
  const { GITHUB_REF: ref, GITHUB_SHA: commit } = process.env;
  if (!isRerun() || !ref?.startsWith('refs/heads/') || !commit) return false;
  return !gitWithHint(cwd, ['ls-remote', 'origin', ref]).includes(`${commit}\t${ref}`);
}
