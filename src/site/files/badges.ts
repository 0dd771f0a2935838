import { createRequire } from 'node:module';
import { safeName } from '../../util/names.ts';
import { reasons } from '../../model/reasons.ts';
import type { ClaimReport, Report, TargetReport } from '../../model/report.ts';
import { isStale, type Verdict } from '../../model/verdict.ts';
import { safeText } from '../document/safe.ts';
import { publishedTargets } from '../lookup.ts';
import { memo } from '../memo.ts';
import { shortTally } from '../parts/tally.ts';
import { brief, count, total } from '../parts/words.ts';

export interface Badge {
  /** Without its ending. */
  path: string;
  label: string;
  message: string;
  color: string;
}

const colors = { passed: 'brightgreen', failed: 'red', blocked: 'lightgrey' };

const words = (result: Verdict) =>
  result.verdict === 'blocked' ? `blocked: ${reasons[result.reason.code].label}` : result.verdict;

function badge(path: string, label: string, message: string, { verdict }: Verdict): Badge {
  return { path, label: safeText(brief(label, 80)), message: safeText(message), color: colors[verdict] };
}

function targetBadge(target: TargetReport): Badge {
  const { scenarios } = target.counts;

  const isCounted = target.run && total(scenarios) > 0 && !isStale(target);
  const message = isCounted
    ? `${shortTally(scenarios)} of ${count(total(scenarios), 'scenario')}`
    : words(target);
  return badge(`badges/targets/${safeName(target.id)}`, target.title, message, target);
}

function claimBadge(claim: ClaimReport): Badge {
  const except = claim.except.length > 0 ? `, with ${count(claim.except.length, 'exception')}` : '';
  return badge(`badges/claims/${safeName(claim.id)}`, claim.title, words(claim) + except, claim);
}

export const badgesOf = memo((report: Report): Badge[] => [
  ...publishedTargets(report).map(targetBadge),
  ...report.claims.map(claimBadge),
]);

export function badgeSvg({ label, message, color }: Badge): string {
  // Loaded on first use, since `sync` draws no badge.
  const { makeBadge } = createRequire(import.meta.url)('badge-maker') as typeof import('badge-maker');
  return makeBadge({ label, message, color });
}

/** The shape that shields.io's endpoint badges read. */
export const badgeJson = ({ label, message, color }: Badge): string =>
  JSON.stringify({ schemaVersion: 1, label, message, color });
