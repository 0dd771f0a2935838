import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { describeIssues } from '../util/issues.ts';
import { safeName } from '../util/names.ts';
import { InputError } from '../util/problem.ts';
import { runSchema, storedFormat, type Run, type StoredRun } from '../model/run.ts';
import { decodeFacts, UnsoundFacts, type SeenScenarios } from './facts-file.ts';
import {
  contentDigest,
  factsFile,
  isEvidencePath,
  runFile,
  runFolderName,
  runId,
  runTime,
  withLineFeeds,
} from './layout.ts';
import { isSameBatch, partsOf, type Links } from './parts.ts';

function damaged(path: string, message: string): InputError {
  const hint =
    'A recorded run is never edited. Restore it from version control, or delete its folder and run again.';
  return new InputError({ file: relative('.', path), message, hint });
}

function readStored(path: string): Buffer {
  // A symbolic link is refused, since it could publish any file of this machine as evidence.
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) throw damaged(path, 'is missing from its run');
  return readFileSync(path);
}

function parseStored<Value = unknown>(
  path: string,
  bytes: Buffer,
  parse: (text: string) => Value = JSON.parse,
): Value {
  try {
    return parse(bytes.toString());
  } catch (error) {
    if (error instanceof UnsoundFacts) throw damaged(path, `does not hold a run’s facts: ${error.message}`);
    throw damaged(path, 'is not valid JSON, and so no longer matches its digest');
  }
}

export function targetFolder(resultsDir: string, targetId: string): string {
  return join(resultsDir, safeName(targetId));
}

function isRunFolder(folder: string): boolean {
  const isNamed = runFolderName.test(basename(folder));
  if (existsSync(join(folder, runFile))) {
    if (isNamed) return true;
    readRunRecord(folder);
  }
  // Switching branches can leave a folder with only a file such as .DS_Store in it.
  return isNamed && existsSync(join(folder, factsFile));
}

/** A target's run folders, oldest first. */
export function listRuns(resultsDir: string, targetId: string): string[] {
  return runsIn(targetFolder(resultsDir, targetId));
}

function runsIn(parent: string): string[] {
  if (!existsSync(parent)) return [];
  // Runs that started at the same time, such as two ingests of files with one stamp, go by when they were recorded.
  const order = (a: string, b: string) =>
    runTime(a) === runTime(b)
      ? readRunRecord(a).recordedAt.localeCompare(readRunRecord(b).recordedAt)
      : a < b
        ? -1
        : 1;
  return readdirSync(parent)
    .filter((name) => !name.startsWith('.'))
    .map((name) => join(parent, name))
    .filter(isRunFolder)
    .sort(order);
}

/** A run's `run.json`, checked against the folder's name. */
export function readRunRecord(folder: string): Run {
  const path = join(folder, runFile);
  const bytes = readStored(path);
  const value = parseStored(path, bytes);
  const format = (value as Partial<Run> | null)?.format;
  if (typeof format === 'number' && format > storedFormat) {
    throw new InputError({
      file: relative('.', path),
      message: `is in stored format ${format}, which is newer than format ${storedFormat} of this Verdicts`,
      hint: 'Upgrade starlight-verdicts.',
    });
  }
  const { data: run, error } = runSchema.safeParse(value);
  if (error) throw damaged(path, `is not a run: ${describeIssues(error, value)[0]?.message}`);
  if (runId(run, bytes) !== basename(folder)) {
    throw damaged(path, 'no longer matches the digest in its folder’s name');
  }
  return run;
}

function readVerified(folder: string): { run: Run; factsBytes: Buffer } {
  const run = readRunRecord(folder);
  let factsBytes: Buffer | undefined;
  for (const { path, sha256 } of run.evidence) {
    if (!isEvidencePath(path))
      throw damaged(join(folder, runFile), `names evidence outside its folder: ${path}`);
    const bytes = readStored(join(folder, path));
    if (contentDigest(bytes) !== sha256)
      throw damaged(join(folder, path), 'no longer matches its digest in run.json');
    if (path === factsFile) factsBytes = bytes;
  }
  if (!factsBytes) throw damaged(join(folder, runFile), `does not list ${factsFile}`);
  return { run, factsBytes };
}

/** A run's `run.json`, once each of its files has been checked against its digest. */
export function verifyRun(folder: string): Run {
  return readVerified(folder).run;
}

/** Reads a `run.json` unverified, which is quick. The folders that turn out to be parts are verified later. */
export const parseLinks = (folder: string, bytes: Buffer): Links =>
  Object(parseStored(join(folder, runFile), bytes));

/** The folders of the earlier runs that count together with this one. */
export function partFolders(folder: string, run: Links = readRunRecord(folder)) {
  const inParent = (id: string) => join(dirname(folder), id);
  const earlier = () => {
    const ids = runsIn(dirname(folder)).map((each) => basename(each));
    return ids.slice(0, ids.indexOf(basename(folder)));
  };
  const linksOf = (ids: string[]) =>
    ids.map(inParent).map((each) => parseLinks(each, readStored(join(each, runFile))));
  const { shards, alongside } = partsOf(run, earlier, linksOf);
  return { shards: shards.map(inParent), alongside: alongside.map(inParent) };
}

/**
 * The last `count` runs among these folders, oldest first. A run of several shards is given by its newest folder,
 * with the others in `shards`. Shards of the run `next` are skipped.
 */
export function lastRuns(folders: string[], count: number, next?: Links) {
  const runs: ({ folder: string } & ReturnType<typeof partFolders>)[] = [];
  const later: Links[] = next ? [next] : [];
  for (const folder of folders.toReversed()) {
    if (runs.length === count) break;
    const run = readRunRecord(folder);
    if (later.some((each) => isSameBatch(each, run))) continue;
    later.push(run);
    runs.unshift({ folder, ...partFolders(folder, run) });
  }
  return runs;
}

/** A whole run with its parts, verified. */
export function readRun(folder: string, seen?: SeenScenarios): StoredRun {
  const stored = readFolder(folder, seen);
  const { shards, alongside } = partFolders(folder, stored.run);
  if (shards.length > 0) stored.shards = shards.map((each) => readFolder(each, seen));
  if (alongside.length > 0) stored.alongside = alongside.map((each) => readFolder(each, seen));
  return stored;
}

function readFolder(folder: string, seen?: SeenScenarios): StoredRun {
  const { run, factsBytes } = readVerified(folder);
  const facts = parseStored(join(folder, factsFile), withLineFeeds(factsBytes), (text) =>
    decodeFacts(text, seen),
  );
  return { id: basename(folder), folder, run, facts };
}
