import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { oneLine } from './printable.ts';
import { InputError } from './problem.ts';

/** Git failed, or is not installed. `said` is its error message. */
export class GitError extends InputError {
  readonly said: string;

  constructor(command: string | undefined, said: string, hint?: string) {
    super({ message: `git ${command} failed: ${said}`, hint });
    this.said = said;
  }
}

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** What to tell the user if git fails. */
  hint?: string;
}

function gitBytes(cwd: string, args: string[], { input, env, hint }: GitOptions = {}): Buffer {
  const { status, stdout, stderr, error } = spawnSync('git', ['--no-optional-locks', ...args], {
    cwd,
    input,
    env: { ...process.env, ...env },
    maxBuffer: Infinity,
  });
  if (status === 0) return stdout;
  const said = stderr?.toString() || (error ? 'git cannot be run here' : `exit status ${status}`);
  // A remote's address can hold a token.
  throw new GitError(args[0], oneLine(said.replace(/\/\/[^/\s]*@/g, '//'), 600), hint);
}

/** What git prints, without the final line feed. */
export function gitOrThrow(cwd: string, args: string[], options?: GitOptions): string {
  return gitBytes(cwd, args, options).toString().replace(/\n$/, '');
}

/** The same, or undefined if git fails, as it does outside a repository. */
export function git(cwd: string, args: string[]): string | undefined {
  try {
    return gitOrThrow(cwd, args);
  } catch {
    return undefined;
  }
}

/** The hash of the commit that a name such as `HEAD` or `v1.0` stands for, if this repository has it. */
export const commitNamed = (cwd: string, name: string): string | undefined =>
  git(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);

export const isShallow = (cwd: string): boolean =>
  git(cwd, ['rev-parse', '--is-shallow-repository']) === 'true';

export const isRepository = (folder: string): boolean => existsSync(join(folder, '.git'));

/** Takes a path with no links in it. Looks for a `.git` itself, so that it works even where git refuses to run. */
export const isInRepository = (folder: string): boolean =>
  Boolean(process.env.GIT_DIR) ||
  isRepository(folder) ||
  (dirname(folder) !== folder && isInRepository(dirname(folder)));

/** The records that a git command prints with `-z`. */
export const records = (output = ''): string[] => output.split('\0').filter(Boolean);

/** The contents of blobs, in one call. */
export function readBlobs(cwd: string, objectIds: string[]): Buffer[] {
  if (objectIds.length === 0) return [];
  const output = gitBytes(cwd, ['cat-file', '--batch'], { input: `${objectIds.join('\n')}\n` });
  let position = 0;
  return objectIds.map((id) => {
    const start = output.indexOf('\n', position) + 1;
    const size = /blob (\d+)\n$/.exec(output.toString('utf8', position, start))?.[1];
    if (size === undefined)
      throw new GitError('cat-file', `this clone has no object ${id}`, 'Run `git fetch`.');
    position = start + Number(size) + 1;
    return output.subarray(start, position - 1);
  });
}

/** A file or folder in git, by its path from the tree that was listed. */
export interface TreeEntry {
  path: string;
  object: string;
  type: string;
}

function parseTree(listing: string | undefined): TreeEntry[] {
  return records(listing).flatMap((record) => {
    const [, type = '', object = '', path = ''] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(record) ?? [];
    // A tree can hold a path with `..`, which only git's own checkout refuses.
    return path.split(/[/\\]/).includes('..') ? [] : { path, object, type };
  });
}

/** What a commit or tree holds directly. Empty if there is no such tree. */
export function listFolder(cwd: string, tree: string): TreeEntry[] {
  return parseTree(git(cwd, ['ls-tree', '--full-tree', '-z', '--end-of-options', tree]));
}

/** Every file below a commit or tree, which must exist. */
export function listFiles(cwd: string, tree: string): TreeEntry[] {
  return parseTree(gitOrThrow(cwd, ['ls-tree', '--full-tree', '-r', '-z', '--end-of-options', tree]));
}

/** Writes files from git below a folder, as they are stored. */
export function unpack(cwd: string, files: TreeEntry[], folder: string): void {
  const blobs = files.filter(({ type }) => type === 'blob');
  const contents = readBlobs(
    cwd,
    blobs.map(({ object }) => object),
  );
  for (const [index, { path }] of blobs.entries()) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents[index] ?? '');
  }
}
