import type { PolicyChange } from '../model/changes.ts';
import type { ClaimReport, Report } from '../model/report.ts';
import { missingFrom, someOf } from './diff-policy.ts';
import { byId, eachPair } from './diff-verdicts.ts';

function* narrowings(base: ClaimReport, head: ClaimReport): Generator<string> {
  const excepted = missingFrom(base.except, head.except);
  if (excepted.length > 0) yield `it now leaves out ${someOf(excepted)}`;
  const claims = missingFrom(head.claims.map(byId), base.claims.map(byId));
  if (claims.length > 0) yield `it no longer rests on the claim ${someOf(claims)}`;
}

export function claimPolicyChanges(base: Report, head: Report): PolicyChange[] {
  const changes: PolicyChange[] = [];
  eachPair(base.claims, head.claims, byId, ({ id: claim }, before, after) => {
    if (!before || !after) return;
    for (const message of narrowings(before, after))
      changes.push({ kind: 'evidence-narrowed', claim, message });
    if (before.title !== after.title) {
      changes.push({ kind: 'claim-reworded', claim, message: `from "${before.title}" to "${after.title}"` });
    }
  });
  return changes;
}
