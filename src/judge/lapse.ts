import type { ClaimReport, Report, TargetReport } from '../model/report.ts';
import { blocked, tally, type Verdict } from '../model/verdict.ts';
import { hasExpired } from './baseline.ts';
import { countResults } from './counts.ts';
import { markStale, outlivedTargets, tooOld, validUntil } from './freshness.ts';
import { judgeGate } from './gate.ts';
import { claimsById, targetsBehind } from './lookup.ts';
import { judgeClaimsBySubject, totalScenarios } from './subjects.ts';

const stale = blocked('stale', 'Its evidence is now older than its limit.');

const lapsed = <Result extends Verdict>(result: Result, isOld = true): Result =>
  isOld && result.verdict === 'passed' ? { ...result, ...stale } : result;

function lapsedTarget(published: TargetReport): TargetReport {
  const target = lapsed(structuredClone(published));
  target.freshness = { state: 'stale', detail: tooOld(target.policy.maxAge ?? 0) };
  if (target.run) markStale(target.scenarios, target.run, target.freshness);
  return { ...target, ...countResults(target.scenarios, target.incomplete) };
}

function lapsedClaims(report: Report, old: TargetReport[]): ClaimReport[] {
  function oldBehind(id: string): TargetReport[] {
    const claim = claimsById(report).get(id);
    return claim ? targetsBehind(report, claim).filter((target) => old.includes(target)) : [];
  }
  return report.claims.map((claim) => {
    const behind = oldBehind(claim.id);
    return {
      ...lapsed(claim, behind.length > 0),
      cells: claim.cells.map((cell) =>
        behind.some(({ id }) => id === cell.target)
          ? { ...lapsed(cell), items: cell.items.map((item) => lapsed(item)) }
          : cell,
      ),
      claims: claim.claims.map((dependency) => lapsed(dependency, oldBehind(dependency.id).length > 0)),
      subjects: claim.subjects?.map((own) =>
        lapsed(
          own,
          behind.some(({ subject }) => subject.id === own.id),
        ),
      ),
    };
  });
}

/**
 * A published Report, updated to the time `now`: passes older than `maxAge` go stale, and baseline entries expire.
 * Returns the same object if nothing changed.
 */
export function reportAt(report: Report, now: Date): Report {
  const old = outlivedTargets(report, now);
  const expired = new Set(
    report.baseline.filter((entry) => entry.state === 'holds' && hasExpired(entry, now)),
  );
  if (old.length + expired.size === 0) return report;
  const targets = report.targets.map((target) => (old.includes(target) ? lapsedTarget(target) : target));
  const baseline = report.baseline.map((entry) =>
    expired.has(entry) ? { ...entry, state: 'expired' as const } : entry,
  );
  const claims = lapsedClaims(report, old);
  const claimsOf = judgeClaimsBySubject(claims, targets, false);
  const subjects = report.subjects?.map((subject) => {
    const isOwn = ({ id }: TargetReport) => subject.targets.includes(id);
    const totals = {
      scenarios: totalScenarios(targets.filter(isOwn)),
      claims: tally(claimsOf.get(subject.id)?.values() ?? []),
    };
    return { ...lapsed(subject, old.some(isOwn)), totals };
  });
  return {
    ...{ ...report, targets, baseline, claims, subjects },
    totals: { scenarios: totalScenarios(targets), claims: tally(claims) },
    validUntil: validUntil(targets, baseline),
    gate: judgeGate(targets, baseline),
  };
}
