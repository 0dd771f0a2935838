import { availableParallelism, constants } from 'node:os';
import { Option, type Command } from 'commander';
import { loadProject } from '../config/load.ts';
import { selectTargets } from '../config/targets.ts';
import type { Project } from '../model/project.ts';
import { isRunnable, type Target } from '../model/target.ts';
import { watchSources } from '../record/freshness.ts';
import { isThisPlatform } from '../record/platform.ts';
import { possiblyDisturbed, runSideBySide } from '../record/side-by-side.ts';
import { runTarget, type FinishedRun, type RunOptions } from '../record/target.ts';
import { hasChanged } from '../report/report.ts';
import { loadFormat } from '../suites/index.ts';
import { shownPath } from '../suites/reading/files.ts';
import { dim } from '../terminal/style.ts';
import { firstFew } from '../util/first-few.ts';
import { InputError, suggest, throwIfAny } from '../util/problem.ts';
import { reportError } from './errors.ts';
import { showProgress, withoutProgress } from '../terminal/progress.ts';
import { batchOption, ofRelease, printRecorded, releaseOption } from './recorded.ts';
import { wholeNumber } from './options.ts';

interface Options {
  changed?: boolean;
  batch?: string;
  release?: string;
  scenario?: string;
  jobs?: number;
}

function whyNotHere(target: Target): string | undefined {
  if (!isRunnable(target)) return 'it has nothing to run, and is fed by `verdicts ingest`';
  return isThisPlatform(target.platform) ? undefined : `it runs on ${target.platform}, not on this system`;
}

/** Naming a target that cannot run here is an error. */
function refuseUnrunnable(project: Project, references: string[]) {
  throwIfAny(
    references.flatMap((reference) => {
      const reasons = selectTargets(project, [reference]).map(whyNotHere);
      return reasons.includes(undefined) ? [] : { message: `"${reference}" cannot be run: ${reasons[0]}` };
    }),
  );
}

/** The targets that have something to run here. For each other one, it prints why not. */
async function dueTargets(project: Project, targets: Target[], changed?: boolean): Promise<Target[]> {
  const due: Target[] = [];
  for (const target of targets) {
    try {
      const isSame = changed && !whyNotHere(target) && !(await hasChanged(project, target));
      const skip = isSame ? 'nothing has changed since its last run' : whyNotHere(target);
      if (skip) console.log(dim(`${target.id}: not run: ${skip}`));
      else due.push(target);
    } catch (error) {
      reportError(error);
    }
  }
  return due;
}

async function attempt(project: Project, target: Target, options: Omit<RunOptions, 'progress'>) {
  if (options.interrupt.aborted) return undefined;
  const { step, end } = showProgress(target.id);
  return runTarget(project, target, { ...options, progress: step }).finally(end);
}

function printLogTail({ logTail, scratch }: FinishedRun) {
  // The `|` keeps a CI system from reading a line of the log as one of its commands.
  const lines = logTail?.split('\n').map((line) => `  | ${line}`);
  if (lines && logTail)
    console.error([`  The log ends as follows. All of it is in ${shownPath(scratch)}`, ...lines].join('\n'));
}

function record(project: Project, target: Target, finished: FinishedRun, notice?: string) {
  return withoutProgress(async () => {
    const { incomplete } = await printRecorded(project, target, finished.record(notice));
    if (incomplete) printLogTail(finished);
  });
}

/** Runs targets side by side, and then, one at a time, those that need the machine or may have been disturbed. */
async function runAll(project: Project, targets: Target[], interrupt: AbortSignal, options: Options) {
  const { jobs = availableParallelism() + 1 } = options;
  const batch = options.batch || undefined;
  const alone = new Map<Target, string | undefined>();
  for (const target of targets) {
    if (jobs === 1 || (await loadFormat(target.format)).needsMachine?.(target)) alone.set(target, undefined);
  }
  const together = targets.filter((target) => !alone.has(target));
  // Read before any starts, or what one target writes would count among the sources of another.
  const watches = new Map(together.map((target) => [target, watchSources(project, target, batch)]));
  await runSideBySide(together, jobs, async (target, overlapped) => {
    try {
      const finished = await attempt(project, target, { interrupt, batch, watch: watches.get(target) });
      if (!finished) return;
      const disturbed = overlapped()
        ? await possiblyDisturbed(project, target, await finished.judge(), finished.logTail)
        : [];
      if (disturbed.length === 0) return await record(project, target, finished);
      alone.set(
        target,
        `This is a second run, made alone. Beside other targets, these had not passed: ${firstFew(disturbed, 3)}.`,
      );
    } catch (error) {
      await withoutProgress(() => reportError(error));
    }
  });
  for (const [target, notice] of alone) {
    await attempt(project, target, { interrupt, batch })
      .then((finished) => finished && record(project, target, finished, notice))
      .catch(reportError);
  }
}

/** Those of the targets that can run the scenario. */
function havingScenario(project: Project, targets: Target[], scenario: string): Target[] {
  const able = targets.filter((target) => target.canRunOne && !whyNotHere(target));
  if (able.length === 0) {
    const hint = 'Use the suite’s own way to choose a test.';
    throw new InputError({ message: `the format ${targets[0]?.format} cannot run one scenario`, hint });
  }
  const idsOf = ({ id }: Target) => project.known.get(id)?.map((known) => known.id);
  const having = able.filter((target) => idsOf(target)?.includes(scenario) ?? true);
  if (having.length > 0) return having;
  const message = `"${scenario}" is no scenario of ${able.map(({ id }) => id).join(' or ')}`;
  throw new InputError({
    message,
    hint: suggest(
      scenario,
      able.flatMap((target) => idsOf(target) ?? []),
    ),
  });
}

async function runScenario(project: Project, targets: Target[], interrupt: AbortSignal, scenario: string) {
  const { scenarioText } = await import('../terminal/scenario.ts');
  for (const target of havingScenario(project, targets, scenario)) {
    const finished = await attempt(project, target, { interrupt, scenario });
    if (!finished) return;
    const judged = await finished.judge();
    const result = judged.scenarios.find(({ id }) => id === scenario);
    console.log(scenarioText(judged, scenario));
    if (result?.verdict !== 'passed') process.exitCode = 1;
    if (judged.incomplete && !result?.checks.length && !judged.run?.exchanges) printLogTail(finished);
  }
  console.log(dim('Nothing was recorded.'));
}

async function run(references: string[], options: Options) {
  if (options.scenario !== undefined && references.length === 0)
    throw new InputError({
      message: '--scenario needs a target',
      hint: 'For example: verdicts run server --scenario ping',
    });
  const project = await loadProject(process.cwd());
  const targets = ofRelease(selectTargets(project, references), options.release);
  refuseUnrunnable(project, references);

  const interruption = new AbortController();
  let received: NodeJS.Signals | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (received) process.exit(128 + constants.signals[signal]);
      received = signal;
      interruption.abort();
    });
  }
  const { signal } = interruption;
  if (options.scenario !== undefined) await runScenario(project, targets, signal, options.scenario);
  else await runAll(project, await dueTargets(project, targets, options.changed), signal, options);
  if (!received) return;
  console.error('Interrupted. A run that had not ended is not recorded.');
  process.exitCode = 128 + constants.signals[received];
}

export default function define(command: Command): void {
  command
    .argument('[target...]', 'the targets to run; all of them if none is named')
    .option('--changed', 'skip targets whose sources, settings and suite are as in their last run')
    .addOption(
      new Option(
        '--scenario <id>',
        'run only this scenario, print its exchanges, and record nothing',
      ).conflicts('changed'),
    )
    .option(
      '--jobs <count>',
      'how many targets may run side by side (default: one more than the cores)',
      wholeNumber,
    )
    .addOption(releaseOption())
    .addOption(batchOption())
    .addHelpText('after', '\nExample:\n  verdicts run server@2025-11-25 unit')
    .action(run);
}
