import { constants } from 'node:os';
import type { Command } from 'commander';
import { shownPath } from '../suites/reading/files.ts';
import { throwIfAny } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { isRunnable, type Target } from '../model/target.ts';
import { loadProject } from '../config/load.ts';
import { hasChanged } from '../report/report.ts';
import { selectTargets } from '../config/select.ts';
import { isThisPlatform } from '../record/platform.ts';
import { dim } from '../terminal/style.ts';
import { reportError } from './errors.ts';
import { showProgress } from './progress.ts';
import { batchOption, ofRelease, printRecorded, releaseOption } from './recorded.ts';

interface Options {
  changed?: boolean;
  batch?: string;
  release?: string;
}

function whyNotHere(target: Target): string | undefined {
  if (!isRunnable(target)) return 'it has nothing to run, and is fed by `verdicts ingest`';
  return isThisPlatform(target.platform) ? undefined : `it runs on ${target.platform}, not on this system`;
}

/** A target that was asked for by name must not be passed over in silence. */
function refuseIdleNames(project: Project, references: string[]) {
  throwIfAny(
    references.flatMap((reference) => {
      const reasons = selectTargets(project, [reference]).map(whyNotHere);
      return reasons.includes(undefined) ? [] : { message: `"${reference}" cannot be run: ${reasons[0]}` };
    }),
  );
}

async function runOne(project: Project, target: Target, interrupt: AbortSignal, { changed, batch }: Options) {
  const isSame = changed && !whyNotHere(target) && !(await hasChanged(project, target));
  const skip = isSame ? 'nothing has changed since its last run' : whyNotHere(target);
  if (skip) return console.log(dim(`${target.id}: not run: ${skip}`));

  const { runTarget } = await import('../record/target.ts');
  const { step, end } = showProgress(target.id);
  const finished = await runTarget(project, target, {
    interrupt,
    batch: batch || undefined,
    progress: step,
  }).finally(end);
  if (!finished) return;
  const { incomplete } = await printRecorded(project, target, finished.stored);
  if (!incomplete || !finished.logTail) return;
  // The bar keeps a line of the log from being taken for a command to the CI system.
  const lines = finished.logTail.split('\n').map((line) => `  | ${line}`);
  console.error(
    [`  The log ends as follows. All of it is in ${shownPath(finished.scratch)}`, ...lines].join('\n'),
  );
}

async function run(references: string[], options: Options) {
  const project = await loadProject(process.cwd());
  const targets = ofRelease(selectTargets(project, references), options.release);
  refuseIdleNames(project, references);

  const interruption = new AbortController();
  let received: NodeJS.Signals | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (received) process.exit(128 + constants.signals[signal]);
      received = signal;
      interruption.abort();
    });
  }
  for (const target of targets) {
    await runOne(project, target, interruption.signal, options).catch(reportError);
    if (!received) continue;
    console.error('Interrupted. A run that had not ended is not recorded.');
    process.exitCode = 128 + constants.signals[received];
    return;
  }
}

export default function define(command: Command): void {
  command
    .argument('[target...]', 'the targets to run; all of them if none is named')
    .option('--changed', 'skip targets whose sources, settings and suite are as in their last run')
    .addOption(releaseOption())
    .addOption(batchOption())
    .addHelpText('after', '\nExample:\n  verdicts run server@2025-11-25 unit')
    .action(run);
}
