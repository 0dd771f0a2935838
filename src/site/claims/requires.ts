import { claimsById, targetsBehind, targetsById } from '../../judge/lookup.ts';
import { subjectsDiffer } from '../../judge/subjects.ts';
import type { ClaimCell, ClaimReport } from '../../model/report.ts';
import { aside, box, bullets, code, footnote, link, paragraph, strong } from '../document/nodes.ts';
import type { Block, Blocks, Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { listHref } from '../links.ts';
import { ownText, titleText } from '../parts/own-text.ts';
import { asOf } from '../parts/stamp.ts';
import { targetLink } from '../parts/target.ts';
import { reasonText, verdictPhrase } from '../parts/verdict.ts';
import { brief, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { cellFigures, cellHref, claimHref, exceptText, itemId } from './evidence.ts';
import { claimPhrase } from './subjects.ts';

function cellLine(context: ViewContext, claim: ClaimReport, cell: ClaimCell): Inline {
  const target = targetsById(context.report).get(cell.target);
  const open = cell.items.filter(({ verdict }) => verdict !== 'passed');
  const { scenarios, checks } = cell.counts;
  const openCount = scenarios.failed + scenarios.blocked + checks.failed + checks.blocked;
  const named = (item: ClaimCell['items'][number]) =>
    link(scenarioHref(context, cell.target, item.scenario), code(itemId(item)));
  return [
    [target ? targetLink(context, target) : cell.target, ': ', verdictPhrase(cell, cellHref(context, cell))],
    aside(cellFigures(context, claim, cell)),
    open.length > 0 &&
      aside([
        'Still to pass: ',
        someOf(open, named, listHref(context, cell.target, { claim: claim.id }), openCount),
      ]),
  ];
}

function claimLine(context: ViewContext, dependency: ClaimReport['claims'][number]): Inline {
  const title = claimsById(context.report).get(dependency.id)?.title ?? dependency.id;
  return [
    [link(claimHref(context, dependency.id), titleText(title)), ': ', verdictPhrase(dependency)],
    dependency.verdict === 'blocked' && aside(brief(dependency.reason.detail)),
  ];
}

/** A claim's requirements, unmet ones first. */
export function requires(context: ViewContext, claim: ClaimReport): Block {
  const dependencies = [...claim.cells, ...claim.claims];
  const open = dependencies.filter(({ verdict }) => verdict !== 'passed');
  const met = dependencies.filter(({ verdict }) => verdict === 'passed');
  const lines = (some: typeof dependencies) =>
    bullets(
      some.map((each) => ('target' in each ? cellLine(context, claim, each) : claimLine(context, each))),
    );
  const stamp = asOf(context, targetsBehind(context.report, claim));
  const standing =
    claim.label &&
    !subjectsDiffer(claim) &&
    (claim.verdict === 'passed' ? 'This label is earned.' : 'This label is not earned.');
  return box({ class: `vd-card vd-${claim.verdict}` }, [
    paragraph(
      [strong(titleText(claim.title)), ' ', claimPhrase(context.report, claim, claimHref(context, claim.id))],
      aside(exceptText(claim)),
      aside([
        standing,
        standing && claim.description && ' ',
        claim.description && ownText(claim.description),
      ]),
      claim.note && aside(['Note: ', ownText(claim.note)]),
    ),
    dependencies.length === 0 &&
      claim.verdict === 'blocked' &&
      paragraph('Nothing is measured for it yet; ', reasonText(claim.reason)),
    open.length > 0 && [paragraph('It would require these to pass:'), lines(open)],
    met.length > 0 && [paragraph(open.length > 0 ? 'Already met:' : 'It rests on:'), lines(met)],
    stamp && footnote('Results are ', stamp, '.'),
  ]);
}

export function labels(context: ViewContext): Blocks {
  return context.report.claims.map((claim) => claim.label && requires(context, claim));
}
