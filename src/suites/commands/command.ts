import { join } from 'node:path';
import { readOutput, saveOutput } from './command-output.ts';
import { describeExit } from '../../model/exit.ts';
import { startProcess } from '../../process/process.ts';
import type { Execution, RunContext, Runner } from '../../process/runner.ts';
import { workingFolder } from '../../process/subject.ts';
import { withSubject, type Stage } from './with-subject.ts';

async function execute(context: RunContext, { env }: Stage): Promise<Execution> {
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
  const trouble = saveOutput(running.stdout, path);
  const exit = await running.exited;

  const reading = await readOutput(context, join(scratch, 'out'), { path, trouble: trouble() });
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
export const runCommand: Runner = (context) => withSubject(context, (stage) => execute(context, stage));
