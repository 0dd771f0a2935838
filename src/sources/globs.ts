import { createRequire } from 'node:module';
import { isWithin } from '../util/paths.ts';
import type { SourceFile } from './listing.ts';

// Loaded on first use: most commands in most projects match no glob.
const require = createRequire(import.meta.url);
const picomatch = () => require('picomatch') as typeof import('picomatch');
const tinyglobby = () => require('tinyglobby') as typeof import('tinyglobby');

interface SourceGlobs {
  include: string[];
  exclude: string[];
}

export function splitGlobs(patterns: string[] = []): SourceGlobs {
  const clean = (pattern: string) =>
    pattern
      .replace(/^!?(\.\/)?/, '')
      .replace(/\/$/, '')
      .replace(/^\.?$/, '**');
  const isExclusion = (pattern: string) => pattern.startsWith('!');
  return {
    include: patterns.filter((pattern) => !isExclusion(pattern)).map(clean),
    exclude: patterns.filter(isExclusion).map(clean),
  };
}

/** A test for paths. A glob that names a folder stands for all that is in it. */
export function matcher(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const isMatch = picomatch()(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
  return (path) => isMatch(path);
}

/** A test for files. A submodule's files are not listed, so it matches if a glob could reach into it. */
export function fileMatcher(globs: string[]): (file: SourceFile) => boolean {
  const isMatch = matcher(globs);
  const reaches = (glob: string, folder: string) => {
    const segments = glob.split('/');
    const deep = segments.indexOf('**');
    const start = segments.slice(0, Math.min(folder.split('/').length, deep < 0 ? Infinity : deep + 1));
    return isWithin(glob, folder) || (start.length < segments.length && matcher([start.join('/')])(folder));
  };
  return ({ path, kind }) =>
    isMatch(path) || (kind === 'submodule' && globs.some((glob) => reaches(glob, path)));
}

export function findOnDisk(cwd: string, globs: string[], ignore: string[]): string[] {
  return globs.length > 0 ? tinyglobby().globSync(globs, { cwd, dot: true, ignore }) : [];
}
