import { join } from 'node:path';
import semver from 'semver';
import { gapCheck, retryOf, testCheck } from '../reading/collector.ts';
import { clip } from '../reading/files.ts';
import type { CheckFact, ScenarioFact } from '../../model/facts.ts';
import { fits } from '../../util/pattern.ts';
import { oneLine } from '../../util/printable.ts';
import type { Exit } from '../../model/run.ts';
import type { CheckSettings, CommandCheck } from '../exit-code.ts';
import type { RecordedReason } from '../../model/verdict.ts';
import { describeExit } from '../../model/exit.ts';
import { startProcess } from '../../process/process.ts';
import type { Execution, RunContext, Runner } from '../../process/runner.ts';
import { isNotFound } from '../../process/shell.ts';
import { workingFolder } from '../../process/subject.ts';
import { withSubject, type SubjectState } from './with-subject.ts';

interface Outcome {
  exit: Exit;
  isSuccess: boolean;
  /** The start and the end of what it printed. */
  head: string;
  tail: string;
}

type Shell = (command: string) => Promise<Outcome>;

const messageLines = 5;

function shellOf(context: RunContext, env: SubjectState['env']): Shell {
  const { scratch, signal, target } = context;
  const options = { cwd: workingFolder(context), env, signal, timeout: target.timeouts.scenario };
  return async (command) => {
    const running = startProcess({ ...options, command, log: join(scratch, 'checks.log') });
    let head = '';
    running.stdout.on('data', (chunk: Buffer) => void (head.length < 1000 && (head += chunk.toString())));
    const exit = await running.exited;
    return { exit, isSuccess: exit.code === 0 && !exit.timedOut, head, tail: running.tail() };
  };
}

/** The peer's version, and why the check cannot run here, if it cannot. */
async function probe({ peer, precondition }: CommandCheck, ask: Shell, shell: Shell) {
  const answer = peer?.version ? await ask(peer.version) : undefined;
  const version = answer?.isSuccess
    ? /\d+(?:\.\d+)+|\b\d+\b(?![^]*\d\.\d)/.exec(answer.head || answer.tail)?.[0]
    : undefined;
  const lacking = (lack: string) => ({ version, lack });
  if (peer && answer && !answer.isSuccess) {
    return lacking(`${peer.name} is not available: \`${peer.version}\` ${describeExit(answer.exit)}.`);
  }
  if (peer?.minVersion) {
    const [found, needed] = [version, peer.minVersion].map((text) => semver.coerce(text, { loose: true }));
    const has = found ? `this is ${version}` : `\`${peer.version}\` printed no version`;
    if (!found || !needed || semver.lt(found, needed))
      return lacking(`It needs ${peer.name} ${peer.minVersion} or later, and ${has}.`);
  }
  const met = precondition ? await shell(precondition) : undefined;
  if (met && !met.isSuccess)
    return lacking(`Its precondition \`${precondition}\` ${describeExit(met.exit)}.`);
  return { version, lack: undefined };
}

function checkOf({ exit, isSuccess, tail }: Outcome): CheckFact {
  const raw = exit.timedOut ? 'timed out' : (exit.signal ?? `exit ${exit.code}`);
  if (isSuccess) return testCheck('success', raw);
  const message = clip(
    [`The command ${describeExit(exit)}.`, ...tail.split('\n').slice(-messageLines)].join('\n'),
  );
  const isAbsent = isNotFound(exit, tail);
  if (!exit.timedOut && !isAbsent) return testCheck('failure', raw, message);
  const code = isAbsent ? 'needs-infrastructure' : 'timed-out';
  return { ...testCheck('untested', raw, message), code, observed: true };
}

async function execute(
  context: RunContext<CheckSettings>,
  { env, whyGone, whyCrashed }: SubjectState,
): Promise<Execution> {
  const { checks: all = [], scenarios: patterns = ['*'], retries } = context.target;
  const checks = all.filter(
    ({ id }) => id === (context.scenario ?? id) && patterns.some((pattern) => fits(pattern, id)),
  );
  const shell = shellOf(context, env);
  const answers = new Map<string, Promise<Outcome>>();
  const ask: Shell = (command) => {
    const answer = answers.get(command) ?? shell(command);
    answers.set(command, answer);
    return answer;
  };
  const timeUp: RecordedReason = {
    code: 'timed-out',
    detail: 'The run reached its time limit before this check.',
  };
  // Against a subject that is gone, a check that expects a refusal would pass.
  const whyStop = () => (context.signal.aborted ? timeUp : whyGone());

  async function attempt(check: CommandCheck): Promise<ScenarioFact> {
    const { id, title, group, command } = check;
    const { version, lack } = await probe(check, ask, shell);
    const scenario = { id, title, group, peer: check.peer && { name: check.peer.name, version } };
    const block = whyStop() ?? (lack && ({ code: 'needs-infrastructure', detail: lack } as const));
    if (block) return { ...scenario, checks: [{ ...gapCheck(block), description: command }] };
    const failures: (string | undefined)[] = [];
    let result = checkOf(await shell(command));
    while (result.outcome === 'failure' && failures.length < retries && !whyStop()) {
      failures.push(result.message);
      result = checkOf(await shell(command));
    }
    // A command that expects a refusal also exits 0 if the subject has just crashed.
    const crashed = result.outcome === 'success' && (await whyCrashed());
    if (crashed) result = { ...testCheck('untested', result.raw, crashed.detail), code: crashed.code };
    return { ...scenario, checks: [{ ...result, description: command }], retry: retryOf(failures) };
  }

  const scenarios: ScenarioFact[] = [];
  for (const check of checks) {
    const blocked = whyStop();
    if (blocked) return { facts: { scenarios }, provenance: { blocked } };
    context.progress(`${scenarios.length + 1}/${checks.length} ${oneLine(check.id)}`);
    scenarios.push(await attempt(check));
  }
  return { facts: { scenarios } };
}

/** Runs the named commands of an `exit-code` target, one after another. */
export const runChecks: Runner<CheckSettings> = (context) =>
  withSubject(context, (subject) => execute(context, subject));
