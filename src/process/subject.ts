import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import ms from 'ms';
import { InputError } from '../util/problem.ts';
import type { Exit } from '../model/run.ts';
import type { RecordedReason } from '../model/verdict.ts';
import { describeExit } from '../model/exit.ts';
import { limited, startProcess, type ProcessOptions, type RunningProcess } from './process.ts';
import type { RunContext } from './runner.ts';

interface Subject {
  /** It may hold credentials and a query, which are marked secret. */
  url: string;
  port: number;
  /** Absent when Verdicts attached to a subject that was running. */
  process?: RunningProcess;
  /** Whether it still accepts connections. */
  isUp(): Promise<boolean>;
  stop(): Promise<void>;
}

/** A subject that never became ready. Nothing of it is left running. */
export interface AbsentSubject {
  blocked: RecordedReason;
  exit?: Exit;
  logTail?: string;
}

/** The folder that the target's commands run in. */
export function workingFolder({ project, target }: RunContext): string {
  return resolve(project.root, target.cwd ?? '.');
}

/** How to start one of the target's commands with its `args`, `cwd` and `env`, and these variables. */
export function subjectOptions(
  context: RunContext,
  command: string,
  variables: Record<string, string> = {},
): ProcessOptions {
  return {
    command,
    args: context.target.args?.map((arg) => context.interpolate(arg, variables)),
    cwd: workingFolder(context),
    env: context.environment(variables),
    log: join(context.scratch, 'subject.log'),
    signal: context.signal,
  };
}

// A port stays free until its subject listens, so remember it, or another target could be given the same one.
const givenPorts = new Set<number>();

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  if (givenPorts.has(port)) return freePort();
  givenPorts.add(port);
  return port;
}

/** Whether a connection is accepted and stays open. Docker's proxy accepts before the subject listens, then closes. */
function accepts(host: string, port: number, signal: AbortSignal): Promise<boolean> {
  const socket = connect({ host, port, signal }).resume();
  return new Promise<boolean>((answer) => {
    socket.on('connect', () => setTimeout(answer, 15, true));
    socket.on('error', () => answer(false)).on('end', () => answer(false));
  }).finally(() => socket.destroy());
}

async function locate(context: RunContext, template: string) {
  const { start, env } = context.target;
  const variables: Record<string, string> = {};
  if (start) variables.PORT = env?.PORT ? context.interpolate(env.PORT) : String(await freePort());
  const url = context.interpolate(template, variables);
  const parsed = URL.parse(url);
  const port = Number(
    parsed?.port || { 'http:': 80, 'https:': 443, 'ws:': 80, 'wss:': 443 }[parsed?.protocol ?? ''],
  );
  if (!parsed?.hostname || !port) {
    throw new InputError({
      message: `the \`url\` of "${context.target.id}" is not an address with a host and a port`,
      hint: 'Write it like http://127.0.0.1:${PORT}/path, and check the variables in it.',
    });
  }
  return { url, port, host: parsed.hostname.replace(/^\[|\]$/g, ''), shown: `${parsed.hostname}:${port}` };
}

/** Starts the target's subject, or attaches to its `url`, and waits until it accepts connections. */
export async function startSubject(
  context: RunContext,
  defaultUrl = 'http://127.0.0.1:${PORT}',
): Promise<Subject | AbsentSubject> {
  const { start, timeouts } = context.target;
  const { url, host, port, shown } = await locate(context, context.target.url ?? defaultUrl);
  const absent = (detail: string): AbsentSubject => ({ blocked: { code: 'subject-unreachable', detail } });
  const limit = limited(context.signal, timeouts.start);
  // A subject that listens on "localhost" gets either address, depending on its language and its system.
  const hosts = start && ['localhost', '127.0.0.1'].includes(host) ? [host, '::1'] : [host];
  async function listeningAt(): Promise<string | undefined> {
    for (const each of hosts) if (await accepts(each, port, limit)) return each;
    return undefined;
  }

  if (start && (await listeningAt())) {
    return absent(
      `Port ${port} was already in use, so the subject was not started: another program would have been tested.`,
    );
  }
  context.progress(start ? 'starting the subject' : `connecting to ${shown}`);
  const process = start ? startProcess(subjectOptions(context, start, { PORT: String(port) })) : undefined;
  const stop = async () => process?.stop();
  let exit: Exit | undefined;
  void process?.exited.then((ended) => (exit = ended));

  while (!exit && !limit.aborted) {
    const found = await listeningAt();
    if (found && !exit) {
      const isUp = () => accepts(found, port, limited(context.signal, timeouts.answer));
      return {
        url: found === host ? url : url.replace(shown, `[${found}]:${port}`),
        port,
        process,
        stop,
        isUp,
      };
    }
    await delay(20);
  }
  const detail = exit
    ? `The subject ${describeExit(exit)} before it accepted a connection.`
    : `Nothing accepted a connection at ${shown} within ${ms(timeouts.start)}.`;
  const failure = { ...absent(detail), exit };
  await stop();
  return { ...failure, logTail: process?.tail() };
}
