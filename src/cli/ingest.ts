import { InvalidArgumentError, type Command } from 'commander';
import { z } from 'zod';
import { selectTargets } from '../config/targets.ts';
import { expandPaths, findFiles, shownPath } from '../suites/reading/files.ts';
import { InputError } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { clockSkew } from '../model/run.ts';
import { readRun } from '../store/read.ts';
import type { Target } from '../model/target.ts';
import { loadProject } from '../config/load.ts';
import { ingest, type IngestFlags } from '../record/ingest.ts';
import { platformsDiffer } from '../record/platform.ts';
import { rememberReports } from '../sources/outputs.ts';
import { webAddress } from './options.ts';
import { batchOption, ofRelease, printRecorded, releaseOption } from './recorded.ts';

const zonedTime = z.union([
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

function parseTime(value: string): string {
  const now = Date.now();
  if (value === 'now') return new Date(now).toISOString();
  const time = zonedTime.safeParse(value).success ? Date.parse(value) : NaN;
  if (!(time >= 0))
    throw new InvalidArgumentError('Give `now`, or a time with its zone, such as 2026-03-01T09:30:00Z.');
  if (time > now + clockSkew) throw new InvalidArgumentError('That is in the future.');
  return new Date(Math.min(time, now)).toISOString();
}

function parseExitCode(value: string): number {
  if (/^-?\d{1,10}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number.');
}

function parseShard(value: string): IngestFlags['shard'] {
  const [number = 0, of = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(value)?.slice(1).map(Number) ?? [];
  if (number >= 1 && number <= of) return { number, of };
  throw new InvalidArgumentError('Give its number and the number of shards, such as 2/4.');
}

type Flags = IngestFlags & { release?: string };

/** The one target that a name means. `--platform` and `--release` pick among the columns of a list. */
function chooseTarget(project: Project, reference: string, { platform, release }: Flags): Target {
  const named = ofRelease(selectTargets(project, [reference]), release);
  const fits = (target: Target) =>
    !platform || !target.platform || !platformsDiffer(target.platform, platform);
  const [target] =
    [named, named.filter((one) => one.platform === platform), named.filter(fits)].find(
      ({ length }) => length === 1,
    ) ?? [];
  if (target) return target;
  throw new InputError({
    message: `"${reference}" names ${named.length} targets`,
    hint: `Name one of: ${named.map(({ id }) => id).join(', ')}.`,
  });
}

async function action(reference: string, patterns: string[], flags: Flags) {
  if (flags.shard && !flags.batch)
    throw new InputError({
      message: '--shard needs --batch',
      hint: 'Give all shards of a run one batch id.',
    });
  const project = await loadProject(process.cwd());
  const target = chooseTarget(project, reference, flags);
  const paths = await expandPaths(patterns);
  rememberReports(
    project,
    findFiles(paths, (name) => /\.(?:xml|tap|json|txt)$/i.test(name)),
  );
  const { stored, current } = await ingest(project, target, paths, {
    ...flags,
    batch: flags.batch || undefined,
  });
  if (!stored)
    return console.log(
      `${target.id}: nothing new: the current run holds these results  ${shownPath(current)}`,
    );
  const hasParts = stored.run.batch ?? stored.run.alongside;
  await printRecorded(project, target, hasParts ? readRun(stored.folder) : stored);
}

export default function define(command: Command): void {
  command
    .argument('<target>', 'the target that the results belong to')
    .argument('<path...>', 'files, folders or globs, which together are one run')
    .option('--time <time>', 'when it ran: `now`, or such as 2026-03-01T09:30:00Z', parseTime)
    .option('--commit <revision>', 'the commit that was tested')
    .option('--dirty', 'the tested files differed from that commit')
    .option('--platform <name>', 'where it ran, such as linux, macos or windows')
    .option('--suite-version <version>', 'the version of the suite')
    .option('--subject-version <version>', 'the version of the subject')
    .option('--command <command>', 'the command that made the results')
    .option('--exit-code <number>', 'the exit status of that command', parseExitCode)
    .option('--ci <url>', 'a link to the CI job', webAddress)
    .addOption(releaseOption())
    .addOption(batchOption())
    .option('--shard <n/total>', 'which shard of the batch this is, such as 2/4', parseShard)
    .addHelpText(
      'after',
      "\nExample:\n  verdicts ingest unit 'reports/**/*.xml' --commit HEAD --platform linux",
    )
    .action(action);
}
