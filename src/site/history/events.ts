import { targetsById } from '../../judge/lookup.ts';
import { changeKindNames, changeKinds } from '../../model/changes.ts';
import type { HistoryPoint } from '../../model/history.ts';
import { impacts, type InterfaceChange } from '../../model/interface.ts';
import { reasons } from '../../model/reasons.ts';
import type { TargetReport } from '../../model/report.ts';
import { memo } from '../../util/memo.ts';
import { kindOf } from '../changes/words.ts';
import { filtered, generatedHref } from '../links.ts';
import { brief, number } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

export const changeCount = ({ changeCounts }: HistoryPoint): number =>
  Object.values(changeCounts).reduce((sum, size) => sum + size, 0);

/** Whether a run is news: it changed a verdict or the interface, was incomplete, or was the first complete one after that. */
export const isEvent = (point: HistoryPoint): boolean =>
  changeCount(point) + point.interface.length > 0 || Boolean(point.incomplete ?? point.recovered);

/** Such as "Scenarios: 2 regressed, 1 fixed". */
export function changeSummary(point: HistoryPoint): string {
  const { changeCounts, incomplete, recovered } = point;
  const offered = [...Map.groupBy(point.interface, ({ impact }) => impacts[impact].label)].map(
    ([label, { length }]) => `${number(length)} ${label}`,
  );
  const changes = changeKindNames
    .filter((kind) => changeCounts[kind])
    .map((kind) => `${number(changeCounts[kind] ?? 0)} ${changeKinds[kind].label}`);
  return [
    incomplete && `The run is incomplete (${reasons[incomplete.code].label})`,
    changes.length > 0
      ? `Scenarios: ${changes.join(', ')}`
      : recovered && 'Complete again, with no verdict changed',
    offered.length > 0 && `Interface: ${offered.join(', ')}`,
  ]
    .filter(Boolean)
    .join('. ');
}

/** Such as "tool search: removed (breaking)". */
export const interfaceLine = (change: InterfaceChange): string =>
  brief(
    `${[kindOf(change), change.name].join(' ').trim()}: ${change.message} (${impacts[change.impact].label})`,
  );

/** The runs that are news, newest first. Controls are meant to fail, and are left out. */
export const changedRuns = memo(
  ({ history, report }: ViewContext): { target: TargetReport; point: HistoryPoint }[] => {
    const runs = history.flatMap(({ target: id, points }) => {
      const target = targetsById(report).get(id);
      return target && !target.control
        ? points
            .filter(isEvent)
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
