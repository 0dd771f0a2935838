import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Facts, KnownScenario } from '../model/facts.ts';
import { runSchema, storedFormat, type EvidenceFile, type Provenance, type StoredRun } from '../model/run.ts';
import { encodeFacts } from './facts-file.ts';
import { contentDigest, factsFile, isEvidencePath, runFile, runId } from './layout.ts';
import { withHiddenFolder } from './scratch.ts';
import { targetFolder } from './read.ts';

interface RunDraft {
  target: string;
  provenance: Provenance;
  expected?: KnownScenario[];
  facts: Facts;
  evidence?: EvidenceFile[];
}

/** Writes the files in a folder that git and readers ignore, then moves them into place in one step. */
function writeWhole(resultsDir: string, folder: string, files: { path: string; bytes: Buffer }[]): void {
  mkdirSync(dirname(folder), { recursive: true });
  try {
    withHiddenFolder(resultsDir, (hidden) => {
      for (const { path, bytes } of files) {
        const file = join(hidden, 'run', path);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, bytes, { flag: 'wx' });
      }
      renameSync(join(hidden, 'run'), folder);
    });
  } catch (error) {
    // A folder of the same name holds the same bytes, so another process has done this work.
    if (existsSync(join(folder, runFile))) return;
    // A failed write names no file, and the hidden folder means nothing to the user.
    throw Object.assign(error as Error, { path: resultsDir });
  }
}

/** Stores a run, whole or not at all. The draft must already be free of secrets. */
export function writeRun(
  resultsDir: string,
  { target, provenance, expected, facts, evidence = [] }: RunDraft,
): StoredRun {
  // A run that could not be read back would stop every later command.
  const unsafe = evidence.find(({ path }) => !isEvidencePath(path));
  if (unsafe) throw new Error(`This run cannot be stored: the evidence path ${unsafe.path}`);

  const files = [
    { path: factsFile, bytes: encodeFacts(facts) },
    ...evidence.map(({ path, text }) => ({ path, bytes: Buffer.from(text) })),
  ];
  const run = runSchema.parse({
    format: storedFormat,
    target,
    ...provenance,
    recordedAt: new Date().toISOString(),
    expected,
    evidence: files.map(({ path, bytes }) => ({ path, sha256: contentDigest(bytes) })),
  });
  const record = Buffer.from(`${JSON.stringify(run, null, 2)}\n`);
  const id = runId(run, record);
  const folder = join(targetFolder(resultsDir, target), id);
  writeWhole(resultsDir, folder, [...files, { path: runFile, bytes: record }]);
  return { id, folder, run, facts };
}
