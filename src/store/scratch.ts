import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../model/project.ts';

/** Makes a folder under `.verdicts/`, which keeps itself out of git since it holds raw logs. */
export function scratchFolder(
  project: { dirs: Pick<Project['dirs'], 'scratch'> },
  ...segments: string[]
): string {
  const folder = join(project.dirs.scratch, ...segments);
  mkdirSync(folder, { recursive: true });
  const ignoreFile = join(project.dirs.scratch, '.gitignore');
  // A full disk leaves it empty.
  if (!statSync(ignoreFile, { throwIfNoEntry: false })?.size) writeFileSync(ignoreFile, '*\n');
  return folder;
}
