import { toString } from 'mdast-util-to-string';
import { targetsBehind } from '../../judge/lookup.ts';
import type { ClaimReport, TargetReport } from '../../model/report.ts';
import { aside, footnote, paragraph, phrasing, span, strong, styled } from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { ownText, titleText } from '../parts/own-text.ts';
import { asOf } from '../parts/stamp.ts';
import { brief, withFullStop } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { claimHref, exceptText } from './evidence.ts';
import { claimPhrase } from './subjects.ts';

/** A verdict in a sentence, with its date as a tooltip. */
export function dated(context: ViewContext, targets: TargetReport[], verdict: Inline): Inline {
  return styled(span(undefined, verdict), { title: toString(phrasing(asOf(context, targets))) || undefined });
}

export function claimVerdict(context: ViewContext, claim: ClaimReport): Inline {
  const except = exceptText(claim);
  return [
    claimPhrase(context.report, claim, claimHref(context, claim.id)),
    except && [' ', span('vd-except', ['(', except, ')'])],
  ];
}

/** The line above a `:::claim` block, or the notice that replaces the block while the claim does not pass. */
export function claimNotice(context: ViewContext, claim: ClaimReport): Blocks {
  const stamp = asOf(context, targetsBehind(context.report, claim));
  const title = titleText(claim.title);
  const verdict = [claimVerdict(context, claim), stamp && [', ', stamp], '.'];
  const note = claim.note && [' Note: ', ownText(withFullStop(brief(claim.note)))];
  if (claim.verdict === 'passed') return footnote(title, ': ', verdict, note);
  const detail = claim.verdict === 'blocked' && aside(brief(claim.reason.detail), ' ');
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
