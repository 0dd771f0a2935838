import { addAbortListener } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { extname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Exit } from '../../../model/run.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { startProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { collecting } from '../../../util/problem.ts';
import { listen } from '../connection/listen.ts';
import type { Observations } from '../observations.ts';
import { programIn } from '../package.ts';
import type { Offer } from '../publish/interface.ts';
import { readEntries, type Entry } from '../result-files.ts';
import { resultName } from '../result-names.ts';
import { unsupported, type Build } from './bundle.ts';
import type { Confinement } from './confine.ts';
import type { Explained } from './evidence.ts';
import { ownEnvironment } from './install.ts';
import type { MockExchange } from './mock-traffic.ts';
import type { Launch } from './plan.ts';

export interface PreloadSettings extends Confinement {
  /** Where to send each `SuiteEvent`. */
  control: string;
  output: string;
}

/** The suite wants the client to be run and, once it has exited, tells what the mock servers received. */
export type ClientEvent =
  | { kind: 'client'; scenario: string; url: string; variables: Record<string, string> }
  | { kind: 'traffic'; scenario: string; connected: boolean; traffic: MockExchange[] };

export type SuiteEvent = { kind: 'begin'; folder: string } | ClientEvent;

/** The arguments that point the suite at the subject, and what it may connect to. */
export interface SuiteAccess extends Confinement {
  args: string[];
}

/** A server or a client, ready for the suite. */
export interface PreparedSubject {
  access: SuiteAccess;
  /** Stops the suite. */
  signal: AbortSignal;
  /** What a server offers, if a witness asked it. */
  offer?: Offer;
  /** Awaited before each scenario starts. */
  beforeScenario?(scenario: string): Promise<void>;
  onClient?(event: ClientEvent): Promise<void>;
  /** Once a process of the suite has ended: all that was seen, with the last attempt of each scenario. */
  observe(): Promise<Observations | undefined>;
  /** After `observe`: the checks of a scenario's last attempt, the suite's first and then Verdicts' own. */
  explain(scenario: string, entries: Entry[]): Explained[];
  /** Why the subject cannot be tested any further. */
  whyStopped(): AbsentSubject | undefined;
  stop(): Promise<void>;
}

/** A process of the suite, which waits before its first scenario until `run` is called. */
export interface StartedSuite {
  run(subject: PreparedSubject): Promise<SuiteOutput>;
  stop(): Promise<void>;
}

interface SuiteOutput {
  /** The checks of each scenario that wrote some. */
  results: Map<string, Entry[]>;
  /** Those that began, with a result or without. */
  begun: string[];
  exit: Exit;
  logTail: string;
  /** Set when a hook did not fire. No result is then given, since none can be trusted. */
  silentHook?: RecordedReason;
}

const preload = new URL(`preload${extname(import.meta.url)}`, import.meta.url).href;

async function readOutput(folders: Map<string, string>): Promise<Map<string, Entry[]>> {
  const results = new Map<string, Entry[]>();
  for (const [scenario, folder] of folders) {
    const file = join(folder, 'checks.json');
    // A file that was cut off when the suite was stopped is no result.
    if (existsSync(file)) await collecting([], () => results.set(scenario, readEntries(file)));
  }
  return results;
}

/** Starts one process of the suite, confined to loopback. */
export async function startSuite(
  context: RunContext,
  build: Build,
  launch: Launch,
  { args, ports, host }: SuiteAccess,
): Promise<StartedSuite> {
  const output = mkdtempSync(join(context.scratch, 'suite-'));
  const control = await listen();
  const settings: PreloadSettings = {
    control: control.url.href,
    output,
    ports: ports?.concat(Number(control.url.port)),
    host,
  };
  const { NODE_OPTIONS, NODE_USE_ENV_PROXY, ...env } = ownEnvironment();
  const suite = startProcess({
    command: process.execPath,
    args: ['--import', preload, programIn(build.folder), ...args, ...launch.args, '-o', output],
    shell: false,
    cwd: output,
    env: { ...env, VERDICTS_PRELOAD: JSON.stringify(settings) },
    log: join(context.scratch, 'suite.log'),
    signal: context.signal,
  });
  const exited = suite.exited.finally(control.close);

  async function run(subject: PreparedSubject): Promise<SuiteOutput> {
    const folders = new Map<string, string>();
    const clients = new Set<string>();

    /** For `begin`, the reply says whether the scenario may run. */
    async function replyTo(event: SuiteEvent): Promise<boolean> {
      if (event.kind === 'client') clients.add(event.scenario);
      if (event.kind !== 'begin') return Boolean(await subject.onClient?.(event));
      const { scenario } = resultName(event.folder);
      if (!launch.scenarios.includes(scenario)) return false;
      await subject.beforeScenario?.(scenario);
      if (subject.signal.aborted) return false;
      folders.set(scenario, event.folder);
      return true;
    }
    control.serve(async (_request, body, response) =>
      response.end(JSON.stringify(await replyTo(JSON.parse(body.toString()) as SuiteEvent))),
    );
    const abort = addAbortListener(subject.signal, suite.stop);
    const ended = { exit: await exited, logTail: suite.tail() };
    abort[Symbol.dispose]();

    const written = globSync('**/checks.json', { cwd: output }).map((path) => resultName(path).scenario);
    const missed = (what: string) => ({
      ...ended,
      results: new Map(),
      begun: [],
      silentHook: unsupported(what),
    });
    if (written.some((id) => !folders.has(id))) return missed('started a scenario unnoticed');
    if (subject.onClient && written.some((id) => !clients.has(id)))
      return missed('did not let Verdicts run the client');
    return { ...ended, results: await readOutput(folders), begun: [...folders.keys()] };
  }
  return { run, stop: suite.stop };
}
