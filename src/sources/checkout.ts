import { lstatSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Project } from '../model/project.ts';
import type { Target } from '../model/target.ts';
import { contentDigest } from '../store/layout.ts';
import { commitNamed, git, GitError, isRepository, isInRepository, readBlobs } from '../util/git.ts';
import { sha256 } from '../util/names.ts';
import { fileMatcher, matcher, splitGlobs } from './globs.ts';
import {
  changedSince,
  changesInSubmodules,
  filesOnDisk,
  linkedFiles,
  trackedFiles,
  untrackedFiles,
  type SourceFile,
} from './listing.ts';
import { anyContent, readOutputs, rememberRedirects } from './outputs.ts';
import { isSyncedDocument, siteFileTest } from './site-files.ts';

/** The digest of each file, by its path from the project. */
export type Snapshot = Map<string, string>;

interface Sources {
  snapshot: Snapshot;
  /** The globs that match no file. */
  unmatchedGlobs: string[];
}

/** One digest for all of them. It is stored with each run, so its formula stays as it is. */
export function digestOf(snapshot: Snapshot): string | undefined {
  const lines = [...snapshot].map(([path, digest]) => `${path.normalize()}\0${digest}`);
  return lines.length > 0 ? sha256(lines.sort().join('\n')) : undefined;
}

/** Whether the checkout says anything about what the target tests. It does not for a service that runs elsewhere. */
export function hasSources({ sources, control, imports, url, start }: Target): boolean {
  return sources !== undefined || !(control || imports || (url && !start));
}

const readIfThere = (file: string) =>
  statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file) : undefined;

const digestOfBytes = (path: string, bytes: Buffer) =>
  isSyncedDocument(path, () => bytes) ? undefined : contentDigest(bytes);

/** A file's digest. Undefined if the file is absent, or is a document that `verdicts sync` fills. */
function digestOnDisk(root: string, { path, origin = path, kind, object }: SourceFile): string | undefined {
  const file = join(root, origin);
  if (kind === 'submodule')
    return sha256((isRepository(file) && git(file, ['rev-parse', 'HEAD'])) || (object ?? ''));
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return sha256(readlinkSync(file).replaceAll(sep, '/'));
    return stats.isFile() ? digestOfBytes(origin, readFileSync(file)) : undefined;
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    // A deletion in a submodule must leave a trace, since the submodule's other files are not listed.
    if (['ENOENT', 'ENOTDIR'].includes(code)) return object ? undefined : sha256('deleted');
    // The file is too large for one buffer, or this user may not read it.
    return sha256(git(root, ['hash-object', '--no-filters', '--', file]) ?? code);
  }
}

/** The files of the work tree or of a commit. Each is read once, when it is first asked for. */
export class Checkout {
  /** Why git could not list the files, if it could not. */
  readonly gitError?: GitError;
  readonly #project: Project;
  readonly #commit?: string;
  #listed: SourceFile[] = [];
  readonly #digests = new Map<string, string | undefined>();
  readonly #read = new Map<string, Sources>();

  constructor(project: Project, commit?: string) {
    this.#project = project;
    this.#commit = commit;
    const { root } = project;
    try {
      const tracked = trackedFiles(root, commit);
      const files = commit ? tracked : tracked.concat(untrackedFiles(root));
      if (commit) this.#readChanged(commit, tracked);
      this.#listed = commit ? files : files.concat(changesInSubmodules(root, files));
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      this.gitError = error;
    }
    rememberRedirects(
      project,
      this.#listed.flatMap(({ path, object }) => (object ? [] : path)),
    );
  }

  /**
   * Reads from git only the files that differ from the commit. The rest are read from the disk, so that filters such
   * as LFS give the same digests as in a later comparison.
   */
  #readChanged(commit: string, files: SourceFile[]): void {
    const { root } = this.#project;
    const changed = new Set(changedSince(root, commit));
    const fromGit = files.filter(({ path, kind }) => changed.has(path) && kind !== 'submodule');
    const blobs = readBlobs(
      root,
      fromGit.map(({ object = '' }) => object),
    );
    for (const [index, { path }] of fromGit.entries())
      this.#digests.set(path, digestOfBytes(path, blobs[index] as Buffer));
    for (const { path, kind, object = '' } of files)
      if (kind === 'submodule') this.#digests.set(path, sha256(object));
  }

  #digest(file: SourceFile): string | undefined {
    const { path, origin = path } = file;
    if (!this.#digests.has(origin)) this.#digests.set(origin, digestOnDisk(this.#project.root, file));
    return this.#digests.get(origin);
  }

  #snapshot(files: SourceFile[]): Snapshot {
    const entries = files.map((file) => [file.path, this.#digest(file)] as const);
    return new Map(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
  }

  #select(sources: string[] | undefined, { withOutputs = false } = {}) {
    const { root } = this.#project;
    const { include, exclude } = splitGlobs(sources);
    const outputs = readOutputs(this.#project);
    const isOutput = (file: SourceFile) => {
      const left = withOutputs || file.object ? undefined : outputs.get(file.origin ?? file.path);
      return left !== undefined && (left === anyContent || left === this.#digest(file));
    };
    const isSiteFile = siteFileTest(this.#project, this.#listed, include);
    const isExcluded = matcher(exclude);
    const counts = ({ path, origin = path }: SourceFile) => !isSiteFile(origin) && !isExcluded(path);
    const links = this.#listed.filter((file) => file.kind === 'link' && counts(file));
    // A commit holds none of the untracked files that a link may lead to.
    const linked = links
      .flatMap((link) => linkedFiles(root, link, this.#listed))
      .filter(({ object }) => object || !this.#commit);
    const seen = this.#listed.concat(linked).filter((file) => !isOutput(file));

    // If a glob matches nothing that git lists, look on the disk: it may name build output, or there may be no
    // repository.
    const unmatched = (globs: string[], files: SourceFile[]) =>
      globs.filter((glob) => !files.some(fileMatcher([glob])));
    const wanted = sources && include.length === 0 ? ['**'] : include;
    const unseen = unmatched(wanted, seen);
    const onDisk = this.#commit ? [] : filesOnDisk(root, unseen);
    const files = (sources ? seen.filter(fileMatcher(wanted)) : seen).concat(onDisk).filter(counts);
    const direct = new Set(files.map(({ path }) => path));
    return {
      files: files.filter(({ origin }) => origin === undefined || !direct.has(origin)),
      unmatchedGlobs: unmatched(unseen, onDisk),
    };
  }

  /** The files that a target's `sources` match. With no `sources`, the whole repository. */
  read(sources?: string[]): Sources {
    const key = JSON.stringify(sources ?? null);
    let read = this.#read.get(key);
    if (!read) {
      const { files, unmatchedGlobs } = this.#select(sources);
      this.#read.set(key, (read = { snapshot: this.#snapshot(files), unmatchedGlobs }));
    }
    return read;
  }

  /** The files that git does not track, among a target's sources or in the whole repository. */
  untracked(sources?: string[], options?: { withOutputs: boolean }): Snapshot {
    return this.#snapshot(this.#select(sources, options).files.filter(({ object }) => !object));
  }

  /** The checked-out commit, and whether the checkout differs from it: in a tracked file, or by a new source. */
  state(sources?: string[]): { commit?: string; dirty?: boolean } {
    const { root } = this.#project;
    const commit = isInRepository(root) ? commitNamed(root, 'HEAD') : undefined;
    if (!commit || this.gitError) return { commit };
    const isSiteFile = siteFileTest(this.#project, this.#listed, splitGlobs(sources).include);
    const isChanged = changedSince(root, commit).some(
      (path) => !isSiteFile(path) && !isSyncedDocument(path, () => readIfThere(join(root, path))),
    );
    const listed = new Set(this.#listed.map(({ path }) => path));
    const hasNewFile = [...this.untracked(sources).keys()].some((path) => listed.has(path));
    return { commit, dirty: isChanged || hasNewFile };
  }
}
