import type { TableRow } from 'mdast';
import { resultsDiffer } from '../../judge/compare.ts';
import type { ScenarioResult } from '../../model/report.ts';
import {
  aside,
  box,
  footnote,
  heading,
  paragraph,
  section,
  strong,
  styled,
  type Block,
  type Blocks,
} from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { ownTitle } from '../evidence/scenario.ts';
import { callout } from '../evidence/summary.ts';
import { targetHref } from '../links.ts';
import { pageRows } from '../parts/paging.ts';
import { specLink, testedReleases } from '../parts/since.ts';
import { row, table } from '../parts/table.ts';
import { brief, count, number } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { columnHead, rollUpCell, scenarioCell, verdictInRow } from './cells.ts';
import { areaQuery, dataPath } from './data.ts';
import type { Family } from './families.ts';
import { countsOf, sheetsOf, type Area, type Sheet } from './sheet.ts';

function scenarioRow(context: ViewContext, family: Family, scenario: ScenarioResult): TableRow {
  const cells = family.targets.map((target) =>
    scenarioCell(context, family, target, scenario, scenarioHref(context, target.id, scenario.id)),
  );
  return row([brief(scenario.id), specLink(scenario.url), aside(ownTitle(scenario))], cells);
}

/** The row of one area, or of the whole sheet. */
function rollUpRow(context: ViewContext, sheet: Sheet, area?: Area): TableRow {
  const cells = sheet.family.targets.map((target) =>
    rollUpCell(countsOf(target, sheet, area), targetHref(context, target.id) + areaQuery(area)),
  );
  if (!area) return row(strong(sheet.scored ? 'All scored' : 'All unscored'), cells, { class: 'vd-total' });
  return row([strong(brief(area.id) || 'Other'), specLink(area.url)], cells, { class: 'vd-area' });
}

const scenariosIn = ({ areas }: Sheet) => areas.flatMap(({ scenarios }) => scenarios);

/**
 * The scenarios that the page itself lists; the browser gets the rest from the data file. They are all of them if
 * they fit on a page, and else the first whose verdicts differ. A wide row counts once for each ten columns.
 */
function listedScenarios(sheet: Sheet): ScenarioResult[] {
  const { targets } = sheet.family;
  const fitting = Math.max(0, Math.floor((pageRows - sheet.areas.length) / Math.ceil(targets.length / 10)));
  const all = scenariosIn(sheet);
  if (all.length <= fitting) return all;
  const differs = (scenario: ScenarioResult) =>
    resultsDiffer(targets.map((target) => verdictInRow(sheet.family, target, scenario)));
  return targets.length > 1 ? all.values().filter(differs).take(fitting).toArray() : [];
}

function sheetTable(context: ViewContext, sheet: Sheet, group: string | undefined): Block {
  const { family, scored, areas } = sheet;
  const listed = new Set(listedScenarios(sheet));
  const left = scenariosIn(sheet).length - listed.size;
  const rows = areas
    .slice(0, pageRows)
    .flatMap((area) => [
      ...(areas.length > 1 || group !== undefined ? [rollUpRow(context, sheet, area)] : []),
      ...area.scenarios.filter((each) => listed.has(each)).map((each) => scenarioRow(context, family, each)),
    ]);
  if (group === undefined) rows.unshift(rollUpRow(context, sheet));
  const unit = scored ? 'Scenario' : 'Unscored scenario';
  const head = family.targets.map((target) => columnHead(context, target, family));
  const rest = footnote(
    `This table leaves out ${count(left, 'scenario')}`,
    areas.length > pageRows && ` and ${number(areas.length - pageRows)} of its areas`,
    listed.size > 0 && ', and lists only ones whose verdicts differ',
    '. Each column’s head links to all of its results.',
  );
  const attributes = {
    class: 'vd-section',
    'data-pagefind-ignore': '',
    'data-explore': dataPath(context.report, sheet),
    'data-columns': JSON.stringify(family.targets.map(({ id }) => id)),
    'data-group': group,
    'data-partial': left > 0 ? '' : undefined,
  };
  return box(attributes, [
    !scored &&
      footnote('The scenarios below are not scored: they are published, and are left out of the totals.'),
    table('matrix', `${family.title}: ${unit}`, [unit, ...head], rows),
    left > 0 && styled(rest, { 'data-rest': '' }),
  ]);
}

function sheetsIn(family: Family, group: string | undefined): Sheet[] {
  if (group === undefined) return sheetsOf(family);
  return sheetsOf(family)
    .map((sheet) => ({ ...sheet, areas: sheet.areas.filter(({ id }) => id === group) }))
    .filter(({ areas }) => areas.length > 0);
}

/** How many rows a family's tables take on a page. */
export function matrixRows(family: Family, group?: string): number {
  return sheetsIn(family, group).reduce(
    (sum, sheet) => sum + sheet.areas.length + listedScenarios(sheet).length,
    0,
  );
}

/** A family's scenarios by target, or those of one area, with scored ones apart from unscored ones. */
export function matrix(context: ViewContext, family: Family, titled: boolean, group?: string): Blocks {
  return section(
    titled && heading(2, family.title),
    family.suiteVersionsDiffer &&
      callout(
        'warn',
        'These runs used different versions of the suite.',
        'A difference between two columns may come from the suite. Each column’s heading names its version.',
      ),
    sheetsIn(family, group).length === 0 && paragraph('No result is recorded.'),
    sheetsIn(family, group).map((sheet) => sheetTable(context, sheet, group)),
    testedReleases(family.targets),
  );
}
