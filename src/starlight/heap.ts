import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Project } from '../model/project.ts';
import { factsFile } from '../store/encode.ts';
import { listRuns } from '../store/read.ts';

/** About 300,000 plain cases. */
const largeFacts = 50_000_000;

/**
 * V8 lets garbage grow to several times what is live. Curbing that costs time, which only large runs repay,
 * and it must start before they are read, since the next limit is set at each collection.
 */
export function curbHeapGrowth({ dirs, targets }: Project): void {
  const current = targets.flatMap(({ id }) => listRuns(dirs.results, id).at(-1) ?? []);
  const sizes = current.map(
    (folder) => statSync(join(folder, factsFile), { throwIfNoEntry: false })?.size ?? 0,
  );
  if (sizes.reduce((sum, size) => sum + size, 0) > largeFacts)
    setFlagsFromString('--heap-growing-percent=50');
}
