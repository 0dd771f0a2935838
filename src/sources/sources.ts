import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { sha256 } from '../util/names.ts';
import type { Project } from '../model/project.ts';
import type { Target } from '../model/target.ts';
import { contentDigest } from '../store/digest.ts';
import { git, records, readBlobs } from '../util/git.ts';
import {
  candidateFiles,
  globsWithoutMatch,
  keepSources,
  splitGlobs,
  trackedFiles,
  untrackedFiles,
  type SourceFile,
} from './source-files.ts';

const gitRecords = (cwd: string, args: string[]) => {
  const output = git(cwd, args);
  return output === undefined ? undefined : records(output);
};

/** `verdicts sync` rewrites these after each run, so as sources they would make every run stale. */
function isSyncedDocument(path: string, bytes: Buffer | undefined): boolean {
  return /\.(?:mdx?|markdown)$/i.test(path) && bytes?.includes('<!-- verdicts:start') === true;
}

function readFromDisk(root: string, { path, object, isSubmodule }: SourceFile): Buffer | undefined {
  const file = join(root, path);
  if (isSubmodule) {
    const isCheckedOut = lstatSync(join(file, '.git'), { throwIfNoEntry: false });
    return Buffer.from((isCheckedOut && git(file, ['rev-parse', 'HEAD'])) || (object ?? ''));
  }
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return readlinkSync(file, 'buffer');
  return stats?.isFile() ? readFileSync(file) : undefined;
}

function digestOf(files: SourceFile[], read: (file: SourceFile) => Buffer | undefined): string | undefined {
  const lines = new Set<string>();
  for (const file of files) {
    const bytes = read(file);
    if (bytes && !isSyncedDocument(file.path, bytes))
      lines.add(`${file.path.normalize()}\0${contentDigest(bytes)}`);
  }
  return lines.size > 0 ? sha256([...lines].sort().join('\n')) : undefined;
}

/** The tracked files whose content differs from a commit's, by their paths from the project. */
function changedSince(root: string, commit: string): string[] | undefined {
  const prefix = git(root, ['rev-parse', '--show-prefix']) ?? '';
  const args = [
    'diff',
    '--name-only',
    '--no-renames',
    '--no-relative',
    '-z',
    '--end-of-options',
    commit,
    '--',
  ];
  return gitRecords(root, args)?.map((path) => posix.relative(`/${prefix}`, `/${path}`));
}

function digestAtCommit(root: string, commit: string, files: SourceFile[]): string | undefined {
  // What is unchanged is read from the disk, where git's filters have been applied as they will be later.
  const changed = new Set(changedSince(root, commit));
  const fromGit = files.filter(({ path, isSubmodule }) => changed.has(path) && !isSubmodule);
  const blobs = readBlobs(
    root,
    fromGit.map(({ object = '' }) => object),
  );
  const contents = new Map(fromGit.map((file, index) => [file, blobs[index]]));
  return digestOf(files, (file) =>
    file.isSubmodule ? Buffer.from(file.object ?? '') : (contents.get(file) ?? readFromDisk(root, file)),
  );
}

/** Whether the checkout says anything about what the target tests. It does not for a service that runs elsewhere. */
export function hasSources({ sources, control, url, start }: Target): boolean {
  return sources !== undefined || !(control || (url && !start));
}

/** A digest of the target's sources, in the work tree or at a commit. Undefined where they are not known. */
export function sourcesDigest(project: Project, target: Target, commit?: string): string | undefined {
  if (!hasSources(target)) return undefined;
  const { root } = project;
  const globs = target.sources && splitGlobs(target.sources);
  const candidates = globs && candidateFiles(root, globs);
  if (commit) {
    // No commit holds the files that git ignores.
    if (candidates?.onDisk.length) return undefined;
    return digestAtCommit(root, commit, keepSources(trackedFiles(root, commit) ?? [], project, globs));
  }
  const files = candidates ? candidates.inGit.concat(candidates.onDisk) : (trackedFiles(root) ?? []);
  return digestOf(keepSources(files, project, globs), (file) => readFromDisk(root, file));
}

/** The globs of the target's `sources` that match no file, as a mistyped one does. */
export function idleSourceGlobs({ root }: Project, { sources }: Target): string[] {
  if (!sources) return [];
  const globs = splitGlobs(sources);
  const { inGit, onDisk } = candidateFiles(root, globs);
  return globsWithoutMatch(globs.include, inGit.concat(onDisk));
}

/**
 * The checked-out commit, and whether the checkout differs from it: in a tracked file that is not Verdicts' own,
 * or by a new file among the given sources.
 */
export function checkoutState(project: Project, sources?: string[]): { commit?: string; dirty?: boolean } {
  const { root } = project;
  const commit = git(root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (!commit) return {};
  const changed = changedSince(root, commit)?.map((path) => ({ path }));
  if (!changed) return { commit };
  const added = sources ? keepSources(untrackedFiles(root), project, splitGlobs(sources)) : [];
  const differing = keepSources(changed, project).concat(added);
  return { commit, dirty: differing.some((file) => !isSyncedDocument(file.path, readFromDisk(root, file))) };
}
