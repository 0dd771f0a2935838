import { toString } from 'mdast-util-to-string';
import { outcomeOf } from '../../judge/compare.ts';
import { subjectsById, targetsBehind, targetsById } from '../../judge/lookup.ts';
import { subjectsDiffer } from '../../judge/subjects.ts';
import { sinceText, type Since } from '../../model/release.ts';
import type { ClaimReport, Report } from '../../model/report.ts';
import { joined, phrasing, type Inline } from '../document/nodes.ts';
import { subjectName, tag } from '../parts/target.ts';
import { verdictPhrase, verdictWords } from '../parts/verdict.ts';
import { count, namedInSummary } from '../parts/words.ts';

/** The `since` of a claim about one subject. With one release tested, it would say no more than the version. */
export function shownSince(report: Report, claim: ClaimReport): Since | undefined {
  return targetsBehind(report, claim).some(({ earlierReleases }) => earlierReleases)
    ? claim.since
    : undefined;
}

export const restsOnImports = (report: Report, claim: ClaimReport): boolean =>
  targetsBehind(report, claim).some(({ selfReported }) => selfReported);

function nameAndSince(report: Report, { id, since }: { id: string; since?: Since }): string {
  const subject = subjectsById(report).get(id);
  if (!subject) return id;
  const hasPast = subject.targets.some((each) => targetsById(report).get(each)?.earlierReleases);
  return subjectName(report, subject) + (since && hasPast ? ` (${sinceText(since)})` : '');
}

/** A claim's verdict for a sentence: "passed, since 2.0" or "passed for A 2.0, B 1.1; failed for C 0.3". */
export function claimPhrase(report: Report, claim: ClaimReport, href?: string): Inline {
  if (!claim.subjects || !subjectsDiffer(claim)) {
    const since = shownSince(report, claim);
    return [
      verdictPhrase(claim, href),
      since && `, ${sinceText(since)}`,
      restsOnImports(report, claim) && tag(claim.subjects ? 'partly self-reported' : 'self-reported'),
    ];
  }
  const inOrder = claim.subjects.toSorted(
    (a, b) => verdictWords.indexOf(a.verdict) - verdictWords.indexOf(b.verdict),
  );
  const parts = [...Map.groupBy(inOrder, outcomeOf).values()].map((alike) => {
    const names =
      alike.length > namedInSummary
        ? count(alike.length, 'subject')
        : alike.map((own) => nameAndSince(report, own)).join(', ');
    return alike[0] && [verdictPhrase(alike[0], href), ` for ${names}`];
  });
  return joined(parts, '; ');
}

/** The same as plain text. */
export const claimWords = (report: Report, claim: ClaimReport): string =>
  toString(phrasing(claimPhrase(report, claim)));
