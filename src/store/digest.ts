import type { Run } from '../model/run.ts';
import { sha256 } from '../util/names.ts';

/** A digest of content that is the same whether git checked it out with LF or with CRLF. */
export function contentDigest(bytes: Buffer): string {
  if (!bytes.includes('\r\n')) return sha256(bytes);
  return sha256(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
}

export const runFolderName = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z-[0-9a-f]{12}$/;

/** `<time>-<digest>`. Names sort by time, and the digest seals `run.json`, which seals the evidence. */
export function runId({ startedAt, orderedAt = startedAt }: Run, runFile: Buffer): string {
  return `${new Date(orderedAt).toISOString().replace(/[:.]/g, '-')}-${contentDigest(runFile).slice(0, 12)}`;
}

/** A run's id or folder without its digest. Runs that share it are ordered by when they were recorded. */
export function runTime(id: string): string {
  return id.slice(0, id.lastIndexOf('-'));
}
