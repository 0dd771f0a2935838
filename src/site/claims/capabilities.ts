import type { TableCell, TableRow } from 'mdast';
import { resultsDiffer } from '../../judge/compare.ts';
import { claimsById, targetsBehind, targetsById } from '../../judge/lookup.ts';
import { countSubjects, subjectsDiffer } from '../../judge/subjects.ts';
import type { ClaimCell, ClaimReport, TargetReport } from '../../model/report.ts';
import { severity } from '../../model/verdict.ts';
import {
  aside,
  footnote,
  heading,
  link,
  paragraph,
  section,
  separator,
  span,
  strong,
} from '../document/nodes.ts';
import type { Block, Inline } from '../document/nodes.ts';
import { anchor } from '../links.ts';
import { columnHead, noVerdict } from '../matrix/cells.ts';
import { changeMark } from '../parts/changed.ts';
import { ownText, titleText } from '../parts/own-text.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { sinceLine, specLink, testedReleases } from '../parts/since.ts';
import { asOf } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { tallyLine } from '../parts/tally.ts';
import { tag } from '../parts/target.ts';
import {
  filterable,
  filterData,
  reasonLabel,
  reasonText,
  verdictBlock,
  verdictPhrase,
} from '../parts/verdict.ts';
import { allOf, brief } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { cellFigures, cellHref, claimHref, exceptText, inGroups, selectorText } from './evidence.ts';
import { claimPhrase, restsOnImports, shownSince } from './subjects.ts';

/** With more targets than this, a group lists each claim's targets in one column, unless it compares subjects. */
const mostColumns = 4;

function columnsOf({ report }: ViewContext, claims: ClaimReport[]): TargetReport[] | undefined {
  const used = new Set(claims.flatMap(({ cells }) => cells.map(({ target }) => target)));
  return used.size > mostColumns && !claims.some(({ subjects }) => subjects)
    ? undefined
    : report.targets.filter(({ id }) => used.has(id));
}

function about(context: ViewContext, claim: ClaimReport): Inline {
  const named = ({ id }: { id: string }) =>
    link(claimHref(context, id), titleText(claimsById(context.report).get(id)?.title ?? id));
  const selectors = [
    ...new Map(
      claim.selectors.map(({ target, subject, ...rest }) => [JSON.stringify(rest), { target, ...rest }]),
    ).values(),
  ];
  return [
    strong(titleText(claim.title)),
    specLink(claim.url),
    claim.label && tag('label'),
    aside(claim.description && ownText(claim.description)),
    selectors.length > 0 && aside(['Evidence: ', allOf(selectors, selectorText)]),
    claim.claims.length > 0 && aside(['Rests on: ', allOf(claim.claims, named)]),
  ];
}

function verdictCell(context: ViewContext, claim: ClaimReport): TableCell {
  const worstCell = claim.cells.find((each) => severity(each) === severity(claim));
  const { report } = context;
  const isSplit = subjectsDiffer(claim);
  const showReason: typeof reasonText =
    claim.basis === 'declared'
      ? (reason) => [reasonLabel(reason), separator(': '), ownText(reason.detail)]
      : reasonText;
  // The columns name the subjects, unless its verdicts come from other claims.
  const bySubject =
    claim.claims.length > 0 ? claimPhrase(report, claim) : tallyLine(countSubjects(claim), 'subject');
  const content = [
    isSplit ? bySubject : verdictBlock(claim, worstCell && cellHref(context, worstCell), showReason),
    sinceLine(shownSince(report, claim)),
    !isSplit &&
      restsOnImports(report, claim) &&
      tag(claim.subjects ? 'partly self-reported' : 'self-reported'),
    claim.basis === 'declared' && tag('declared, not measured'),
    changeMark(context, { claim: claim.id }),
    aside(exceptText(claim)),
    claim.note && aside(['Note: ', ownText(claim.note)]),
  ];
  return cell(content, { class: claim.basis === 'measured' && !isSplit ? `vd-${claim.verdict}` : undefined });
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
  const figures = cellFigures(context, claim, found);
  // A claim's only column would repeat its verdict.
  if (isOnly && claim.claims.length === 0) return cell(figures || link(href, 'none'));
  const own = claim.subjects?.find(
    ({ id, verdict }) => id === target.subject.id && verdict === found.verdict,
  );
  return cell([
    verdictBlock(found, href, reasonLabel),
    target.earlierReleases && sinceLine(own?.since),
    was,
    aside(figures),
  ]);
}

function targetsCell(context: ViewContext, claim: ClaimReport): TableCell {
  const line = (each: ClaimCell) =>
    span('vd-line', [
      verdictPhrase(each, cellHref(context, each)),
      ` on ${targetsById(context.report).get(each.target)?.title ?? each.target}`,
      changeMark(context, { claim: claim.id, target: each.target }),
      aside(cellFigures(context, claim, each)),
    ]);
  const lines = claim.cells.toSorted((a, b) => severity(b) - severity(a)).map(line);
  if (lines.length === 0) return cell(noVerdict('no evidence here'));
  return cell(lines.map((each, index) => [index > 0 && separator('; '), each]));
}

function claimRow(context: ViewContext, claim: ClaimReport, columns: TargetReport[] | undefined): TableRow {
  const cells = columns
    ? columns.map((target) => targetCell(context, claim, target, columns.length === 1))
    : [targetsCell(context, claim)];
  // A version or platform that has no evidence for the claim differs from one that has.
  const names = new Set(claim.cells.map(({ target }) => targetsById(context.report).get(target)?.name));
  const isLacking = columns?.some(
    ({ id, name }) => names.has(name) && !claim.cells.some(({ target }) => target === id),
  );
  const differs = isLacking || resultsDiffer(claim.cells);
  return row(about(context, claim), [verdictCell(context, claim), ...cells], {
    id: anchor('c', claim.id),
    class: claim.basis === 'measured' ? undefined : 'vd-declared',
    ...filterable(claim.subjects ?? [claim]),
    ...filterData({
      subject: [...new Set(targetsBehind(context.report, claim).map(({ subject }) => subject.id))],
    }),
    'data-differs': claim.cells.length > 1 || differs ? String(differs) : undefined,
  });
}

function groupSection(context: ViewContext, title: string, claims: ClaimReport[], titled: boolean): Block {
  const columns = columnsOf(context, claims);
  const heads = columns?.map((target) => columnHead(context, target, { targets: columns })) ?? ['By target'];
  const rows = claims.map((claim) => claimRow(context, claim, columns));
  const targets = targetsBehind(context.report, claims);
  // Column heads carry the date, where there are some.
  const stamp = !columns?.length && asOf(context, targets);
  return section(
    titled && heading(2, brief(title) || (claims.every(({ label }) => label) ? 'Labels' : 'Other')),
    table('claims', title || 'Capabilities', ['Capability', 'Verdict', ...heads], rows),
    stamp && footnote('Measured verdicts are ', stamp, '.'),
    testedReleases(targets),
  );
}

/** Claims by targets, of one group or of all. */
export function capabilityPages(context: ViewContext, group?: string): Pages {
  const claims = context.report.claims.filter((claim) => group === undefined || claim.group === group);
  if (claims.length === 0) return [() => paragraph('No capability is claimed.')];
  const titled = group === undefined && claims.some((claim) => claim.group);
  return pagesOf(inGroups(claims), (page) =>
    [...Map.groupBy(page, (claim) => claim.group ?? '')].map(([title, members]) =>
      groupSection(context, title, members, titled),
    ),
  );
}
