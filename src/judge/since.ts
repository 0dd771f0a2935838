import type { Claim } from '../model/claims.ts';
import type { ReasonCode } from '../model/reasons.ts';
import { compareReleases, isSameRelease, type Since } from '../model/release.ts';
import { measured, type Reason, type Verdict } from '../model/verdict.ts';
import { judgeClaims } from './claims.ts';
import { TargetLookup } from './lookup.ts';
import { absentScenario } from './scenario.ts';
import { wholeRun } from './target.ts';
import type { Timeline } from './timelines.ts';

/** What one release showed of a feature: `+` it works, `-` it does not, `?` nothing either way. */
type Support = '+' | '-' | '?';

/** These reason codes show that the feature is absent. With any other, it is unknown. */
const absences: ReasonCode[] = ['not-built', 'capability-not-declared', 'version-not-served'];

function supportIn(result: Verdict | undefined): Support {
  const verdict = result && measured(result);
  if (verdict?.verdict === 'blocked') return absences.includes(verdict.reason.code) ? '-' : '?';
  return !verdict ? '?' : verdict.verdict === 'passed' ? '+' : '-';
}

/** `past` has one `Support` for each of the releases, oldest first. */
function sinceOf(now: Support, past: string, releases: string[]): Since | undefined {
  if (now === '?') return undefined;
  const before = past.lastIndexOf(now === '+' ? '-' : '+');
  const [previous, release] = [releases[before], releases[past.indexOf(now, before + 1)]];
  if (!previous && (now === '-' || !release)) return undefined;
  const untested = releases.filter((_, index) => index > before && past[index] === '?');
  return {
    change: now === '+' ? 'passes' : 'regressed',
    ...(release && { release }),
    ...(previous && { previous }),
    ...(untested.length > 0 && { untested }),
  };
}

/** Sets `since` on each result. Results with the same history share one object, to save memory. */
function mark(results: (Verdict & { since?: Since })[], pasts: string[], releases: string[]): void {
  const known = new Map<string, Since | undefined>();
  results.forEach((result, index) => {
    const [now, past = ''] = [supportIn(result), pasts[index]];
    if (!known.has(now + past)) known.set(now + past, sinceOf(now, past, releases));
    const since = known.get(now + past);
    if (since) result.since = since;
  });
}

const notTested: Reason = { code: 'not-run', detail: 'This release was not tested.' };

function lookupAt({ lookup, earlier }: Timeline, release: string): TargetLookup | undefined {
  if (isSameRelease(lookup.report.release, release)) return lookup;
  const report = earlier.find((each) => isSameRelease(each.release, release))?.judge();
  if (!report) return undefined;
  // Scenarios that were added since are blocked, so that a claim cannot pass there on a part of its evidence.
  const had = new Set(report.scenarios.map(({ id }) => id));
  const added = lookup.report.scenarios
    .filter(({ id }) => id !== wholeRun && !had.has(id))
    .map(({ id, scored, group }) => ({ ...absentScenario(id, scored, notTested), group }));
  const scenarios = report.scenarios.concat(added);
  return new TargetLookup(
    { ...report, id: lookup.report.id, supersededBy: undefined, scenarios },
    lookup.hasList,
  );
}

/** A target with no results, for a release that it did not test. It blocks the claims that need it. */
const untestedLookup = ({ lookup }: Timeline) =>
  new TargetLookup(
    {
      ...lookup.report,
      ...{ run: undefined, scenarios: [], verdict: 'blocked' },
      reason: notTested,
    },
    false,
  );

/**
 * Sets `since` on one subject's scenarios, and on `verdicts`, its verdict on each claim by the claim's id. Only one
 * release's results are in memory at a time.
 */
export function markSince(timelines: Timeline[], claims: Claim[], verdicts: Map<string, Verdict>): void {
  const releases = timelines
    .flatMap(({ lookup, earlier }) => [lookup.report, ...earlier].flatMap(({ release }) => release ?? []))
    .sort(compareReleases)
    .filter((release, index, all) => !isSameRelease(release, all[index - 1]));
  if (releases.length === 0) return;

  const tracks = timelines.map((timeline) => ({
    ...{ timeline, scenarios: timeline.lookup.report.scenarios },
    ...{ releases: [] as string[], pasts: [] as string[] },
  }));
  const claimPasts = new Map<string, string>();
  for (const release of releases) {
    const lookups = tracks.map(({ timeline, scenarios, releases: own, pasts }) => {
      const then = lookupAt(timeline, release);
      if (!then) return untestedLookup(timeline);
      own.push(release);
      scenarios.forEach((scenario, index) => {
        const result = then === timeline.lookup ? scenario : then.named(scenario.id)[0];
        pasts[index] = (pasts[index] ?? '') + supportIn(result);
      });
      return then;
    });
    const isCurrent = lookups.every((lookup, index) => lookup === timelines[index]?.lookup);
    const then = isCurrent
      ? verdicts
      : judgeClaims(claims, lookups).map((claim) => [claim.id, claim] as const);
    for (const [id, verdict] of then) claimPasts.set(id, (claimPasts.get(id) ?? '') + supportIn(verdict));
  }

  for (const { timeline, scenarios, releases: own, pasts } of tracks) {
    const { report } = timeline.lookup;
    const earlier = own.filter((release) => !isSameRelease(release, report.release));
    if (earlier.length > 0) report.earlierReleases = earlier;
    mark(scenarios, pasts, own);
  }
  const pasts = [...verdicts.keys()].map((id) => claimPasts.get(id) ?? '');
  mark([...verdicts.values()], pasts, releases);
}
