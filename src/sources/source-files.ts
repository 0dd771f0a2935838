import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { Project } from '../model/project.ts';
import { git, records } from '../util/git.ts';
import { isWithin, pathFrom } from '../util/paths.ts';

const gitRecords = (cwd: string, args: string[]) => {
  const output = git(cwd, args);
  return output === undefined ? undefined : records(output);
};

// Loaded on first use: most commands in most projects match no glob.
const require = createRequire(import.meta.url);
const picomatch = () => require('picomatch') as typeof import('picomatch');
const tinyglobby = () => require('tinyglobby') as typeof import('tinyglobby');

/** A file by its path from the project. `object` is its blob, or for a submodule its commit. */
export interface SourceFile {
  path: string;
  object?: string;
  isSubmodule?: boolean;
}

function parseListing(records: string[] | undefined): SourceFile[] | undefined {
  return records?.map((record) => {
    const tab = record.indexOf('\t');
    const object = /[0-9a-f]{40,}/.exec(record.slice(0, tab))?.[0];
    return { path: record.slice(tab + 1), object, isSubmodule: record.startsWith('160000') };
  });
}

/** Every file that git tracks in the repository, now or at a commit. Undefined where git cannot say. */
export function trackedFiles(root: string, commit?: string): SourceFile[] | undefined {
  const args = commit ? ['ls-tree', '-r', '-z', '--end-of-options', commit] : ['ls-files', '--stage', '-z'];
  return parseListing(gitRecords(root, [...args, ':/']));
}

/** The files that git neither tracks nor ignores. */
export function untrackedFiles(root: string): SourceFile[] {
  return (gitRecords(root, ['ls-files', '--others', '--exclude-standard', '-z', ':/']) ?? []).map((path) => ({
    path,
  }));
}

/** The files and folders that are Verdicts' own, and so no part of a subject. */
function ownPaths({ root, dirs, targets }: Project): string[] {
  const baselines = targets.flatMap(({ baseline }) => (baseline ? resolve(root, baseline) : []));
  const paths = [...Object.values(dirs), ...baselines].map((path) => pathFrom(root, path));
  return ['verdicts.yaml', 'verdicts.yml', ...paths];
}

export interface SourceGlobs {
  include: string[];
  exclude: string[];
}

export function splitGlobs(patterns: string[]): SourceGlobs {
  const clean = (pattern: string) =>
    pattern
      .replace(/^!?(\.\/)?/, '')
      .replace(/\/$/, '')
      .replace(/^\.?$/, '**');
  const isExclusion = (pattern: string) => pattern.startsWith('!');
  const include = patterns.filter((pattern) => !isExclusion(pattern)).map(clean);
  return { include: include.length > 0 ? include : ['**'], exclude: patterns.filter(isExclusion).map(clean) };
}

/** A test for paths. A glob that names a folder stands for all that is in it. */
function matcher(globs: string[]): (path: string) => boolean {
  return picomatch()(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
}

export function globsWithoutMatch(globs: string[], files: SourceFile[]): string[] {
  return globs.filter((glob) => {
    const isMatch = matcher([glob]);
    return !files.some(({ path }) => isMatch(path));
  });
}

/** Keeps the files that are sources. One of Verdicts' own counts only where a glob names its folder outright. */
export function keepSources(files: SourceFile[], project: Project, globs?: SourceGlobs): SourceFile[] {
  const own = ownPaths(project).filter((path) => !globs?.include.some((glob) => isWithin(glob, path)));
  const others = files.filter(({ path }) => !own.some((folder) => isWithin(path, folder)));
  if (!globs) return others;
  const [isIncluded, isExcluded] = [matcher(globs.include), matcher(globs.exclude)];
  return others.filter(({ path }) => isIncluded(path) && !isExcluded(path));
}

/**
 * The files that globs may match: what git sees, so that caches beside the sources change nothing, and from
 * the disk whatever a glob matches that finds nothing there, such as an ignored build or no repository.
 */
export function candidateFiles(
  root: string,
  { include }: SourceGlobs,
): { inGit: SourceFile[]; onDisk: SourceFile[] } {
  const inGit = (trackedFiles(root) ?? []).concat(untrackedFiles(root));
  const unseen = globsWithoutMatch(include, inGit);
  const found =
    unseen.length > 0 ? tinyglobby().globSync(unseen, { cwd: root, dot: true, ignore: ['**/.git'] }) : [];
  return { inGit, onDisk: found.map((path) => ({ path })) };
}
