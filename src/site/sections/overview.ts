import type { TableRow } from 'mdast';
import type { TargetReport } from '../../model/report.ts';
import { claimHref, exceptText } from '../claims/evidence.ts';
import {
  aside,
  box,
  bullets,
  footnote,
  link,
  paragraph,
  separator,
  span,
  strong,
} from '../document/nodes.ts';
import type { Blocks } from '../document/nodes.ts';
import { generatedHref } from '../links.ts';
import { publishedTargets, targetsBehind } from '../lookup.ts';
import { paginate } from '../parts/paging.ts';
import { asOf, runStamp } from '../parts/stamp.ts';
import { plainRow, table } from '../parts/table.ts';
import { bar, scenarioUnit, tallyLine, targetTally } from '../parts/tally.ts';
import { caveatTags, tag, targetLink } from '../parts/target.ts';
import { verdictPhrase } from '../parts/verdict.ts';
import { andMore, brief, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { gateLine } from './gate.ts';

/** The figures of the whole project, and the gate's state. */
export function totals(context: ViewContext): Blocks {
  const { scenarios, claims } = context.report.totals;
  const isScored = publishedTargets(context.report).some((target) => scenarioUnit(target) !== 'scenario');
  const tile = (title: string, ...content: Parameters<typeof paragraph>) =>
    paragraph(span('vd-tile-title', title), separator(': '), content);
  return box({ class: 'vd-tiles' }, [
    total(claims) > 0 && tile('Capabilities', bar(claims), tallyLine(claims, 'claim')),
    total(scenarios) > 0 &&
      tile('Scenarios', bar(scenarios), tallyLine(scenarios, isScored ? 'scored scenario' : 'scenario')),
    tile('Gate', gateLine(context)),
  ]);
}

function targetRow(context: ViewContext, target: TargetReport): TableRow {
  const { subject, role, protocol, platform, title } = target;
  const isSaid = (part: string) => title.toLowerCase().includes(part.toLowerCase());
  const parts = [subject.title !== target.name && subject.title, role, protocol, platform];
  const rest = parts.filter((part) => part && !isSaid(part)).join(' · ');
  return plainRow(
    [targetLink(context, target), aside(rest)],
    total(target.counts.scenarios) > 0 ? targetTally(target) : verdictPhrase(target),
    [runStamp(context, target), caveatTags(target)],
  );
}

export function overview(context: ViewContext, targets: readonly TargetReport[]): Blocks {
  const rows = targets.map((target) => targetRow(context, target));
  return table('overview', 'Results by target', ['Target', 'Results', 'As of'], rows);
}

/** Each claim in a line, labels first. */
export function claimList(context: ViewContext): Blocks {
  const { claims } = context.report;
  const [shown = []] = paginate(claims.toSorted((a, b) => Number(b.label ?? 0) - Number(a.label ?? 0)));
  const lines = shown.map((claim) => [
    link(claimHref(context, claim.id), strong(brief(claim.title))),
    separator(': '),
    span('vd-line', [
      verdictPhrase(claim),
      claim.label && tag('label'),
      claim.basis === 'declared' && tag('declared'),
    ]),
    aside(exceptText(claim)),
    aside(claim.group && brief(claim.group)),
  ]);
  const stamp = asOf(
    context,
    shown.flatMap((claim) => targetsBehind(context.report, claim)),
  );
  return [
    lines.length > 0 && box({ class: 'vd-grid' }, bullets(lines)),
    stamp && footnote('Measured verdicts are ', stamp, '.'),
    shown.length < claims.length &&
      footnote(andMore(claims.length - shown.length, generatedHref(context, 'capabilities'))),
  ];
}
