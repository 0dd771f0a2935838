import type { Claim, Selector } from '../model/claims.ts';
import type { ClaimReport } from '../model/report.ts';
import { blocked, verdictOf } from '../model/verdict.ts';
import { describeSelectors, judgeEvidence, verdictOfEvidence } from './evidence.ts';
import type { TargetLookup } from './lookup.ts';

export function judgeClaims(claims: Claim[], targets: TargetLookup[]): ClaimReport[] {
  const byId = new Map(claims.map((claim) => [claim.id, claim]));
  const stale = new Set(
    targets.flatMap(({ report }) => (report.freshness.state === 'stale' ? report.id : [])),
  );
  const judged = new Map<Claim, ClaimReport | undefined>();

  function judge(claim: Claim): ClaimReport | undefined {
    if (judged.has(claim)) return judged.get(claim);
    // Set before its evidence is judged, so that a cycle of claims cannot recurse for ever.
    judged.set(claim, undefined);
    const { id, title, description, url, group, note, evidence = [], except = [] } = claim;
    const selectors = evidence.filter((item): item is Selector => !('claim' in item));
    const cells = judgeEvidence(selectors, except, targets);
    const under = evidence
      .filter((item) => 'claim' in item)
      .map((item) => {
        const other = byId.get(item.claim);
        return { id: item.claim, report: other && judge(other) };
      });
    const restsOn = under.map((each) => ({
      id: each.id,
      ...verdictOfEvidence(each.report ? [each.report] : []),
    }));
    const staleTargets = new Set([
      ...cells.map(({ target }) => target),
      ...under.flatMap((each) => each.report?.staleTargets ?? []),
    ]).intersection(stale);
    const report: ClaimReport = {
      ...{ id, title, description, url, group, note },
      ...verdictOf(
        claim.blocked
          ? blocked(claim.blocked.code, claim.blocked.detail)
          : verdictOfEvidence([...cells, ...restsOn]),
      ),
      label: claim.label || undefined,
      staleTargets: staleTargets.size > 0 ? [...staleTargets] : undefined,
      basis: claim.blocked ? 'declared' : evidence.length > 0 ? 'measured' : 'none',
      selectors: describeSelectors(selectors),
      // It inherits the exceptions of the claims that it rests on.
      except: [
        ...new Set([
          ...except,
          ...selectors.flatMap((selector) => selector.except ?? []),
          ...under.flatMap((each) => each.report?.except ?? []),
        ]),
      ],
      cells,
      claims: restsOn,
    };
    judged.set(claim, report);
    return report;
  }

  return claims.flatMap((claim) => judge(claim) ?? []);
}
