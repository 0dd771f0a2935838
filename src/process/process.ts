import { addAbortListener, setMaxListeners } from 'node:events';
import { statSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { InputError } from '../util/problem.ts';
import type { Exit } from '../model/run.ts';
import { openLog } from './log.ts';
import { inBash, type Invocation } from './shell.ts';

export interface ProcessOptions {
  /** A script for bash or, with `shell: false`, the path of a program. */
  command: string;
  /** Added to the command, each as one literal argument. */
  args?: string[];
  shell?: boolean;
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  /** The file that its output is added to. */
  log?: string;
  /** Leaves `stdin` open, and keeps `stdout` out of the log: the caller must read it. */
  pipes?: boolean;
  /** Stops it. The exit is `timedOut` if the signal's reason is a time-out. */
  signal?: AbortSignal;
  /** Stops it after this many milliseconds, as `timedOut`. */
  timeout?: number;
}

export interface RunningProcess {
  /** Resolves once the command and every process that it started have ended. Never rejects. */
  exited: Promise<Exit>;
  /** Ends the whole process group: SIGTERM first, then SIGKILL. */
  stop(): Promise<void>;
  /** The last lines of its output, not yet redacted. */
  tail(): string;
  stdin: Writable;
  stdout: Readable;
}

const grace = 2000;
export const longestTimer = 2 ** 31 - 1;

// Starts a watcher in the command's process group, and then the command. The watcher reads a pipe from
// Verdicts on descriptor 3. The pipe closes when Verdicts ends, even by SIGKILL, and the watcher kills the group.
const watcher = `( (trap '' TERM; read -r _ <&3; kill -s KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-`;

function invocation({ command, args = [], shell = true }: ProcessOptions): Invocation {
  const program = shell ? inBash(command, args) : { file: command, args };
  // Windows has no process groups.
  if (process.platform === 'win32') return program;
  return { file: '/bin/sh', args: ['-c', watcher, 'sh', program.file, ...program.args] };
}

/** Starts a command in a process group of its own, which cannot outlive the command or Verdicts. */
export function startProcess(options: ProcessOptions): RunningProcess {
  const { cwd, env, pipes, signal, timeout } = options;
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError({ file: cwd, message: 'no such folder', hint: 'Check the target’s `cwd`.' });
  }
  const program = invocation(options);
  const log = openLog(options.log);
  const subprocess = execa(program.file, program.args, {
    cwd,
    env: { ...env, ...program.env },
    extendEnv: false,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    buffer: false,
    reject: false,
    killDescendants: true,
    // On other systems, the watcher ends the command when Verdicts ends.
    cleanup: process.platform === 'win32',
    forceKillAfterDelay: false,
  });
  const { stdin, stdout, stderr, nodeChildProcess: child } = subprocess;
  stdin.on('error', () => undefined);
  stderr.on('data', log.write);
  if (!pipes) {
    stdin.end();
    stdout.on('data', log.write);
  }

  const ended = new Promise<Exit>((resolve) => {
    child.once('exit', (code, signal) => resolve(signal ? { signal } : { code: code ?? undefined }));
    void subprocess.then(({ shortMessage, exitCode, signal }) => {
      if (exitCode !== undefined || signal) return;
      log.write(Buffer.from(`${shortMessage}\n`));
      resolve({});
    });
  });
  const drained = Promise.all(
    [stdout, stderr].map((pipe) => new Promise((done) => pipe.once('close', done))),
  );
  const graceFor = (event: Promise<unknown>) =>
    Promise.race([event, delay(grace, undefined, { ref: false })]);

  const stopping = Promise.withResolvers<{ timedOut?: true }>();
  const timer =
    timeout === undefined
      ? undefined
      : setTimeout(() => stopping.resolve({ timedOut: true }), Math.min(timeout, longestTimer));
  const listener =
    signal && addAbortListener(signal, () => stopping.resolve(isTimeout(signal) ? { timedOut: true } : {}));

  async function supervise(): Promise<Exit> {
    const cause = await Promise.race([stopping.promise, ended.then(() => ({}))]);
    clearTimeout(timer);
    listener?.[Symbol.dispose]();
    subprocess.kill('SIGTERM');
    // The pipes close when the last process that holds them has gone.
    await graceFor(Promise.all([ended, drained]));
    subprocess.kill('SIGKILL');
    const exit = await ended;
    await graceFor(drained);
    for (const pipe of child.stdio) pipe?.destroy();
    log.close();
    return { ...exit, ...cause };
  }

  const exited = supervise();
  async function stop() {
    stopping.resolve({});
    await exited;
  }
  return { exited, stop, tail: log.tail, stdin, stdout };
}

/** A signal that aborts with `outer`, or as a time-out after a limit. */
export function limited(outer: AbortSignal, milliseconds: number): AbortSignal {
  // Not AbortSignal.any: while it has no listener, it misses a source that has been collected as garbage.
  const limit = new AbortController();
  const reason = new DOMException('The time limit has passed.', 'TimeoutError');
  setTimeout(() => limit.abort(reason), Math.min(milliseconds, longestTimer)).unref();
  if (outer.aborted) limit.abort(outer.reason);
  setMaxListeners(0, outer, limit.signal);
  addAbortListener(outer, () => limit.abort(outer.reason));
  return limit.signal;
}

/** Whether a run's signal aborted because its time was up, and not because of Ctrl-C. */
export function isTimeout(signal: AbortSignal): boolean {
  return signal.reason instanceof DOMException && signal.reason.name === 'TimeoutError';
}
