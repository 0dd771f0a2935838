// A matrix may have a million cells, and few that differ. Its data file holds each distinct cell once, as HTML.
import type { TableCell } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { outcomeOf } from '../../judge/compare.ts';
import type { Report, TargetReport } from '../../model/report.ts';
import type { Verdict } from '../../model/verdict.ts';
import { sha256 } from '../../util/names.ts';
import { isWebUrl } from '../../util/url.ts';
import type { MatrixData } from '../assets/explore/data.ts';
import { toHtml } from '../document/html.ts';
import { ownTitle } from '../evidence/scenario.ts';
import { jsonFile, type Streamed } from '../files/json-file.ts';
import { scenarioAnchor } from '../links.ts';
import { brief, total } from '../parts/words.ts';
import type { SiteFile, ViewContext } from '../types.ts';
import { columnName, isPlainPass, rollUpCell, scenarioCell, verdictInRow, type Row } from './cells.ts';
import { includesAll, widestFamilies, type Family } from './families.ts';
import { countsOf, sheetsOf, type Area, type Sheet } from './sheet.ts';

function pathOf({ targets }: Family, scored: boolean): string {
  return `matrices/${sha256(JSON.stringify([targets.map(({ id }) => id), scored])).slice(0, 12)}.json`;
}

/** The file that holds a sheet's rows, perhaps among others. A control's matrix has none. */
export function dataPath(report: Report, { family, scored }: Sheet): string | undefined {
  const widest = widestFamilies(report).find((each) => includesAll(each, family.targets));
  return widest && pathOf(widest, scored);
}

const webUrl = (url: string | undefined) => (isWebUrl(url) ? url : undefined);

/** What follows a target's address to list one area of it. */
export const areaQuery = (area?: Area): string =>
  area?.id ? `?area=${encodeURIComponent(area.id.toWellFormed())}` : '';

function dataOf(context: ViewContext, sheet: Sheet): Streamed<MatrixData> {
  const { family } = sheet;
  const { targets } = family;
  const cells: MatrixData['cells'] = [];
  const numbers = new Map<string, number>();
  function numberOf(cell: TableCell, result?: Verdict): number {
    const html = toHtml([{ type: 'tableRow', children: [cell] }]).slice('<tr>'.length, -'</tr>'.length);
    if (!numbers.has(html)) {
      numbers.set(html, cells.length);
      cells.push({
        html,
        text: toString(cell),
        verdict: result?.verdict,
        outcome: result && outcomeOf(result),
      });
    }
    return numbers.get(html) ?? 0;
  }

  let plainPass: number | undefined;
  function resultCell(target: TargetReport, row: Row): number {
    const render = () =>
      numberOf(scenarioCell(context, family, target, row, '#'), verdictInRow(family, target, row));
    return isPlainPass(context, family, target, row) ? (plainPass ??= render()) : render();
  }
  const rollUps = (area?: Area) =>
    targets.map((target) => numberOf(rollUpCell(countsOf(target, sheet, area), '#')));

  return {
    columns: targets.map((target) => {
      const counts = countsOf(target, sheet);
      return {
        id: target.id,
        name: [...columnName(target, targets), target.selfReported && 'self-reported']
          .filter(Boolean)
          .join(', '),
        share: counts ? counts.passed / Math.max(1, total(counts)) : 0,
      };
    }),
    total: rollUps(),
    areas: sheet.areas.values().map((area) => ({
      ...{ id: area.id, url: webUrl(area.url), suffix: areaQuery(area), cells: rollUps(area) },
      scenarios: area.scenarios.map((scenario) => ({
        id: brief(scenario.id),
        title: ownTitle(scenario) || undefined,
        url: webUrl(scenario.url),
        suffix: `#${scenarioAnchor(context, scenario.id)}`,
        cells: targets.map((target) => resultCell(target, scenario)),
      })),
    })),
    cells,
  };
}

/** The files from which the browser opens, filters and rearranges matrices. */
export function matrixFiles(context: ViewContext): SiteFile[] {
  return widestFamilies(context.report)
    .flatMap(sheetsOf)
    .map((sheet) => jsonFile(pathOf(sheet.family, sheet.scored), () => dataOf(context, sheet)));
}
