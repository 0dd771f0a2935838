import type { TableRow } from 'mdast';
import { targetsById } from '../../judge/lookup.ts';
import type { ResultChange } from '../../model/changes.ts';
import type { HistoryPoint, TargetHistory } from '../../model/history.ts';
import type { TargetReport } from '../../model/report.ts';
import { transition } from '../changes/words.ts';
import {
  aside,
  bullets,
  footnote,
  heading,
  item,
  link,
  list,
  paragraph,
  section,
  styled,
} from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { scenarioLink } from '../evidence/layout.ts';
import { unknown } from '../evidence/provenance.ts';
import { callout } from '../evidence/summary.ts';
import { listHref, targetHref } from '../links.ts';
import { pageLink } from '../parts/page-link.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { commitOf, day, minute, timeOf } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { tallyMarks } from '../parts/tally.ts';
import { tag, targetLink, withVersion } from '../parts/target.ts';
import { filterable, filterData } from '../parts/verdict.ts';
import { andMore, brief, count, namedInSummary, number, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { trendChart } from './chart.ts';
import { changedRuns, changesHref, changeSummary, interfaceLine, isEvent, runKey } from './events.ts';

export const hasHistory = ({ points, flaky }: TargetHistory): boolean =>
  points.length > 1 || flaky.length > 0;

const changeLine = (context: ViewContext, target: string, change: ResultChange): Inline => [
  scenarioLink(context, target, change.scenario ?? ''),
  `: ${transition(change)}`,
];

/** A run's first changes, and a link to all of them. */
function changeLines(context: ViewContext, target: string, point: HistoryPoint): Inline {
  const shown = point.changes.slice(0, namedInSummary);
  return [
    point.interface.map((change) => aside(interfaceLine(change))),
    shown.map((change) => aside(changeLine(context, target, change))),
    aside(andMore(point.changes.length - shown.length, changesHref(context, target, point))),
  ];
}

function runRow(context: ViewContext, past: TargetHistory, point: HistoryPoint): TableRow {
  const isFirst = point === past.points[0];
  const quiet = !isFirst
    ? 'No verdict changed'
    : past.runCount > past.points.length
      ? 'Oldest run shown'
      : 'First stored run';
  const changes = isEvent(point)
    ? [changeSummary(point), changeLines(context, past.target, point)]
    : unknown(quiet);
  return row(
    [
      timeOf(point, minute),
      aside([point.version && `version ${brief(point.version)}, `, commitOf(context, point)]),
    ],
    [cell([tallyMarks(point.counts), point.stale && tag('stale', 'warn')]), cell(changes)],
    filterable(point.changes.map(({ after }) => after)),
  );
}

/** The runs that get a table row, newest first: the oldest, the newest, and each that changed something. */
const listedRuns = ({ points }: TargetHistory) =>
  points.filter((point, index) => isEvent(point) || index === 0 || index === points.length - 1).reverse();

function targetHistory(context: ViewContext, target: TargetReport, past: TargetHistory, titled: boolean) {
  const { points, runCount, flaky } = past;
  const listed = listedRuns(past);
  const rows = listed.map((point) => runRow(context, past, point));
  const named = (id: string) => scenarioLink(context, target.id, id);
  const content = [
    titled && heading(2, target.title, target.control && tag('control')),
    paragraph(trendChart(points)),
    flaky.length > 0 &&
      callout(
        'warn',
        'Flaky.',
        'These passed only on a retry, or changed verdict between runs of the same sources, settings and suite: ',
        someOf(flaky, named, listHref(context, target.id, { tag: 'flaky' })),
        '.',
      ),
    table('runs', `Runs of ${target.title}`, ['Run', 'Scored scenarios', 'Since the run before'], rows),
    footnote(
      [targetLink(context, target), ` has ${count(runCount, 'stored run')}`],
      runCount > points.length && `, of which the newest ${number(points.length)} are shown`,
      '.',
      listed.length < points.length &&
        ` The table leaves out ${count(points.length - listed.length, 'run')} that changed no verdict.`,
    ),
  ];
  return section(content);
}

/** The full list of changes, for each run that has more than its table row names. */
function longChangePages(
  context: ViewContext,
  shown: { target: TargetReport; past: TargetHistory }[],
): Pages {
  const rows = shown.flatMap(({ target, past }) =>
    past.points
      .toReversed()
      .flatMap((point) =>
        point.changes.length > namedInSummary
          ? point.changes.map((change) => ({ target, point, change }))
          : [],
      ),
  );
  const runSection = (members: typeof rows) => {
    const [{ target, point }] = members as [(typeof rows)[number]];
    const lines = members.map(({ change }) =>
      styled(item(paragraph(changeLine(context, target.id, change))), filterable([change.after])),
    );
    const title = heading(2, `Changes in ${target.title}, ${timeOf(point, minute)}`);
    return styled(section(title, list(lines)), filterData({ run: runKey(target.id, point) }));
  };
  return rows.length > 0
    ? pagesOf(rows, (page) => [...Map.groupBy(page, ({ point }) => point).values()].map(runSection))
    : [];
}

/** The history of the chosen targets, or of all. */
export function historyPages(context: ViewContext, chosen?: TargetReport[]): Pages {
  const shown = context.history.filter(hasHistory).flatMap((past) => {
    const target = targetsById(context.report).get(past.target);
    return target && (chosen?.includes(target) ?? true) ? { target, past } : [];
  });
  if (shown.length === 0) return [() => paragraph('There is no earlier run to compare with.')];
  const charts = pagesOf(
    shown,
    (page) => page.map(({ target, past }) => targetHistory(context, target, past, chosen?.length !== 1)),
    ({ past }) => listedRuns(past).length,
  );
  return [...charts, ...longChangePages(context, shown)];
}

/** The newest runs that changed a verdict. Nothing while no target has a second run. */
export function latestChanges(context: ViewContext): Blocks {
  if (!context.history.some(hasHistory)) return undefined;
  const lines = changedRuns(context)
    .slice(0, 4)
    .map(({ target, point }) => [
      [
        `${timeOf(point, day)}, `,
        link(targetHref(context, target.id), withVersion(target.title, point.version)),
        `. ${changeSummary(point)}`,
      ],
      changeLines(context, target.id, point),
    ]);
  return [
    bullets(lines) ?? paragraph('No recent run changed a verdict.'),
    footnote('See ', pageLink(context, 'history'), ' for each target’s runs.'),
  ];
}
