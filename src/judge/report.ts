import { entryKey, type BaselineEntry } from '../model/baseline.ts';
import type { Claim } from '../model/claims.ts';
import type { BaselineReport, Report } from '../model/report.ts';
import { refersTo } from '../model/target.ts';
import { tally } from '../model/verdict.ts';
import { judgeBaseline } from './baseline.ts';
import { judgeClaims } from './claims.ts';
import { judgeComparisons, shareScenarioLists } from './comparisons.ts';
import { validUntil } from './freshness.ts';
import { judgeGate } from './gate.ts';
import { TargetLookup } from './lookup.ts';
import { successors } from './releases.ts';
import { markSince } from './since.ts';
import { hasSeveralSubjects, judgeClaimsBySubject, judgeSubjects, totalScenarios } from './subjects.ts';
import { timelinesOf } from './timelines.ts';
import { expectedOf, judgeTarget, type TargetInput } from './target.ts';

interface ReportInput {
  title: string;
  targets: TargetInput[];
  claims: Claim[];
  baseline: BaselineEntry[];
  now: Date;
}

/** Whether a baseline entry can keep a skipped check from blocking its scenario. */
export function exempts(entry: Pick<BaselineEntry, 'class' | 'check' | 'expect'>): boolean {
  return entry.class === 'not-applicable' && entry.check !== undefined && entry.expect === 'blocked';
}

const exemption = (target: string, exempt: Set<string>) => (scenario: string, check: string) =>
  exempt.has(entryKey({ target, scenario, check }));

function judgeWithBaseline(
  project: ReportInput,
  exempt: Set<string>,
): { lookups: TargetLookup[]; entries: BaselineReport[]; exempt: Set<string> } {
  const lookups = project.targets.map((input) => {
    const report = judgeTarget(input, exemption(input.target.id, exempt));
    return new TargetLookup(report, expectedOf(input) !== undefined);
  });
  const entries = judgeBaseline(project.baseline, lookups, project.now);
  const lapsed = entries.filter((entry) => entry.state !== 'holds' && exempt.has(entryKey(entry)));
  if (lapsed.length === 0) return { lookups, entries, exempt };
  // Only an entry that holds exempts its check, and that is known only after judging. So judge again without the
  // others.
  return judgeWithBaseline(project, exempt.difference(new Set(lapsed.map(entryKey))));
}

/** Facts in, Report out. Every verdict and count that Verdicts shows is decided here. */
export function judgeReport(input: ReportInput): Report {
  const newer = successors(input.targets.map(({ target }) => target));
  const inputs = shareScenarioLists(
    input.targets.map((each) => ({ ...each, supersededBy: newer.get(each.target.id)?.id })),
  );
  const candidates = input.baseline
    .filter(exempts)
    .flatMap((entry) =>
      input.targets
        .filter(({ target }) => refersTo(entry.target, target.id))
        .map(({ target }) => entryKey({ ...entry, target: target.id })),
    );
  const { lookups, entries, exempt } = judgeWithBaseline({ ...input, targets: inputs }, new Set(candidates));
  const targets = lookups.map(({ report }) => report);
  const claims = judgeClaims(input.claims, lookups);
  const comparisons = judgeComparisons(inputs);
  const areSeveral = hasSeveralSubjects(inputs, comparisons);
  const claimsOf = judgeClaimsBySubject(claims, targets, areSeveral);
  const timelines = timelinesOf(inputs, lookups, (id) => exemption(id, exempt));
  for (const [subject, own] of Map.groupBy(timelines, ({ lookup }) => lookup.report.subject.id)) {
    markSince(own, input.claims, claimsOf.get(subject) ?? new Map());
  }
  return {
    format: 1,
    title: input.title,
    totals: { scenarios: totalScenarios(targets), claims: tally(claims) },
    subjects: areSeveral ? judgeSubjects(inputs, targets, claimsOf) : undefined,
    comparisons: comparisons.length > 0 ? comparisons : undefined,
    validUntil: validUntil(targets, entries),
    gate: judgeGate(targets, entries),
    targets,
    claims,
    baseline: entries,
  };
}
