import type { ClaimReport, ScenarioResult, TargetReport } from '../../model/report.ts';
import { aside, paragraph, span, strong, styled, type Blocks, type Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { targetsBehind } from '../lookup.ts';
import { footnote } from '../parts/paging.ts';
import { asOf } from '../parts/stamp.ts';
import { verdictPhrase } from '../parts/verdict.ts';
import { brief, withFullStop } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { claimHref } from './capabilities.ts';
import { exceptText } from './evidence.ts';

export function claimVerdict(context: ViewContext, claim: ClaimReport): Inline {
  const except = exceptText(claim);
  return [
    verdictPhrase(claim, claimHref(context, claim.id)),
    except && [' ', span('vd-except', ['(', except, ')'])],
  ];
}

export function scenarioVerdict(
  context: ViewContext,
  target: TargetReport,
  scenario: ScenarioResult,
): Inline {
  return verdictPhrase(scenario, scenarioHref(context, target.id, scenario.id));
}

/** What stands above prose that rests on a claim, or in its place while the claim does not pass. */
export function claimNotice(context: ViewContext, claim: ClaimReport): Blocks {
  const stamp = asOf(context, targetsBehind(context.report, claim));
  const title = brief(claim.title, 300);
  const verdict = [claimVerdict(context, claim), stamp && [', ', stamp], '.'];
  const note = claim.note && ` Note: ${withFullStop(brief(claim.note, 1000))}`;
  if (claim.verdict === 'passed') return footnote(`${title}: `, verdict, note);
  const detail = claim.verdict === 'blocked' && aside(brief(claim.reason.detail, 400), ' ');
  const notice = paragraph(
    strong(title),
    ': ',
    verdict,
    ' Text that rests on this claim is withheld until it passes.',
    note,
    detail,
  );
  return styled(notice, { class: 'vd-callout vd-info' });
}
