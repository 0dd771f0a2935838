import { existsSync, fstatSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../model/project.ts';
import { replaceFile } from '../store/replace-file.ts';
import { isInRepository } from '../util/git.ts';
import { pathFrom } from '../util/paths.ts';

/**
 * The untracked files of this checkout that runs and commands wrote, each with the digest that it was left with.
 * Such a file is no source until someone else changes it, or git tracks it.
 */
type Outputs = Map<string, string>;

/** In place of a digest, for a file that is output whatever it holds. */
export const anyContent = '*';

const fileOf = ({ dirs }: Project) => join(dirs.scratch, 'outputs.json');

export function readOutputs(project: Project): Outputs {
  try {
    return new Map(JSON.parse(readFileSync(fileOf(project), 'utf8')));
  } catch {
    // With no list, outputs count as sources, which can only make a run stale.
    return new Map();
  }
}

export function rememberOutputs(project: Project, added: Iterable<readonly [string, string]>): void {
  const known = readOutputs(project);
  const news = [...added].filter(([path, digest]) => ![digest, anyContent].includes(known.get(path) ?? '-'));
  if (news.length === 0) return;
  const kept = [...known].filter(([path]) => existsSync(join(project.root, path)));
  replaceFile(project, fileOf(project), JSON.stringify([...new Map([...kept, ...news])]));
}

/** Remembers the reports that a command read or wrote, by their paths from the working folder. */
export function rememberReports(project: Project, paths: string[]): void {
  if (!isInRepository(project.root)) return;
  rememberOutputs(
    project,
    paths.map((path) => [pathFrom(project.root, path), anyContent]),
  );
}

/** Remembers which of these files this process prints to, as in `verdicts run > run.txt`. */
export function rememberRedirects(project: Project, paths: string[]): void {
  const streams = [1, 2]
    .map((stream) => fstatSync(stream, { bigint: true }))
    .filter((stats) => stats.isFile());
  if (streams.length === 0) return;
  const isStream = (path: string) => {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return streams.some(({ dev, ino }) => stats?.dev === dev && stats.ino === ino);
  };
  rememberReports(project, paths.map((path) => join(project.root, path)).filter(isStream));
}
