// What a run's folder is called, and what is in it. All of this is stored, so it cannot change.
import type { Facts } from '../model/facts.ts';
import type { Run } from '../model/run.ts';
import { sha256 } from '../util/names.ts';

export const runFile = 'run.json';
export const factsFile = 'facts.json';

/** JSON with one scenario a line, which is compact and still gives git a useful diff. */
export function encodeFacts({ scenarios, ...others }: Facts): string {
  const lines = scenarios.map((scenario) => JSON.stringify(scenario)).join(',\n');
  const rest = Object.entries(others).flatMap(([key, value]) =>
    value === undefined ? [] : `,\n"${key}":${JSON.stringify(value)}`,
  );
  return `{"scenarios":[\n${lines}\n]${rest.join('')}}\n`;
}

/** The scenarios' lines in what `encodeFacts` wrote, and that text with only some of them. */
export function splitFacts(text: string) {
  const [start, end] = [text.indexOf('\n') + 1, text.indexOf('\n]')];
  if (!text.startsWith('{"scenarios":[\n{') || end < start) return undefined;
  return {
    lines: text.slice(start, end).split(',\n'),
    withOnly: (lines: string[]) => text.slice(0, start) + lines.join() + text.slice(end),
  };
}

/** Whether a path stays inside its run's folder on every system. */
export function isEvidencePath(path: string): boolean {
  return path !== runFile && path.split('/').every((segment) => /^[^.\\:\0][^\\:\0]*$/.test(segment));
}

/** A digest of content that is the same whether git checked it out with LF or with CRLF. */
export function contentDigest(bytes: Buffer): string {
  if (!bytes.includes('\r\n')) return sha256(bytes);
  return sha256(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
}

export const runFolderName = /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z-[0-9a-f]{12}$/;

/** `<time>-<digest>`. Names sort by time. The digest is of `run.json`, which has the digests of the other files. */
export function runId({ startedAt, orderedAt = startedAt }: Run, runFile: Buffer): string {
  return `${new Date(orderedAt).toISOString().replace(/[:.]/g, '-')}-${contentDigest(runFile).slice(0, 12)}`;
}

/** A run's id or folder without its digest. Runs that share it are ordered by when they were recorded. */
export function runTime(id: string): string {
  return id.slice(0, id.lastIndexOf('-'));
}
