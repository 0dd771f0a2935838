import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const day = 86_400_000;

/** Lends a folder beside the runs that git and readers ignore, so that a run can move in or out in one step. */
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

/** Deletes the hidden folders of processes that were killed. A young partial run may still be being written. */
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
