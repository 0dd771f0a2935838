import type { TableRow } from 'mdast';
import { resultsDiffer, scenariosOfAny, verdictOfAbsent } from '../../judge/compare.ts';
import type { ScenarioResult, TargetReport } from '../../model/report.ts';
import { aside, box, footnote, heading, section, strong, type Block } from '../document/nodes.ts';
import { ownTitle } from '../evidence/scenario.ts';
import { scenariosById } from '../lookup.ts';
import { memo } from '../memo.ts';
import { pageRows } from '../parts/paging.ts';
import { row, table } from '../parts/table.ts';
import { filterable, reasonLabel, reasonText } from '../parts/verdict.ts';
import { brief, capital, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { columnHead, rollUpCell, scenarioCell } from './cells.ts';
import { columnLabel, type Family } from './families.ts';

const groupsOf = memo(
  ({ groups }: TargetReport) => new Map(groups.map((group) => [`${group.scored} ${group.id}`, group])),
);

function scenarioRow(context: ViewContext, targets: TargetReport[], first: ScenarioResult): TableRow {
  const { id, scored } = first;
  const results = targets.map((target) => scenariosById(target).get(id));
  const shown = targets.map((target, index) => {
    const result = results[index];
    if (!result) return verdictOfAbsent(target);
    return result.scored === scored ? result : undefined;
  });
  const showReason = targets.length <= 3 ? reasonText : reasonLabel;
  return row(
    [brief(id), aside(ownTitle(first))],
    targets.map((target, index) => scenarioCell(context, target, { id, scored, showReason }, results[index])),
    { ...filterable(shown), 'data-differs': targets.length > 1 ? String(resultsDiffer(shown)) : undefined },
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

/** A row of a matrix: a scenario, or an area in place of its scenarios. */
export interface MatrixRow {
  family: Family;
  scored: boolean;
  area: string;
  scenario?: ScenarioResult;
}

/**
 * Scored rows, then unscored ones, by area. One column that needs several pages would only repeat its target's
 * evidence pages, so it has a row for each area.
 */
export function matrixRows(family: Family): MatrixRow[] {
  const [only, second] = family.targets;
  if (only && !second && only.scenarios.length > pageRows)
    return only.groups.map(({ id: area, scored }) => ({ family, scored, area }));
  return [true, false].flatMap((scored) =>
    [...Map.groupBy(scenariosOfAny(family.targets, scored), ({ group }) => group ?? '')].flatMap(
      ([area, members]) => members.map((scenario) => ({ family, scored, area, scenario })),
    ),
  );
}

function matrixTable(context: ViewContext, rows: MatrixRow[]): Block | undefined {
  const [first] = rows;
  if (!first) return undefined;
  const { family, scored } = first;
  const { title, targets } = family;
  const hasAreas = targets.some(({ groups }) =>
    groups.some((group) => group.scored === scored && group.id !== first.area),
  );
  const body = rows.flatMap(({ area, scenario }, index) => {
    if (!scenario) return areaRow(targets, area, scored);
    const startsArea = hasAreas && area !== rows[index - 1]?.area;
    return [
      ...(startsArea ? [areaRow(targets, area, scored, 'vd-area')] : []),
      scenarioRow(context, targets, scenario),
    ];
  });
  const unit = capital(`${scored ? '' : 'unscored '}${first.scenario ? 'scenario' : 'area'}`);
  const head = targets.map((target) => columnHead(context, target, columnLabel(target, targets)));
  return table('matrix', `${title}: ${unit}`, [unit, ...head], [totalRow(targets, scored), ...body]);
}

/** The rows of one family that are on a page, with scored ones apart from unscored ones. */
export function matrix(context: ViewContext, rows: MatrixRow[], title: string | false): Block {
  const [scored, unscored] = [true, false].map((wanted) =>
    matrixTable(
      context,
      rows.filter((each) => each.scored === wanted),
    ),
  );
  const note = footnote(
    'The scenarios below are not scored: they are published, and are left out of the totals.',
  );
  return section(
    title && heading(2, title),
    box({ 'data-pagefind-ignore': '' }, [scored, unscored && box({ class: 'vd-section' }, [note, unscored])]),
  );
}
