import type { ClaimReport, Comparison, Report, SubjectReport, TargetReport } from '../model/report.ts';
import { tally, verdictOf, type Tally, type Verdict } from '../model/verdict.ts';
import { outcomeOf, sumTallies } from './compare.ts';
import { namesSubject } from './comparisons.ts';
import { verdictOfEvidence } from './evidence.ts';
import { targetsBehind } from './lookup.ts';
import { decides } from './releases.ts';
import type { TargetInput } from './target.ts';

/** The scored scenarios of the targets, without controls and earlier releases. */
export function totalScenarios(targets: TargetReport[]): Tally {
  return sumTallies(targets.filter(decides).map(({ counts }) => counts.scenarios));
}

/** Whether the project tests several subjects, whose figures must not be summed. */
export function hasSeveralSubjects(inputs: TargetInput[], comparisons: Comparison[]): boolean {
  const named = inputs.filter((input) => !input.target.control && namesSubject(input));
  return comparisons.length > 0 || new Set(named.map(({ target }) => target.subject)).size > 1;
}

/**
 * For each subject, its verdict on each claim that has evidence about it. For a claim about one subject, that is the
 * claim itself. A claim about several is judged again for each, and `areListed` also stores those verdicts in its
 * `subjects`.
 */
export function judgeClaimsBySubject(claims: ClaimReport[], targets: TargetReport[], areListed: boolean) {
  const subjectOf = new Map(targets.map(({ id, subject }) => [id, subject.id]));
  const claimsById = new Map(claims.map((claim) => [claim.id, claim]));
  const judged = new Map<ClaimReport, Map<string, Verdict>>();

  function bySubject(claim: ClaimReport): Map<string, Verdict> {
    const verdicts = judged.get(claim) ?? new Map<string, Verdict>();
    if (judged.has(claim)) return verdicts;
    judged.set(claim, verdicts);
    const cells = Map.groupBy(claim.cells, ({ target }) => subjectOf.get(target) ?? target);
    const dependencies = claim.claims.flatMap(({ id }) => claimsById.get(id) ?? []);
    const ids = [
      ...new Set([
        ...cells.keys(),
        ...dependencies.flatMap((dependency) => [...bySubject(dependency).keys()]),
      ]),
    ];
    if (ids.length <= 1) return ids[0] === undefined ? verdicts : verdicts.set(ids[0], claim);
    const subjects = ids.map((id) => ({
      id,
      ...verdictOfEvidence([
        ...(cells.get(id) ?? []),
        ...dependencies.map((dependency) => bySubject(dependency).get(id) ?? dependency),
      ]),
    }));
    if (areListed) claim.subjects = subjects;
    for (const subject of subjects) verdicts.set(subject.id, subject);
    return verdicts;
  }

  const found = new Map(targets.map(({ subject }) => [subject.id, new Map<string, Verdict>()]));
  for (const claim of claims) {
    for (const [subject, verdict] of bySubject(claim)) found.get(subject)?.set(claim.id, verdict);
  }
  return found;
}

/** A subject's title. If it has none, the title that all its targets share, or else its id. */
function titleOf(id: string, inputs: TargetInput[]): string {
  const own = inputs.filter(({ target }) => target.subject === id && !target.control);
  const titles = new Set(own.map(({ target }) => target.title));
  return own[0]?.subject?.title ?? (titles.size === 1 ? own[0]?.target.title : undefined) ?? id;
}

export function judgeSubjects(
  inputs: TargetInput[],
  targets: TargetReport[],
  claims: Map<string, Map<string, Verdict>>,
): SubjectReport[] {
  return [...Map.groupBy(targets.filter(decides), ({ subject }) => subject.id)].map(([id, own]) => {
    const versions = new Set(own.map(({ version }) => version));
    return {
      ...{ id, title: titleOf(id, inputs), url: own[0]?.subject.url },
      version: versions.size === 1 ? own[0]?.version : undefined,
      ...verdictOfEvidence(own),
      targets: own.map((target) => target.id),
      totals: { scenarios: totalScenarios(own), claims: tally(claims.get(id)?.values() ?? []) },
    };
  });
}

/** A claim narrowed to one subject. It is blocked if it has no evidence about that subject. */
export function claimFor(report: Report, claim: ClaimReport, subject: string): ClaimReport {
  const targets = targetsBehind(report, claim).filter((target) => target.subject.id === subject);
  if (!claim.subjects && (targets.length > 0 || claim.basis === 'declared')) return claim;
  const own = claim.subjects?.find(({ id }) => id === subject);
  const verdict: Verdict = own
    ? verdictOf(own)
    : { verdict: 'blocked', reason: { code: 'no-evidence', detail: `It has no evidence of ${subject}.` } };
  const cells = claim.cells.filter((cell) => targets.some(({ id }) => id === cell.target));
  return { ...claim, ...verdict, since: own?.since, subjects: undefined, cells };
}

/** Whether its subjects got different verdicts, so that no one word would be true of them all. */
export const subjectsDiffer = ({ subjects = [] }: ClaimReport): boolean =>
  new Set(subjects.map(outcomeOf)).size > 1;

/** How many of a claim's subjects got each verdict. */
export const countSubjects = ({ subjects = [] }: ClaimReport): Tally => tally(subjects);

/** One list for each subject, of the claims that it shares with others, and then a list of the remaining claims. */
export function claimLists(report: Report) {
  const shared = (report.subjects ?? []).map((subject) => ({
    subject,
    claims: report.claims
      .filter(({ subjects }) => subjects?.some(({ id }) => id === subject.id))
      .map((claim) => claimFor(report, claim, subject.id)),
  }));
  return [...shared, { subject: undefined, claims: report.claims.filter(({ subjects }) => !subjects) }]
    .filter(({ claims }) => claims.length > 0)
    .map((list) => ({ ...list, counts: tally(list.claims) }));
}
