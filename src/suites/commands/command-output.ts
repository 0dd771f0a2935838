import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { findFiles } from '../reading/files.ts';
import type { Reading } from '../../model/run.ts';
import { loadFormat } from '../index.ts';
import { NotAReport } from '../reading/reports.ts';
import { InputError } from '../../util/problem.ts';
import type { RunContext } from '../../process/runner.ts';

const maxStdoutBytes = 100 * 2 ** 20;

// What `npm test` and its like print before the script's own output.
const banner = /^(?:\r?\n|> .*\r?\n)+/;

/** Saves standard output, which may be the report. The result tells why it was not saved, if it was not. */
export function saveOutput(stdout: Readable, path: string): () => string | undefined {
  let size = 0;
  let trouble: string | undefined;
  stdout.on('data', (chunk: Buffer) => {
    if (trouble) return;
    const kept = size > 0 ? chunk : chunk.subarray(banner.exec(chunk.toString('latin1'))?.[0].length);
    size += kept.length;
    if (size > maxStdoutBytes) trouble = `it is over the limit of ${maxStdoutBytes / 2 ** 20} MB`;
    try {
      if (trouble) rmSync(path, { force: true });
      else if (size > 0) appendFileSync(path, kept);
    } catch (error) {
      trouble = `it could not be saved (${(error as NodeJS.ErrnoException).code})`;
    }
  });
  return () => trouble;
}

/** The command's report, or the end of a sentence on why there is none. */
export async function readOutput(
  { project, target }: RunContext,
  out: string,
  stdout: { path: string; trouble?: string },
): Promise<Reading | string> {
  const format = await loadFormat(target.format);
  const written = existsSync(out) ? findFiles([out], () => true) : [];
  const printed = !stdout.trouble && existsSync(stdout.path);
  // Tried in turn: the folder, standard output, then every file in the folder whatever its name.
  const ways = [written.length > 0 ? [out] : [], printed ? [stdout.path] : [], written];
  const errors: InputError[] = [];
  for (const paths of ways.filter((way) => way.length > 0)) {
    try {
      return await format.read(paths, target, project.root);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const isStdout = paths[0] === stdout.path;
      if (!isStdout || !target.command?.includes('VERDICTS_OUT')) errors.push(error);
      if (paths[0] === out && !(error instanceof NotAReport)) break;
    }
  }
  const problem = errors.at(-1)?.problems[0];
  if (problem) {
    const name = problem.file?.endsWith(basename(stdout.path))
      ? 'standard output'
      : basename(problem.file ?? '');
    return `its report cannot be read: ${name}${problem.line ? `, line ${problem.line}` : ''}: ${problem.message.replace(/\.$/, '')}`;
  }
  if (stdout.trouble) return `its standard output cannot be read: ${stdout.trouble}`;
  return 'wrote no report into $VERDICTS_OUT or to standard output';
}
