import type { PolicyChange } from '../model/changes.ts';
import { fits } from '../util/pattern.ts';
import type { ClaimReport, Report, ScenarioResult } from '../model/report.ts';
import { missingFrom, someOf } from './diff-policy.ts';
import { byId, eachPair } from './diff-verdicts.ts';
import { TargetLookup } from './lookup.ts';
import { looksIn } from './releases.ts';

type Selector = ClaimReport['selectors'][number];

/** The checks that selectors pick in each scenario of a target: some patterns, or `true` for all of it. */
function picks(selectors: Selector[], lookup: TargetLookup): Map<ScenarioResult, string[] | true> {
  const picked = new Map<ScenarioResult, string[] | true>();
  for (const selector of selectors) {
    const { scenarios, checks, scored = !scenarios } = selector;
    if (!looksIn(selector, lookup.report)) continue;
    for (const scenario of (scenarios ?? ['*']).flatMap((pattern) =>
      lookup.matching(pattern, selector.group),
    )) {
      if (scored && !scenario.scored) continue;
      const earlier = picked.get(scenario) ?? [];
      picked.set(scenario, earlier === true || !checks || earlier.concat(checks));
    }
  }
  return picked;
}

/** The results that the old selectors pick and the new ones do not. Reworded globs that pick the same lose none. */
function lostResults(before: Selector[], after: Selector[], lookup: TargetLookup): string[] {
  const kept = picks(after, lookup);
  const covers = (checks: string[] | true, id: string) =>
    checks === true || checks.some((each) => fits(each, id));
  return [...picks(before, lookup)].flatMap(([scenario, checks]) => {
    const now = kept.get(scenario) ?? [];
    const ids =
      checks === true && !kept.has(scenario)
        ? [scenario.id]
        : scenario.checks
            .filter(({ id }) => covers(checks, id) && !covers(now, id))
            .map(({ id }) => `${scenario.id}:${id}`);
    return ids.map((id) => `${id} on ${lookup.report.id}`);
  });
}

function* narrowings(base: ClaimReport, head: ClaimReport, lookups: TargetLookup[]): Generator<string> {
  const excepted = missingFrom(base.except, head.except);
  if (excepted.length > 0) yield `it now leaves out ${someOf(excepted)}`;
  const claims = missingFrom(head.claims.map(byId), base.claims.map(byId));
  if (claims.length > 0) yield `it no longer rests on the claim ${someOf(claims)}`;
  const targetsOf = ({ cells }: ClaimReport) => cells.map(({ target }) => target);
  const targets = missingFrom(targetsOf(head), targetsOf(base));
  if (targets.length > 0) yield `it has no evidence from ${someOf(targets)} any more`;

  const textOf = ({ selectors }: ClaimReport) =>
    JSON.stringify(
      selectors.map(({ target, subject, group, scenarios, checks, scored }) => [
        target,
        subject,
        group,
        scenarios,
        checks,
        scored,
      ]),
    );
  if (textOf(base) === textOf(head)) return;
  const lost = lookups
    .filter(({ report }) => !targets.includes(report.id))
    .flatMap((lookup) => lostResults(base.selectors, head.selectors, lookup));
  if (lost.length > 0) yield `it no longer names ${someOf([...new Set(lost)])}`;
}

export function claimPolicyChanges(base: Report, head: Report): PolicyChange[] {
  const changes: PolicyChange[] = [];
  // The head's results count too: a change can add a failing test and narrow the claim around it.
  const lookups = [...base.targets, ...head.targets].map((target) => new TargetLookup(target, false));
  eachPair(base.claims, head.claims, byId, ({ id: claim }, before, after) => {
    if (!before || !after) return;
    for (const message of narrowings(before, after, lookups))
      changes.push({ kind: 'evidence-narrowed', claim, message });
    if (before.title !== after.title) {
      changes.push({ kind: 'claim-reworded', claim, message: `from "${before.title}" to "${after.title}"` });
    }
  });
  return changes;
}
