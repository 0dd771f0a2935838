import type { TableRow } from 'mdast';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { severity, type Verdict } from '../../model/verdict.ts';
import {
  aside,
  blocks,
  box,
  heading,
  paragraph,
  strong,
  type Block,
  type Blocks,
} from '../document/nodes.ts';
import { longestId, ownTitle } from '../evidence/scenario.ts';
import { scenariosById } from '../lookup.ts';
import { memo } from '../memo.ts';
import { fitting, footnote, leftOut, pageBytes, weigh } from '../parts/paging.ts';
import { row, table } from '../parts/table.ts';
import { targetLink } from '../parts/target.ts';
import { filterable } from '../parts/verdict.ts';
import { brief, someOf, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { blockOfAbsent, columnHead, rollUpCell, scenarioCell } from './cells.ts';
import { columnLabel, type Family } from './families.ts';

/** Past this many scenarios a matrix shows areas, and leaves each scenario to its evidence page. */
const mostRows = ({ targets }: Family) => (targets.length > 1 ? 400 : 100);

const groupsOf = memo(
  ({ groups }: TargetReport) => new Map(groups.map((group) => [`${group.scored} ${group.id}`, group])),
);

const outcome = (result: Verdict) => (result.verdict === 'blocked' ? result.reason.code : result.verdict);

/** The scenarios of any of the targets, each once. */
function union(targets: TargetReport[], scored: boolean): ScenarioResult[] {
  const found = new Map<string, ScenarioResult>();
  for (const { scenarios } of targets) {
    for (const each of scenarios) if (each.scored === scored && !found.has(each.id)) found.set(each.id, each);
  }
  return [...found.values()];
}

const resultsOf = (targets: TargetReport[], id: string) =>
  targets.map((target) => scenariosById(target).get(id));

/** Whether two verdicts, or two reasons, differ. A cell with no verdict differs from none. */
function differs(results: (Verdict | undefined)[]): boolean {
  return new Set(results.flatMap((result) => (result ? outcome(result) : []))).size > 1;
}

function scenarioRow(context: ViewContext, targets: TargetReport[], first: ScenarioResult): TableRow {
  const { id, scored } = first;
  const results = resultsOf(targets, id);
  const shown = targets.map((target, index) => {
    const result = results[index];
    if (!result) return blockOfAbsent(target);
    return result.scored === scored ? result : undefined;
  });
  const detail = targets.length <= 3 ? 160 : 0;
  return row(
    [brief(id, longestId), aside(ownTitle(first))],
    targets.map((target, index) => scenarioCell(context, target, { id, scored, detail }, results[index])),
    { ...filterable(shown), 'data-differs': targets.length > 1 ? String(differs(shown)) : undefined },
  );
}

function areaRow(targets: TargetReport[], id: string, scored: boolean, className?: string): TableRow {
  const cells = targets.map((target) => rollUpCell(groupsOf(target).get(`${scored} ${id}`)?.counts));
  return row(strong(brief(id) || 'Other'), cells, { class: className });
}

function totalRow(targets: TargetReport[], scored: boolean): TableRow {
  const tallies = targets.map(({ counts }) => (scored ? counts : counts.unscored).scenarios);
  const cells = tallies.map((counts) => rollUpCell(total(counts) > 0 ? counts : undefined));
  return row(strong(scored ? 'All scored' : 'All unscored'), cells, { class: 'vd-total' });
}

function frame(context: ViewContext, { title, targets }: Family, first: string, rows: TableRow[]) {
  const head = targets.map((target) => columnHead(context, target, columnLabel(target, targets)));
  return table('matrix', `${title}: ${first}`, [first, ...head], rows);
}

function fullTable(context: ViewContext, family: Family, scored: boolean): Block | undefined {
  const { targets } = family;
  const areas = Map.groupBy(union(targets, scored), ({ group }) => group ?? '');
  if (areas.size === 0) return undefined;
  const rows = [...areas].flatMap(([id, members]) => [
    ...(areas.size > 1 ? [areaRow(targets, id, scored, 'vd-area')] : []),
    ...members.map((scenario) => scenarioRow(context, targets, scenario)),
  ]);
  return frame(context, family, scored ? 'Scenario' : 'Unscored scenario', [
    totalRow(targets, scored),
    ...rows,
  ]);
}

function summaryTables(context: ViewContext, family: Family): Blocks {
  const { targets } = family;
  const worstFirst = targets
    .flatMap(({ groups }) => groups.filter(({ scored }) => scored))
    .sort((a, b) => severity(b) - severity(a));
  const areas = fitting(
    [...new Set(worstFirst.map(({ id }) => id))],
    (id) => areaRow(targets, id, true),
    70_000,
  );
  const candidates = targets.length > 1 ? union(targets, true) : [];
  const different = candidates.filter(({ id }) => differs(resultsOf(targets, id)));
  const rows = fitting(different, (scenario) => scenarioRow(context, targets, scenario), 90_000);
  const evidence = someOf(targets, (target) => targetLink(context, target));
  return [
    paragraph(
      'There are too many scenarios for one table, so this one has a row for each area. Every scenario is in the evidence of ',
      evidence,
      '.',
    ),
    frame(context, family, 'Area', [
      totalRow(targets, true),
      ...(worstFirst.some(({ id }) => id) ? areas.shown : []),
    ]),
    leftOut(areas.left, 'area', evidence),
    frame(context, family, 'Scenario whose verdicts differ', rows.shown),
    leftOut(rows.left, 'differing scenario', evidence),
  ];
}

/** Scenarios by targets, with scored ones apart from unscored ones. */
export function matrix(context: ViewContext, family: Family, options: { titled: boolean }): Block[] {
  let tables: Block[] = [];
  if (family.targets.every(({ scenarios }) => scenarios.length <= mostRows(family))) {
    const unscored = fullTable(context, family, false);
    const note = footnote(
      'The scenarios below are not scored: they are published, and are left out of the totals.',
    );
    tables = blocks([
      fullTable(context, family, true),
      unscored && box({ class: 'vd-section' }, [note, unscored]),
    ]);
  }
  if (tables.length === 0 || weigh(tables) > pageBytes) tables = blocks(summaryTables(context, family));
  const body = box({ 'data-pagefind-ignore': '' }, tables);
  return [box({ class: 'vd-section' }, [options.titled && heading(2, family.title), body], 'section')];
}
