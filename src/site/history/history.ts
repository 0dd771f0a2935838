import type { TableRow } from 'mdast';
import type { HistoryPoint, TargetHistory } from '../../model/history.ts';
import type { TargetReport } from '../../model/report.ts';
import { transition } from '../changes/words.ts';
import {
  aside,
  blocks,
  box,
  bullets,
  heading,
  link,
  paragraph,
  type Blocks,
  type Inline,
} from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { unknown } from '../evidence/provenance.ts';
import { callout } from '../evidence/summary.ts';
import { targetsById } from '../lookup.ts';
import { memo } from '../memo.ts';
import { pageLink } from '../parts/page-link.ts';
import { fitting, footnote, leftOut, pageOf, paginate, weigh } from '../parts/paging.ts';
import { commitOf, day, minute, timeOf } from '../parts/stamp.ts';
import { plainRow, table } from '../parts/table.ts';
import { tallyMarks } from '../parts/tally.ts';
import { tag, targetLink } from '../parts/target.ts';
import { brief, count, number, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { trendChart } from './chart.ts';
import { changeCount, changedRuns, changeSummary } from './events.ts';

export const hasHistory = ({ points }: TargetHistory): boolean => points.length > 1;

function changeLines(context: ViewContext, target: string, point: HistoryPoint, most: number): Inline {
  const shown = point.changes.slice(0, most);
  const lines = shown.map((change) =>
    aside([
      link(scenarioHref(context, target, change.scenario), brief(change.scenario ?? '', 120)),
      `: ${transition(change)}`,
    ]),
  );
  return [
    lines,
    changeCount(point) > shown.length && aside(`and ${number(changeCount(point) - shown.length)} more`),
  ];
}

function runRow(context: ViewContext, past: TargetHistory, point: HistoryPoint): TableRow {
  const isFirst = point === past.points[0];
  const quiet = !isFirst
    ? 'No verdict changed'
    : past.runCount > past.points.length
      ? 'Oldest run shown'
      : 'First stored run';
  return plainRow(
    [timeOf(point, minute), aside(commitOf(context, point))],
    tallyMarks(point.counts),
    changeCount(point) > 0
      ? [changeSummary(point), changeLines(context, past.target, point, 8)]
      : unknown(quiet),
  );
}

function targetHistory(context: ViewContext, target: TargetReport, past: TargetHistory, titled: boolean) {
  const { points, runCount, flaky } = past;
  // Of a stretch of runs that changed nothing, the chart says enough.
  const listed = points.filter(
    (point, index) => changeCount(point) > 0 || index === 0 || index === points.length - 1,
  );
  const { shown, left } = fitting(listed.reverse(), (point) => runRow(context, past, point), 80_000);
  const named = (id: string) => link(scenarioHref(context, target.id, id), brief(id, 120));
  const content = [
    titled && heading(2, target.title, target.control && tag('control')),
    paragraph(trendChart(points)),
    flaky.length > 0 &&
      callout(
        'warn',
        'Flaky.',
        'These changed verdict between runs of the same sources, settings and suite: ',
        someOf(flaky, named, 30),
        '.',
      ),
    table('runs', `Runs of ${target.title}`, ['Run', 'Scored scenarios', 'Since the run before'], shown),
    footnote(
      [targetLink(context, target), ` has ${count(runCount, 'stored run')}`],
      runCount > points.length && `, of which the newest ${number(points.length)} are shown`,
      '.',
      listed.length < points.length &&
        ` The table leaves out ${count(points.length - listed.length, 'run')} that changed no verdict.`,
      left > 0 && ` It has no room for the oldest ${count(left, 'run')}.`,
    ),
  ];
  return box({ class: 'vd-section' }, content, 'section');
}

function pagesOf(context: ViewContext, all: TargetHistory[], titled: boolean) {
  const sections = all.filter(hasHistory).map((past) => {
    const target = targetsById(context.report).get(past.target);
    return target && targetHistory(context, target, past, titled);
  });
  return paginate(blocks(sections), weigh);
}

export const historyPages = memo((context: ViewContext) => pagesOf(context, context.history, true));

/** The history of some targets, or one page of that of all. */
export function history(context: ViewContext, targets: TargetReport[] | undefined, page: number): Blocks {
  const chosen = context.history.filter((past) => targets?.some(({ id }) => id === past.target) ?? true);
  if (!chosen.some(hasHistory)) return paragraph('There is no earlier run to compare with.');
  if (!targets) return pageOf(context, 'history', historyPages(context), page);
  const [first, ...rest] = pagesOf(context, chosen, targets.length > 1);
  return [first, leftOut(rest.flat().length, 'target', pageLink(context, 'history'))];
}

/** The newest runs that changed a verdict. Nothing while no target has a second run. */
export function latestChanges(context: ViewContext): Blocks {
  if (!context.history.some(hasHistory)) return undefined;
  const lines = changedRuns(context)
    .slice(0, 4)
    .map(({ target, point }) => [
      [`${timeOf(point, day)}, `, targetLink(context, target), `. ${changeSummary(point)}`],
      changeLines(context, target.id, point, 3),
    ]);
  return [
    bullets(lines) ?? paragraph('No recent run changed a verdict.'),
    footnote('See ', pageLink(context, 'history'), ' for each target’s runs.'),
  ];
}
