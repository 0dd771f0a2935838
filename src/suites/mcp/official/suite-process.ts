import { existsSync, mkdtempSync } from 'node:fs';
import { extname, join } from 'node:path';
import { readEntries, type Entry } from '../checks-file.ts';
import { resultName } from '../result-name.ts';
import { programIn } from '../suite.ts';
import { collecting } from '../../../util/problem.ts';
import type { Exit } from '../../../model/run.ts';
import { startProcess } from '../../../process/process.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { Confinement } from './confine.ts';
import { ownEnvironment, type Build } from './install.ts';
import { listen } from '../connection/listen.ts';
import type { Launch } from './plan.ts';

export interface PreloadSettings extends Confinement {
  /** Where to send each `Question`. */
  control: string;
  output: string;
}

export type ClientQuestion =
  | { kind: 'client'; scenario: string; url: string; variables: Record<string, string> }
  | { kind: 'visit'; scenario: string; connected: boolean };

export type Question = { kind: 'begin'; folder: string } | ClientQuestion;

/** How the suite is to reach the subject, and what Verdicts does as it goes. */
export interface Hookup extends Confinement {
  args: string[];
  /** Ends the suite. */
  signal: AbortSignal;
  /** The scenario waits for this. */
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
  hookup: Hookup,
): Promise<SuiteOutput> {
  const output = mkdtempSync(join(context.scratch, 'suite-'));
  const folders = new Map<string, string>();

  async function answer(question: Question): Promise<boolean> {
    if (question.kind !== 'begin') return Boolean(await hookup.onClient?.(question));
    const { scenario } = resultName(question.folder);
    if (!launch.scenarios.includes(scenario)) return false;
    await hookup.begin?.(scenario);
    if (hookup.signal.aborted) return false;
    folders.set(scenario, question.folder);
    return true;
  }
  const control = await listen(async (_request, body, response) =>
    response.end(JSON.stringify(await answer(JSON.parse(body.toString()) as Question))),
  );

  const ports = hookup.ports?.concat(Number(control.url.port));
  const settings: PreloadSettings = { control: control.url.href, output, ports, host: hookup.host };
  const { NODE_OPTIONS, NODE_USE_ENV_PROXY, ...env } = ownEnvironment();
  const suite = startProcess({
    command: process.execPath,
    args: ['--import', preload, programIn(build.folder), ...hookup.args, ...launch.args, '-o', output],
    shell: false,
    cwd: output,
    env: { ...env, VERDICTS_PRELOAD: JSON.stringify(settings) },
    log: join(context.scratch, 'suite.log'),
    signal: hookup.signal,
  });
  const exit = await suite.exited;
  control.close();
  return { results: await readOutput(folders), begun: [...folders.keys()], exit, logTail: suite.tail() };
}
