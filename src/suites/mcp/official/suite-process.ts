import { existsSync, mkdtempSync } from 'node:fs';
import { extname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Exit, Provenance } from '../../../model/run.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { startProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { collecting } from '../../../util/problem.ts';
import type { Answers } from '../connection/interface.ts';
import { listen } from '../connection/listen.ts';
import type { Observations } from '../observations.ts';
import { programIn } from '../package.ts';
import { readEntries, resultName, type Entry } from '../result-files.ts';
import { unsupported, type Build } from './bundle.ts';
import type { Confinement } from './confine.ts';
import type { Explained } from './evidence.ts';
import { ownEnvironment } from './install.ts';
import type { MockExchange } from './mock-traffic.ts';
import type { Launch } from './plan.ts';

export interface PreloadSettings extends Confinement {
  /** Where to send each `Question`. */
  control: string;
  output: string;
}

export type ClientQuestion =
  | { kind: 'client'; scenario: string; url: string; variables: Record<string, string> }
  | { kind: 'visit'; scenario: string; connected: boolean; traffic: MockExchange[] };

export type Question = { kind: 'begin'; folder: string } | ClientQuestion;

/** How the suite is to reach the subject, and what Verdicts does as it goes. */
export interface SuiteOptions extends Confinement {
  args: string[];
  /** Ends the suite. */
  signal: AbortSignal;
  /** Called before each scenario, which starts when it resolves. */
  begin?(scenario: string): Promise<void>;
  onClient?(question: ClientQuestion): Promise<void>;
}

export interface SuiteOutput {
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

/** Runs one process of the suite, confined to loopback. */
export async function runSuite(
  context: RunContext,
  build: Build,
  launch: Launch,
  suiteOptions: SuiteOptions,
): Promise<SuiteOutput> {
  const output = mkdtempSync(join(context.scratch, 'suite-'));
  const folders = new Map<string, string>();
  const clients = new Set<string>();

  async function answer(question: Question): Promise<boolean> {
    if (question.kind === 'client') clients.add(question.scenario);
    if (question.kind !== 'begin') return Boolean(await suiteOptions.onClient?.(question));
    const { scenario } = resultName(question.folder);
    if (!launch.scenarios.includes(scenario)) return false;
    await suiteOptions.begin?.(scenario);
    if (suiteOptions.signal.aborted) return false;
    folders.set(scenario, question.folder);
    return true;
  }
  const control = await listen(async (_request, body, response) =>
    response.end(JSON.stringify(await answer(JSON.parse(body.toString()) as Question))),
  );

  const ports = suiteOptions.ports?.concat(Number(control.url.port));
  const settings: PreloadSettings = { control: control.url.href, output, ports, host: suiteOptions.host };
  const { NODE_OPTIONS, NODE_USE_ENV_PROXY, ...env } = ownEnvironment();
  const suite = startProcess({
    command: process.execPath,
    args: ['--import', preload, programIn(build.folder), ...suiteOptions.args, ...launch.args, '-o', output],
    shell: false,
    cwd: output,
    env: { ...env, VERDICTS_PRELOAD: JSON.stringify(settings) },
    log: join(context.scratch, 'suite.log'),
    signal: suiteOptions.signal,
  });
  const exit = await suite.exited;
  control.close();
  const results = await readOutput(folders);
  const written = globSync('**/checks.json', { cwd: output }).map((path) => resultName(path).scenario);
  const silence =
    (written.some((id) => !folders.has(id)) && 'started a scenario unnoticed') ||
    (suiteOptions.onClient &&
      written.some((id) => !clients.has(id)) &&
      'did not let Verdicts run the client');
  const ended = { exit, logTail: suite.tail() };
  if (silence) return { ...ended, results: new Map(), begun: [], silentHook: unsupported(silence) };
  return { ...ended, results, begun: [...folders.keys()] };
}

/** A server or a client, ready for the suite. */
export interface PreparedSubject {
  suiteOptions: SuiteOptions;
  /** As it names itself. */
  subject?: Provenance['subject'];
  /** What a server listed, if a witness asked it. */
  answers?: Answers;
  /** Once a process of the suite has ended: all that was seen, with the last attempt of each scenario. */
  observe(): Promise<Observations | undefined>;
  /** After `observe`: the checks of a scenario's latest attempt, the suite's and then those of Verdicts. */
  explain(scenario: string, entries: Entry[]): Explained[];
  /** Why the subject cannot be tested any further. */
  trouble(): AbsentSubject | undefined;
  stop(): Promise<void>;
}
