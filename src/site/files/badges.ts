import { createRequire } from 'node:module';
import { subjectsById, targetsById } from '../../judge/lookup.ts';
import { withoutRelease } from '../../judge/releases.ts';
import { countSubjects, subjectsDiffer } from '../../judge/subjects.ts';
import { reasons } from '../../model/reasons.ts';
import type { ClaimReport, Report, SubjectReport, TargetReport } from '../../model/report.ts';
import { isStale, type Tally, type Verdict } from '../../model/verdict.ts';
import { memo } from '../../util/memo.ts';
import { safeName } from '../../util/names.ts';
import { restsOnImports } from '../claims/subjects.ts';
import { safeText } from '../document/safe.ts';
import { publishedTargets } from '../lookup.ts';
import { plainText } from '../parts/own-text.ts';
import { shortTally } from '../parts/tally.ts';
import { subjectName } from '../parts/target.ts';
import { brief, count, total } from '../parts/words.ts';

export interface Badge {
  /** Without the file extension. */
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

function figures(scenarios: Tally, result: Verdict, targets: TargetReport[]): string {
  if (!targets.some(({ run }) => run) || total(scenarios) === 0 || isStale(result)) return words(result);
  const caveats = [
    targets.some(({ freshness }) => freshness.state === 'stale') && 'stale: ',
    targets.some(({ incomplete }) => incomplete) && 'incomplete: ',
  ];
  return `${caveats.find(Boolean) ?? ''}${shortTally(scenarios)} of ${count(total(scenarios), 'scenario')}`;
}

/** The newest of a list of releases has a second badge, whose address the next release takes over. */
function targetBadges(target: TargetReport): Badge[] {
  const message = figures(target.counts.scenarios, target, [target]);
  const ids = new Set([target.id, target.supersededBy ? target.id : withoutRelease(target)]);
  return [...ids].map((id) => badge(`badges/targets/${safeName(id)}`, target.title, message, target));
}

function subjectBadge(report: Report, subject: SubjectReport): Badge {
  const targets = subject.targets.flatMap((id) => targetsById(report).get(id) ?? []);
  const message = figures(subject.totals.scenarios, subject, targets);
  return badge(`badges/subjects/${safeName(subject.id)}`, subjectName(report, subject), message, subject);
}

/** One for the claim and, if it is about several subjects, one for each of them. */
function claimBadges(report: Report, claim: ClaimReport): Badge[] {
  const { subjects = [], staleTargets = [] } = claim;
  const staleMark = (result: Verdict, stale: string[]) =>
    stale.length > 0 && !isStale(result) ? ', stale' : '';
  const [path, title] = [`badges/claims/${safeName(claim.id)}`, plainText(claim.title)];
  const except = claim.except.length > 0 ? `, with ${count(claim.except.length, 'exception')}` : '';
  const whole = subjectsDiffer(claim)
    ? `${shortTally(countSubjects(claim))} of ${count(subjects.length, 'subject')}`
    : words(claim);
  const imported = restsOnImports(report, claim) ? `, ${claim.subjects ? 'partly ' : ''}self-reported` : '';
  const each = subjects.flatMap((own) => {
    const subject = subjectsById(report).get(own.id);
    if (!subject) return [];
    const label = `${subjectName(report, subject)}: ${title}`;
    const stale = staleMark(
      own,
      staleTargets.filter((id) => subject.targets.includes(id)),
    );
    return badge(`${path}/${safeName(own.id)}`, label, words(own) + stale + except, own);
  });
  return [badge(path, title, whole + staleMark(claim, staleTargets) + except + imported, claim), ...each];
}

export const badgesOf = memo((report: Report): Badge[] => [
  ...(report.subjects ?? []).map((subject) => subjectBadge(report, subject)),
  ...publishedTargets(report).flatMap(targetBadges),
  ...report.claims.flatMap((claim) => claimBadges(report, claim)),
]);

export function badgeSvg({ label, message, color }: Badge): string {
  // Loaded on first use, since `sync` draws no badge.
  const { makeBadge } = createRequire(import.meta.url)('badge-maker') as typeof import('badge-maker');
  return makeBadge({ label, message, color });
}

/** The shape that shields.io's endpoint badges read. */
export const badgeJson = ({ label, message, color }: Badge): string =>
  JSON.stringify({ schemaVersion: 1, label, message, color });
