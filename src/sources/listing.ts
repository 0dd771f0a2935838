import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import {
  commitNamed,
  git,
  GitError,
  gitOrThrow,
  isInRepository,
  isRepository,
  records,
} from '../util/git.ts';
import { isWithin, pathFrom } from '../util/paths.ts';
import { findOnDisk } from './globs.ts';

/** A file that may be a source, by its path from the project. */
export interface SourceFile {
  path: string;
  kind?: 'link' | 'submodule';
  /** Its blob, or for a submodule its commit. A file that git does not track has none. */
  object?: string;
  /** For a file that is reached through a link, its own path. */
  origin?: string;
}

/** What tools leave in a project that has no `.gitignore`. A file here is a source only if git tracks it. */
const toolOutput = `
  node_modules .npm .pnpm-store .astro .nyc_output .eslintcache *.tsbuildinfo
  __pycache__ *.pyc .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv venv *.egg-info
  .coverage .coverage.* coverage.xml coverage/lcov* coverage/*.json coverage/*.xml htmlcov .gradle .cache
  *.log *.tap junit*.xml report.xml TEST-*.xml test-results playwright-report plan.json changes.json
  .DS_Store Thumbs.db desktop.ini .idea .*.swp *~ nohup.out .git .*.verdicts-swap .verdicts-incoming
`
  .trim()
  .split(/\s+/)
  .map((pattern) => `**/${pattern}`);

const kinds: Record<string, SourceFile['kind']> = { '120000': 'link', '160000': 'submodule' };

/** Every file that git tracks in the repository, now or at a commit. */
export function trackedFiles(root: string, commit?: string): SourceFile[] {
  if (!isInRepository(root)) throw new GitError('ls-files', 'not a git repository');
  const args = commit ? ['ls-tree', '-r', '-z', '--end-of-options', commit] : ['ls-files', '--stage', '-z'];
  return records(gitOrThrow(root, [...args, ':/'])).map((record) => ({
    path: record.slice(record.indexOf('\t') + 1),
    kind: kinds[record.slice(0, 6)],
    object: /[0-9a-f]{40,}/.exec(record)?.[0],
  }));
}

function fileOnDisk(root: string, listed: string): SourceFile {
  const path = listed.replace(/\/$/, '');
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return { path, kind: 'link' };
  return stats?.isDirectory() ? { path, kind: 'submodule' } : { path };
}

function untrackedPaths(folder: string): string[] {
  const excludes = toolOutput.map((pattern) => `--exclude=${pattern}`);
  return records(gitOrThrow(folder, ['ls-files', '--others', '--exclude-standard', ...excludes, '-z', ':/']));
}

/** The files that git neither tracks nor ignores. */
export function untrackedFiles(root: string): SourceFile[] {
  return untrackedPaths(root).map((path) => fileOnDisk(root, path));
}

/** The tracked files whose content differs from a commit's. */
export function changedSince(root: string, commit: string): string[] {
  const prefix = gitOrThrow(root, ['rev-parse', '--show-prefix']);
  const options = ['--name-only', '--no-renames', '--no-relative', '-z', '--end-of-options'];
  return records(gitOrThrow(root, ['diff', ...options, commit, '--'])).map((path) =>
    posix.relative(`/${prefix}`, `/${path}`),
  );
}

/** A submodule is identified by its commit, so only its uncommitted changes are listed as files. */
export function changesInSubmodules(root: string, files: SourceFile[]): SourceFile[] {
  return files.flatMap(({ path, kind }) => {
    const folder = join(root, path);
    if (kind !== 'submodule' || !isRepository(folder)) return [];
    const hasCommit = commitNamed(folder, 'HEAD');
    const changed = hasCommit ? changedSince(folder, 'HEAD') : trackedFiles(folder).map((file) => file.path);
    const changes = [...changed, ...untrackedPaths(folder)].map((inner) =>
      fileOnDisk(root, `${path}/${inner}`),
    );
    return changes.concat(changesInSubmodules(root, changes));
  });
}

/** What globs match on the disk, even if git ignores it. Tools' output is left out, unless a glob names it. */
export function filesOnDisk(root: string, globs: string[]): SourceFile[] {
  const named = globs.flatMap((glob) => glob.split('/').map((segment) => `**/${segment}`));
  const ignore = toolOutput.filter((pattern) => !named.includes(pattern));
  return findOnDisk(root, globs, ignore).map((path) => ({ path }));
}

/** The files behind a link, by their paths through it. `listed` is all that git sees. */
export function linkedFiles(
  root: string,
  link: SourceFile,
  listed: SourceFile[],
  seen: string[] = [],
): SourceFile[] {
  if (!existsSync(join(root, link.path))) return [];
  const [realRoot, real] = [realpathSync(root), realpathSync(join(root, link.path))];
  // A link to a folder above it would lead in a circle.
  if (seen.includes(real) || join(realRoot, link.path).startsWith(join(real, sep))) return [];
  const target = pathFrom(realRoot, real);
  const known = listed.filter(({ path }) => isWithin(path, target));
  const unknown = (): SourceFile[] => {
    if (!statSync(real).isDirectory()) return [{ path: target }];
    // Another repository knows which of its files are build output.
    const inGit = records(git(real, ['ls-files', '-z']));
    const paths =
      inGit.length > 0 ? inGit.concat(untrackedPaths(real).filter((path) => !path.startsWith('../'))) : [];
    return paths.length > 0
      ? paths.map((path) => fileOnDisk(root, `${target}/${path}`))
      : filesOnDisk(real, ['**']).map(({ path }) => ({ path: `${target}/${path}` }));
  };
  return (known.length > 0 ? known : unknown()).flatMap((file) => {
    // A linked file ends in a slash, to tell it from the link itself.
    const through = { ...file, path: link.path + (file.path.slice(target.length) || '/'), origin: file.path };
    return file.kind === 'link' ? linkedFiles(root, through, listed, [...seen, real]) : through;
  });
}
