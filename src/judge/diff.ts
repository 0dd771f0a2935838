import { isClaimCell, isRegression, type Changes, type ResultChange } from '../model/changes.ts';
import type { Report, TargetReport } from '../model/report.ts';
import { policyChanges } from './diff-policy.ts';
import { idOf, claimChanges, eachPair, scenarioChanges, worstFirst } from './diff-results.ts';
import { interfaceChanges } from './interface/changes.ts';
import { claimsById, targetsBehind } from './lookup.ts';
import { alignReleases, decides } from './releases.ts';

/** The targets to compare. Controls are meant to fail and earlier releases are history, so neither can regress. */
const published = (report: Report) => report.targets.filter(decides);

/** The targets that did not run because a secret was withheld. Their missing results are no regression. */
function notCompared(head: Report): Changes['notCompared'] {
  return published(head)
    .filter(({ run }) => run?.secretsWithheld)
    .map(({ id, incomplete }) => ({ target: id, detail: incomplete?.detail ?? '' }));
}

function resultChanges(base: Report, head: Report): ResultChange[] {
  const untested = new Set(notCompared(head).map(({ target }) => target));
  function restsOnUntested(id = ''): boolean {
    const claim = claimsById(head).get(id);
    return claim !== undefined && targetsBehind(head, claim).some((target) => untested.has(target.id));
  }
  const isUntested = ({ target, claim, after }: ResultChange) =>
    target
      ? untested.has(target)
      : untested.size > 0 && after?.verdict === 'blocked' && restsOnUntested(claim);

  const changes = [claimChanges(base.claims, head.claims).filter((change) => !isUntested(change))];
  eachPair(published(base), published(head), idOf, ({ id }, before, after) => {
    if (untested.has(id)) return;
    // The scenarios of a target's first run count as added, and not as fixed.
    const known = before?.run || !after?.run ? before?.scenarios : undefined;
    changes.push(scenarioChanges(id, known ?? [], after?.scenarios ?? []));
  });
  return worstFirst(changes.flat());
}

function staleness(base: Report | undefined, head: Report): Changes['staleness'] {
  const isStale = (target: TargetReport) => target.freshness.state === 'stale';
  const wasStale = new Set(base?.targets.filter(isStale).map(idOf));
  return head.targets
    .map((target) => ({ target: target.id, before: wasStale.has(target.id), after: isStale(target) }))
    .filter(({ before, after }) => before || after);
}

function countChanges(results: ResultChange[]): Changes['counts'] {
  const counts: Changes['counts'] = {};
  for (const change of results) {
    if (!isClaimCell(change)) (counts[change.kind] ??= { claim: 0, scenario: 0, check: 0 })[change.unit]++;
  }
  return counts;
}

/** What differs between two Reports. `base` is undefined where there was no project yet. */
export function diffReports(base: Report | undefined, head: Report, label: string): Changes {
  const firstRun = !base?.targets.some(({ run }) => run);
  const aligned = base && alignReleases(base, head);
  const results = aligned && !firstRun ? resultChanges(aligned, head) : [];
  const offered = new Map(aligned && published(aligned).map((target) => [target.id, target.interface]));
  const interfaces = interfaceChanges(
    published(head).map(({ id, interface: after }) => ({ target: id, before: offered.get(id), after })),
  );
  return {
    format: 1,
    base: label,
    firstRun,
    regressed:
      results.some((change) => isRegression(change) && !isClaimCell(change)) ||
      interfaces.some(({ impact }) => impact === 'breaking'),
    counts: countChanges(results),
    gate: {
      state: head.gate.state,
      causes: head.gate.causes.map(({ cause, count }) => ({ cause, count })),
    },
    totals: head.totals,
    severalSubjects: head.subjects && true,
    targets: published(head).map(({ id, counts }) => ({ id, scenarios: counts.scenarios })),
    results,
    interface: interfaces,
    policy: base ? policyChanges(base, head) : [],
    staleness: staleness(base, head),
    notCompared: notCompared(head),
  };
}
