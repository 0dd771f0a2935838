import { changeKindNames, changeKinds } from '../../model/changes.ts';
import type { HistoryPoint } from '../../model/history.ts';
import type { TargetReport } from '../../model/report.ts';
import { filtered, generatedHref } from '../links.ts';
import { targetsById } from '../lookup.ts';
import { memo } from '../memo.ts';
import { number } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

export const changeCount = ({ changeCounts }: HistoryPoint): number =>
  Object.values(changeCounts).reduce((sum, size) => sum + size, 0);

/** Such as "Scenarios: 2 regressed, 1 fixed". */
export function changeSummary({ changeCounts }: HistoryPoint): string {
  const kinds = changeKindNames.filter((kind) => changeCounts[kind]);
  return `Scenarios: ${kinds.map((kind) => `${number(changeCounts[kind] ?? 0)} ${changeKinds[kind].label}`).join(', ')}`;
}

/** The runs that changed a verdict, newest first. Controls are meant to fail, and are left out. */
export const changedRuns = memo(
  ({ history, report }: ViewContext): { target: TargetReport; point: HistoryPoint }[] => {
    const runs = history.flatMap(({ target: id, points }) => {
      const target = targetsById(report).get(id);
      return target && !target.control
        ? points
            .filter(changeCount)
            .map((point) => ({ target, point }))
            .reverse()
        : [];
    });
    return runs.sort((a, b) => Date.parse(b.point.startedAt) - Date.parse(a.point.startedAt));
  },
);

export const runKey = (target: string, { runId }: HistoryPoint): string => `${target}/${runId}`;

/** The list of all changes in a run that has many. */
export const changesHref = (context: ViewContext, target: string, point: HistoryPoint): string =>
  filtered(generatedHref(context, 'history'), { run: runKey(target, point) });
