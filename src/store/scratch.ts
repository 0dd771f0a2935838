import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../model/project.ts';

const day = 86_400_000;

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

/** Gives `use` a temporary folder in `results/`, which git and readers ignore. From it a run moves in one rename. */
export function withHiddenFolder(
  resultsDir: string,
  use: (folder: string) => void,
  kind: 'partial' | 'trash' = 'partial',
): void {
  mkdirSync(resultsDir, { recursive: true });
  const folder = mkdtempSync(join(resultsDir, `.${kind}-`));
  try {
    writeFileSync(join(folder, '.gitignore'), '*\n');
    use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Deletes the hidden folders of processes that were killed. A recent one may belong to a live process. */
export function removeLeftovers(resultsDir: string): void {
  for (const name of existsSync(resultsDir) ? readdirSync(resultsDir) : []) {
    const path = join(resultsDir, name);
    const isAbandoned = () =>
      Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > day;
    if (/^\.trash-\w{6}$/.test(name) || (/^\.partial-\w{6}$/.test(name) && isAbandoned())) {
      rmSync(path, { recursive: true, force: true });
    }
  }
}
