import type { TableCell, TableRow } from 'mdast';
import type { ClaimCell, ClaimReport, TargetReport } from '../../model/report.ts';
import { severity } from '../../model/verdict.ts';
import { aside, link, separator, span, strong, type Block, type Inline } from '../document/nodes.ts';
import { anchor } from '../links.ts';
import { claimsById, targetsById } from '../lookup.ts';
import { columnHead, noVerdict } from '../matrix/cells.ts';
import { changeMark } from '../parts/changed.ts';
import { cell, row, table } from '../parts/table.ts';
import { tag } from '../parts/target.ts';
import { chip, filterable, verdictBlock, verdictPhrase } from '../parts/verdict.ts';
import { brief, count, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { cellFigures, cellHref, exceptText, selectorText } from './evidence.ts';

/** With more targets than this, a group lists each claim's targets in one column. */
const mostColumns = 4;

export type ClaimHref = (id: string) => string;

export function columnsOf({ report }: ViewContext, claims: ClaimReport[]): TargetReport[] | undefined {
  const used = new Set(claims.flatMap(({ cells }) => cells.map(({ target }) => target)));
  return used.size > mostColumns ? undefined : report.targets.filter(({ id }) => used.has(id));
}

function about({ report }: ViewContext, claim: ClaimReport, hrefOf: ClaimHref): Inline {
  const named = ({ id }: { id: string }) => link(hrefOf(id), brief(claimsById(report).get(id)?.title ?? id));
  const selectors = [
    ...new Map(
      claim.selectors.map(({ target, ...rest }) => [JSON.stringify(rest), { target, ...rest }]),
    ).values(),
  ];
  return [
    strong(brief(claim.title, 300)),
    claim.label && tag('label'),
    aside(claim.description && brief(claim.description, 1000)),
    selectors.length > 0 && aside(['Evidence: ', someOf(selectors, selectorText, 4)]),
    claim.claims.length > 0 && aside(['Rests on: ', someOf(claim.claims, named, 12)]),
  ];
}

function verdictCell(context: ViewContext, claim: ClaimReport): TableCell {
  const worstCell = claim.cells.find((each) => severity(each) === severity(claim));
  const content = [
    verdictBlock(claim, worstCell && cellHref(context, worstCell), 240),
    claim.basis === 'declared' && tag('declared, not measured'),
    changeMark(context, { claim: claim.id }),
    aside(exceptText(claim)),
    claim.note && aside(`Note: ${brief(claim.note, 1000)}`),
  ];
  return cell(content, { class: claim.basis === 'measured' ? `vd-${claim.verdict}` : undefined });
}

function targetCell(
  context: ViewContext,
  claim: ClaimReport,
  target: TargetReport,
  isOnly: boolean,
): TableCell {
  const found = claim.cells.find((each) => each.target === target.id);
  const was = changeMark(context, { claim: claim.id, target: target.id });
  if (!found) return cell([noVerdict('no evidence here'), was]);
  const href = cellHref(context, found);
  // A claim's only column would repeat its verdict.
  if (isOnly && claim.claims.length === 0) return cell(link(href, cellFigures(found) || 'none'));
  return cell([verdictBlock(found, href, 0), was, aside(cellFigures(found))]);
}

function targetsCell(context: ViewContext, { id, cells }: ClaimReport): TableCell {
  const line = (each: ClaimCell) =>
    span('vd-line', [
      each.verdict === 'blocked'
        ? verdictPhrase(each, cellHref(context, each))
        : chip(each, cellHref(context, each)),
      ` on ${targetsById(context.report).get(each.target)?.title ?? each.target}`,
      changeMark(context, { claim: id, target: each.target }),
    ]);
  const lines = cells
    .toSorted((a, b) => severity(b) - severity(a))
    .slice(0, 12)
    .map(line);
  const rest =
    cells.length > lines.length &&
    aside(`and ${count(cells.length - lines.length, 'more target')}, none of them worse`);
  return cell(
    cells.length > 0
      ? [lines.map((each, index) => [index > 0 && separator('; '), each]), rest]
      : noVerdict('no evidence here'),
  );
}

export function claimRow(
  context: ViewContext,
  claim: ClaimReport,
  columns: TargetReport[] | undefined,
  hrefOf: ClaimHref,
): TableRow {
  const cells = columns
    ? columns.map((target) => targetCell(context, claim, target, columns.length === 1))
    : [targetsCell(context, claim)];
  const differs = new Set(claim.cells.map(({ verdict }) => verdict)).size > 1;
  return row(about(context, claim, hrefOf), [verdictCell(context, claim), ...cells], {
    id: anchor('c', claim.id),
    class: claim.basis === 'measured' ? undefined : 'vd-declared',
    ...filterable([claim]),
    'data-differs': claim.cells.length > 1 ? String(differs) : undefined,
  });
}

export function claimTable(
  context: ViewContext,
  group: string,
  columns: TargetReport[] | undefined,
  rows: TableRow[],
): Block | undefined {
  const heads = columns?.map((target) => columnHead(context, target, target.title)) ?? ['By target'];
  return table('claims', group || 'Capabilities', ['Capability', 'Verdict', ...heads], rows);
}
