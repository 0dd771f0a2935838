import type { Selector } from '../model/claims.ts';
import { compareReleases } from '../model/release.ts';
import type { Report, TargetReport } from '../model/report.ts';
import { refersTo, type Target } from '../model/target.ts';

type Release = Target & { release: string };

const seriesKey = ({ subject, name, suite, format, role, protocol, platform }: Target) =>
  JSON.stringify([subject, suite?.name ?? name, format, role, protocol, platform]);

/** For each target of an earlier release, by id, the target of the newest release in the same setting. */
export function successors(targets: Target[]): Map<string, Target> {
  const releases = targets.filter((target): target is Release => !!target.release && !target.control);
  const found = new Map<string, Target>();
  for (const series of Map.groupBy(releases, seriesKey).values()) {
    series.sort((a, b) => compareReleases(b.release, a.release));
    const newest = series.filter(({ release }) => compareReleases(release, series[0]?.release ?? '') === 0);
    for (const target of series.slice(newest.length)) {
      found.set(target.id, newest.find(({ name }) => name === target.name) ?? newest[0] ?? target);
    }
  }
  return found;
}

/** Whether a target counts toward its subject's verdict: it is neither a control nor an earlier release. */
export const decides = ({ control, supersededBy }: TargetReport): boolean => !control && !supersededBy;

/** Whether the `target` of a claim or baseline entry names this one. An earlier release needs its full id. */
export const isNamedBy = (reference: string, { id, supersededBy }: TargetReport): boolean =>
  supersededBy ? reference === id : refersTo(reference, id);

/** Whether a selector covers a target. With no `target`, it covers all but controls and earlier releases. */
export function selectsTarget(
  { target, subject }: Pick<Selector, 'target' | 'subject'>,
  report: TargetReport,
) {
  const isNamed = target === undefined ? decides(report) : isNamedBy(target, report);
  return isNamed && (subject === undefined || subject.includes(report.subject.id));
}

/** A target's id without the `@release` that a list of releases adds. */
export const withoutRelease = ({ id, release }: TargetReport): string =>
  id.endsWith(`@${release}`) ? id.slice(0, id.lastIndexOf('@')) : id;

/** Renames the base's targets to the head's ids, so that a new release is compared with the one before it. */
export function alignReleases(base: Report, head: Report): Report {
  const newest = new Map(head.targets.filter(decides).map((target) => [withoutRelease(target), target.id]));
  const successor = new Map(head.targets.map(({ id, supersededBy }) => [id, supersededBy]));
  const renamed = new Map(
    base.targets
      .filter(decides)
      .map((target) => [target.id, successor.get(target.id) ?? newest.get(withoutRelease(target))]),
  );
  const moved = <Item extends { target: string }>(item: Item) => ({
    ...item,
    target: renamed.get(item.target) ?? item.target,
  });
  return {
    ...base,
    targets: base.targets.map((target) => ({ ...target, id: renamed.get(target.id) ?? target.id })),
    claims: base.claims.map((claim) => ({ ...claim, cells: claim.cells.map(moved) })),
    baseline: base.baseline.map(moved),
  };
}
