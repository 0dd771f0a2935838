import type { TableRow } from 'mdast';
import { targetsBehind } from '../../judge/lookup.ts';
import type { ClaimReport, TargetReport } from '../../model/report.ts';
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
import type { Blocks, Inline } from '../document/nodes.ts';
import { filtered, generatedHref } from '../links.ts';
import { decidingTargets, publishedTargets } from '../lookup.ts';
import { paginate } from '../parts/paging.ts';
import { testedReleases } from '../parts/since.ts';
import { asOf, runStamp, stamp } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { bar, scenarioList, scenarioUnit, tallyLine, targetTally, type ListOf } from '../parts/tally.ts';
import { caveatTags, tag, targetLink } from '../parts/target.ts';
import { verdictPhrase, verdictWords } from '../parts/verdict.ts';
import { andMore, brief, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { gateLine } from './gate.ts';
import { implementations } from './implementations.ts';
import { claimPhrase } from '../claims/subjects.ts';
import { titleText } from '../parts/own-text.ts';

const hasUnscored = ({ report }: ViewContext) =>
  publishedTargets(report).some((target) => scenarioUnit(target) !== 'scenario');

/** The figures of the whole project and, unless it is left out, the gate's state. */
export function totals(context: ViewContext, withGate: boolean): Blocks {
  const { subjects, gate } = context.report;
  const { scenarios, claims } = context.report.totals;
  const targets = decidingTargets(context.report);
  const [only, second] = targets;
  const claimsWith: ListOf = (verdict) => filtered(generatedHref(context, 'capabilities'), { verdict });
  // With several targets there is no single list of scenarios, so the total links to the table of targets.
  const scenariosWith: ListOf =
    only && !second
      ? scenarioList(context, only)
      : (verdict) => filtered(generatedHref(context, 'index'), { verdict });
  const tile = (title: string, ...content: Inline[]) =>
    paragraph(span('vd-tile-title', title), separator(': '), content);
  const gateTile = withGate && gate.state !== 'none' && tile('Gate', gateLine(context));
  // A sum over several subjects would describe none of them.
  if (subjects) return [implementations(context, subjects), gateTile && box({ class: 'vd-tiles' }, gateTile)];
  return box({ class: 'vd-tiles' }, [
    total(claims) > 0 && tile('Capabilities', bar(claims), tallyLine(claims, 'claim', claimsWith)),
    total(scenarios) > 0 &&
      tile(
        'Scenarios',
        bar(scenarios),
        tallyLine(scenarios, hasUnscored(context) ? 'scored scenario' : 'scenario', scenariosWith),
      ),
    gateTile,
  ]);
}

/** The words that a visitor needs in order to read the figures. */
export const terms = (context: ViewContext): Blocks =>
  footnote(
    ['A ', strong('scenario'), ' is one test, and a ', strong('target'), ' is what it was run on. '],
    [strong('Blocked'), ' means not shown to work or to fail, for a reason that is always given.'],
    hasUnscored(context) && [
      ' ',
      strong('Scored'),
      ' scenarios are those that count: the rest are published too, and left out of the totals.',
    ],
  );

function targetRow(context: ViewContext, target: TargetReport): TableRow {
  const { subject, role, protocol, platform, title } = target;
  const isSaid = (part: string) => title.toLowerCase().includes(part.toLowerCase());
  const parts = [subject.title !== target.name && subject.title, target.version, role, protocol, platform];
  const rest = parts.filter((part) => part && !isSaid(part)).join(' · ');
  // `platform` is only a label that the user typed, so the observed system is shown too.
  const system = platform && target.run?.system;
  const { scenarios } = target.counts;
  const verdicts = verdictWords.filter((word) => scenarios[word] > 0);
  return row(
    [targetLink(context, target), aside(rest), system && aside(stamp(`ran on ${brief(system)}`))],
    [
      cell(verdicts.length > 0 ? targetTally(context, target) : verdictPhrase(target)),
      cell([runStamp(context, target), caveatTags(target)]),
    ],
    { 'data-v': verdicts.join(' ') || target.verdict },
  );
}

export function overview(context: ViewContext, chosen: readonly TargetReport[] | undefined): Blocks {
  const { report } = context;
  if (!chosen && report.subjects) return implementations(context, report.subjects);
  const rows = (chosen ?? publishedTargets(report)).map((target) => targetRow(context, target));
  return table('overview', 'Results by target', ['Target', 'Results', 'As of'], rows);
}

/** Each claim in a line: labels first, and then what works. */
export function claimList(context: ViewContext): Blocks {
  const { claims } = context.report;
  const rank = ({ label, verdict }: ClaimReport) => (label ? -1 : verdictWords.indexOf(verdict));
  const [shown = []] = paginate(claims.toSorted((a, b) => rank(a) - rank(b)));
  const lines = shown.map((claim) => [
    link(claimHref(context, claim.id), strong(titleText(claim.title))),
    separator(': '),
    span('vd-line', [
      claimPhrase(context.report, claim),
      claim.label && tag('label'),
      claim.basis === 'declared' && tag('declared'),
    ]),
    aside(exceptText(claim)),
    aside(claim.group && brief(claim.group)),
  ]);
  const targets = targetsBehind(context.report, shown);
  const stamp = asOf(context, targets);
  return [
    lines.length > 0 && box({ class: 'vd-grid' }, bullets(lines)),
    stamp && footnote('Measured verdicts are ', stamp, '.'),
    testedReleases(targets),
    shown.length < claims.length &&
      footnote(andMore(claims.length - shown.length, generatedHref(context, 'capabilities'))),
  ];
}
