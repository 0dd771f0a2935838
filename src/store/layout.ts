// What a run's folder is called, and what is in it. All of this is stored, so it cannot change.
import type { Run } from '../model/run.ts';
import { sha256 } from '../util/names.ts';

export const runFile = 'run.json';
export const factsFile = 'facts.json';

/** Whether a path stays inside its run's folder on every system. */
export function isEvidencePath(path: string): boolean {
  return path !== runFile && path.split('/').every((segment) => /^[^.\\:\0][^\\:\0]*$/.test(segment));
}

export const withLineFeeds = (bytes: Buffer): Buffer =>
  bytes.includes('\r\n') ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes;

/** A digest of content that is the same whether git checked it out with LF or with CRLF. */
export const contentDigest = (bytes: Buffer): string => sha256(withLineFeeds(bytes));

export const runFolderName = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z-[0-9a-f]{12}$/;

/** `<time>-<digest>`. Names sort by time. The digest is of `run.json`, which has the digests of the other files. */
export function runId({ startedAt, orderedAt = startedAt }: Run, runFile: Buffer): string {
  return `${new Date(orderedAt).toISOString().replace(/[:.]/g, '-')}-${contentDigest(runFile).slice(0, 12)}`;
}

/** A run's id or folder without its digest. Runs that share it are ordered by when they were recorded. */
export function runTime(id: string): string {
  return id.slice(0, id.lastIndexOf('-'));
}
