import type { BaselineReport, TargetReport } from '../model/report.ts';

const day = 24 * 60 * 60 * 1000;

/** When the clock alone will change a Report: a run passes its `maxAge`, or a baseline entry expires. */
export function validUntil(targets: TargetReport[], baseline: BaselineReport[]): string | undefined {
  const ageLimits = targets.flatMap(({ run, policy: { maxAge }, freshness }) =>
    run && maxAge !== undefined && freshness.state !== 'stale' ? Date.parse(run.startedAt) + maxAge : [],
  );
  // An entry holds through the whole of its last day.
  const expiries = baseline.flatMap(({ state, expires }) =>
    state === 'holds' && expires ? Date.parse(expires) + day : [],
  );
  const first = [...ageLimits, ...expiries].reduce((a, b) => Math.min(a, b), Infinity);
  // A date past the year 9999 has no plain ISO form, and is no limit in practice.
  return first < Date.UTC(9999, 0) ? new Date(first).toISOString() : undefined;
}
