import { Option } from 'commander';
import { shownPath } from '../suites/reading/files.ts';
import { oneLine } from '../util/printable.ts';
import type { Project } from '../model/project.ts';
import type { TargetReport } from '../model/report.ts';
import type { StoredRun } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { judgeStoredRun } from '../report/report.ts';
import { bold, dim, tallyText } from '../terminal/style.ts';

export function batchOption(): Option {
  return new Option('--batch <id>', 'the batch of `verdicts plan` that this belongs to').env(
    'VERDICTS_BATCH',
  );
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
  return judged;
}
