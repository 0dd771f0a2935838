import { basename, join } from 'node:path';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import type { Readable } from 'node:stream';
import type { Reading } from '../../model/run.ts';
import { InputError } from '../../util/problem.ts';
import { loadFormat } from '../index.ts';
import { findFiles } from '../reading/files.ts';
import { NotAReport } from '../reading/reports.ts';
import { describeExit } from '../../model/exit.ts';
import { startProcess } from '../../process/process.ts';
import type { Execution, RunContext, Runner } from '../../process/runner.ts';
import { workingFolder } from '../../process/subject.ts';
import { withSubject, type SubjectState } from './with-subject.ts';

const maxStdoutBytes = 100 * 2 ** 20;

// What `npm test` and its like print before the script's own output.
const banner = /^(?:\r?\n|> .*\r?\n)+/;

/** Saves standard output, which may be the report. The result tells why it was not saved, if it was not. */
function saveOutput(stdout: Readable, path: string): () => string | undefined {
  let size = 0;
  let failure: string | undefined;
  stdout.on('data', (chunk: Buffer) => {
    if (failure) return;
    const kept = size > 0 ? chunk : chunk.subarray(banner.exec(chunk.toString('latin1'))?.[0].length);
    size += kept.length;
    if (size > maxStdoutBytes) failure = `it is over the limit of ${maxStdoutBytes / 2 ** 20} MB`;
    try {
      if (failure) rmSync(path, { force: true });
      else if (size > 0) appendFileSync(path, kept);
    } catch (error) {
      failure = `it could not be saved (${(error as NodeJS.ErrnoException).code})`;
    }
  });
  return () => failure;
}

/** The command's report, or the end of a sentence on why there is none. */
async function readOutput(
  { project, target }: RunContext,
  out: string,
  stdout: { path: string; failure?: string },
): Promise<Reading | string> {
  const format = await loadFormat(target.format);
  const written = existsSync(out) ? findFiles([out], () => true) : [];
  const printed = !stdout.failure && existsSync(stdout.path);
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
  if (stdout.failure) return `its standard output cannot be read: ${stdout.failure}`;
  return 'wrote no report into $VERDICTS_OUT or to standard output';
}

async function execute(context: RunContext, { env }: SubjectState): Promise<Execution> {
  const { target, scratch, signal } = context;
  const { command = '' } = target;
  context.progress('running the command');
  const running = startProcess({
    command,
    cwd: workingFolder(context),
    env,
    signal,
    log: join(scratch, 'command.log'),
  });
  const path = join(scratch, 'command.stdout');
  const failure = saveOutput(running.stdout, path);
  const exit = await running.exited;

  const reading = await readOutput(context, join(scratch, 'out'), { path, failure: failure() });
  if (typeof reading === 'string') {
    const detail = `The command ${describeExit(exit)}, and ${reading}.`;
    const blocked = { code: exit.timedOut ? 'timed-out' : 'no-result', detail } as const;
    return { facts: { scenarios: [] }, provenance: { command, exit, blocked }, logTail: running.tail() };
  }
  // The report's own time, commit and platform are ignored, since Verdicts has just observed them.
  const { notices, omissions, runner, subject, suite } = reading.provenance ?? {};
  return {
    facts: reading.facts,
    provenance: {
      command,
      exit,
      notices,
      omissions,
      runner,
      subject,
      suite: target.suite ? undefined : suite,
    },
    logTail: running.tail(),
  };
}

/** Runs a target's `command`, and reads the report that it writes. */
export const runCommand: Runner = (context) => withSubject(context, (subject) => execute(context, subject));
