import { InvalidArgumentError, type Command } from 'commander';
import { selectTargets } from '../config/targets.ts';
import { duration } from '../model/fields.ts';
import { collecting, InputError, throwIfAny, type Problem } from '../util/problem.ts';
import { loadProject } from '../config/load.ts';
import { pathFrom } from '../util/paths.ts';
import type { Target } from '../model/target.ts';
import { releasesOf } from '../report/report.ts';
import { targetRuns } from '../store/releases.ts';
import { deleteRuns, expiredRuns } from '../store/prune.ts';
import { count } from '../site/parts/words.ts';
import { wholeNumber } from './options.ts';

interface Options {
  keep?: number;
  olderThan?: number;
  dryRun?: boolean;
}

function age(value: string): number {
  const { data, error } = duration.safeParse(value);
  if (error) throw new InvalidArgumentError('It must be a length of time with its unit, such as 90d.');
  return data;
}

/** The ids of the runs that `since` rests on. */
async function runsOfReleases(resultsDir: string, target: Target): Promise<string[]> {
  return (await releasesOf(target, targetRuns(resultsDir, target))).flatMap(({ read }) => {
    const { last, lastComplete = last } = read();
    return [last.id, lastComplete.id];
  });
}

async function prune(references: string[], { keep, olderThan, dryRun }: Options): Promise<void> {
  if (keep === undefined && olderThan === undefined) {
    throw new InputError({ message: 'prune needs a limit', hint: 'Give --keep, --older-than, or both.' });
  }
  const project = await loadProject(process.cwd());
  const { results } = project.dirs;
  const since = olderThan === undefined ? undefined : new Date(Math.max(0, Date.now() - olderThan));
  const problems: Problem[] = [];
  let expired: string[] = [];
  for (const target of selectTargets(project, references)) {
    await collecting(problems, async () => {
      const spared = await runsOfReleases(results, target);
      expired = expired.concat(await expiredRuns(results, target, { keep, since, spared }, problems));
    });
  }
  if (!dryRun) deleteRuns(project, expired);
  const summary = `${dryRun ? 'Would delete' : 'Deleted'} ${count(expired.length, 'run')}.`;
  console.log(
    expired
      .map((folder) => pathFrom(project.root, folder))
      .concat(summary)
      .join('\n'),
  );
  throwIfAny(problems);
}

export default function define(command: Command): void {
  command
    .argument('[target...]', 'the targets to prune; all when none is named')
    .option('--keep <count>', 'keep this many of each target’s newest runs', wholeNumber)
    .option('--older-than <age>', 'delete only runs older than this, such as 90d', age)
    .option('-n, --dry-run', 'list what would be deleted, and delete nothing')
    .addHelpText(
      'after',
      '\nA target’s current run is never deleted, nor a release’s last run and last complete run.\n\nExample:\n  verdicts prune --keep 30 --older-than 90d --dry-run',
    )
    .action(prune);
}
