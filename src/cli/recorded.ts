import { Option } from 'commander';
import { shownPath } from '../suites/reading/files.ts';
import { oneLine } from '../util/printable.ts';
import type { Project } from '../model/project.ts';
import type { StoredRun } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { judgeStoredRun } from '../report/report.ts';
import { exitRowId } from '../suites/commands/exit-row.ts';
import { bold, dim, tallyText } from '../terminal/style.ts';

export function batchOption(): Option {
  return new Option('--batch <id>', 'the batch of `verdicts plan` that this belongs to').env(
    'VERDICTS_BATCH',
  );
}

/** What a run that was just recorded found, and where it is. */
export async function recordedText(project: Project, target: Target, stored: StoredRun): Promise<string> {
  const { counts, scenarios } = await judgeStoredRun(project, target, stored);
  const { blocked, notices = [] } = stored.run;
  const exitRow = scenarios.find(({ id }) => id === exitRowId);
  const reason = blocked ?? (exitRow?.verdict === 'blocked' ? exitRow.reason : undefined);
  return [
    `${bold(target.id)}: scenarios: ${tallyText(counts.scenarios)}  ${dim(shownPath(stored.folder))}`,
    ...(reason ? [`  ${reason.code}: ${oneLine(reason.detail)}`] : []),
    ...notices.map((notice) => dim(`  ${oneLine(notice)}`)),
  ].join('\n');
}
