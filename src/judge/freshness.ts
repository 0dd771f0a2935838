import ms from 'ms';
import type { BaselineReport, Freshness, Report, ScenarioResult, TargetReport } from '../model/report.ts';
import { isFromFuture, suiteRevision, type Provenance, type Suite } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { blocked } from '../model/verdict.ts';
import { isSameRelease } from '../model/release.ts';
import { firstFew } from '../util/first-few.ts';

/** How a run's sources compare with the present ones. Empty if the run's sources were never known. */
export interface SourcesNow {
  sources?: 'same' | 'changed';
  changedFiles?: string[];
  /** Why sources that were recorded cannot be compared now. */
  unconfirmed?: string;
}

/** The project's present state, to compare with that of a run. Unknown values are absent. */
export interface Present extends SourcesNow {
  now: Date;
  settings?: string;
  /** The present digests of the variables that the run recorded. */
  variables?: Record<string, string>;
  suite?: Suite;
}

/** When a target's run passes its `maxAge`, in milliseconds. Never, if it is stale already. */
function ageLimitOf({ run, freshness, policy: { maxAge = Infinity } }: TargetReport): number {
  return run && freshness.state !== 'stale' ? Date.parse(run.startedAt) + maxAge : Infinity;
}

/** The targets of a published Report whose runs have outlived `maxAge` since it was made. */
export function outlivedTargets({ targets }: Report, now: Date): TargetReport[] {
  return targets.filter((target) => now.getTime() > ageLimitOf(target));
}

/** When the clock alone will change a Report: a run passes its `maxAge`, or a baseline entry expires. */
export function validUntil(targets: TargetReport[], baseline: BaselineReport[]): string | undefined {
  // An entry holds through the whole of its last day.
  const expiries = baseline.flatMap(({ state, expires }) =>
    state === 'holds' && expires ? Date.parse(expires) + ms('1d') : [],
  );
  const first = [...targets.map(ageLimitOf), ...expiries].reduce((a, b) => Math.min(a, b), Infinity);
  // A date past the year 9999 has no plain ISO form, and is no limit in practice.
  return first < Date.UTC(9999, 0) ? new Date(first).toISOString() : undefined;
}

export const tooOld = (maxAge: number): string =>
  `This run is older than the limit of ${ms(maxAge, { long: true })}.`;

function whatChanged(target: Target, run: Provenance, present: Present): string | undefined {
  const differs = (then?: string, now?: string) => then !== undefined && now !== undefined && then !== now;
  if (run.imported?.stale) return `The site that reports it says: ${run.imported.stale}`;
  if (target.release && !isSameRelease(run.release, target.release))
    return `The target is now for release ${target.release}, which this run did not test.`;
  const { sources, changedFiles = [], unconfirmed }: SourcesNow = run.release || run.imported ? {} : present;
  if (sources === 'changed')
    return `The subject’s sources have changed since this run${changedFiles.length > 0 ? `: ${firstFew(changedFiles)}` : ''}.`;
  if (unconfirmed) return `The sources of this run cannot be confirmed, since ${unconfirmed}.`;
  if (differs(run.settings, present.settings)) return 'The target’s settings have changed since this run.';
  const variables = Object.entries(run.variables ?? {})
    .filter(([name, digest]) => differs(digest, present.variables?.[name]))
    .map(([name]) => `\${${name}}`);
  if (variables.length > 0)
    return `The target’s settings have changed since this run: ${firstFew(variables)}.`;
  if (
    !run.imported &&
    (differs(run.suite?.version, present.suite?.version) || differs(run.suite?.commit, present.suite?.commit))
  ) {
    return `This run used suite version ${suiteRevision(run.suite)}, and the target now uses ${suiteRevision(present.suite)}.`;
  }
  if (isFromFuture(run, present.now)) return 'This run is dated in the future, so its age is not known.';
  if (target.maxAge !== undefined && present.now.getTime() - Date.parse(run.startedAt) > target.maxAge) {
    return tooOld(target.maxAge);
  }
  return undefined;
}

export function judgeFreshness(
  target: Target,
  run: Provenance | undefined,
  present: Present | undefined,
): Freshness {
  if (!run) return { state: 'unknown', detail: 'There is no run.' };
  if (!present)
    return { state: 'unknown', detail: 'This run was not compared with the subject as it is now.' };
  const change = whatChanged(target, run, present);
  if (change) return { state: 'stale', detail: change };
  if (run.imported)
    return { state: 'unknown', detail: 'Another site reported it, and its sources are not here.' };
  if (run.release)
    return { state: 'fresh', detail: `It tested release ${run.release}, which does not change.` };
  if (!present.sources) return { state: 'unknown', detail: 'It is not known which sources this run tested.' };
  const sources = target.sources ? 'The target’s sources' : 'The repository’s files';
  return { state: 'fresh', detail: `${sources} are as they were in this run.` };
}

/** Turns passes into blocked `stale`. Failures and other blocks stay as they are. */
export function markStale(scenarios: ScenarioResult[], run: Provenance, { detail }: Freshness): void {
  const at = run.commit ? ` at ${run.commit.slice(0, 7)}` : '';
  const when = `${run.timeSource === 'ingest' ? 'in results recorded ' : ''}on ${run.startedAt.slice(0, 10)}${at}`;
  const stale = blocked('stale', `Last passed ${when}. ${detail}`);
  for (const scenario of scenarios) {
    if (scenario.verdict === 'passed') Object.assign(scenario, stale);
    // Shared checks need no copy, since every pass of the target is marked alike.
    for (const check of scenario.checks) if (check.verdict === 'passed') Object.assign(check, stale);
  }
}
