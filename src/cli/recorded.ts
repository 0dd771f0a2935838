import { InvalidArgumentError, Option } from 'commander';
import { tallyText } from '../site/parts/words.ts';
import { targetRuns } from '../store/releases.ts';
import { shownPath } from '../suites/reading/files.ts';
import { oneLine } from '../util/printable.ts';
import type { Project } from '../model/project.ts';
import type { TargetReport } from '../model/report.ts';
import type { StoredRun } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { judgeStoredRun } from '../report/report.ts';
import { bold, dim } from '../terminal/style.ts';
import { isSameRelease, releaseName } from '../model/release.ts';
import { InputError } from '../util/problem.ts';

export function batchOption(): Option {
  return new Option('--batch <id>', 'the batch that this belongs to, such as that of `verdicts plan`').env(
    'VERDICTS_BATCH',
  );
}

export function releaseOption(): Option {
  return new Option('--release <version>', 'the release of the subject that is tested').argParser((value) => {
    const { error } = releaseName.safeParse(value);
    if (error) throw new InvalidArgumentError(`It ${error.issues[0]?.message}.`);
    return value;
  });
}

/** Applies `--release`: drops the targets of other releases, and marks those that have none with this one. */
export function ofRelease(targets: Target[], release: string | undefined): Target[] {
  if (release === undefined) return targets;
  const kept = targets.filter((target) => isSameRelease(target.release ?? release, release));
  // A control tests another build, and an import is somebody else's.
  if (kept.length > 0)
    return kept.map((target) =>
      target.release || target.control || target.imports ? target : { ...target, release },
    );
  throw new InputError({
    message: `no target here is for release ${release}`,
    hint: `Add it to \`release\` in verdicts.yaml. These are: ${targets.map(({ id }) => id).join(', ')}.`,
  });
}

/** Prints what a run that was just recorded found, and where it is. */
export async function printRecorded(
  project: Project,
  target: Target,
  stored: StoredRun,
): Promise<TargetReport> {
  const judged = await judgeStoredRun(project, target, stored);
  const { counts, incomplete, run } = judged;
  console.log(
    `${bold(target.id)}: scenarios: ${tallyText(counts.scenarios)}  ${dim(shownPath(stored.folder))}`,
  );
  if (incomplete) console.log(`  The run is incomplete. ${incomplete.code}: ${oneLine(incomplete.detail)}`);
  for (const notice of run?.notices ?? []) console.log(dim(`  ${oneLine(notice)}`));
  // `target` may be marked with `--release`, which must not change how its runs are ordered.
  const current = targetRuns(
    project.dirs.results,
    project.targets.find(({ id }) => id === target.id) ?? target,
  ).at(-1);
  if (current && current !== stored.folder)
    console.log(`  A newer run stays the current one: ${shownPath(current)}`);
  return judged;
}
