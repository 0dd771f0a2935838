import { entryKey, type BaselineEntry } from '../model/baseline.ts';
import { oneLine } from '../util/printable.ts';
import type { ReasonCode } from '../model/reasons.ts';
import type { BaselineReport, Report, TargetReport } from '../model/report.ts';
import { suiteRevision } from '../model/run.ts';
import { severity } from '../model/verdict.ts';
import { isGated, unexpectedResults, type Unexpected } from './unexpected.ts';

/** What becomes of one written entry: the entries that take its place, which is none to drop it. */
export interface Revision {
  entry: BaselineEntry;
  replacements: Pick<BaselineEntry, 'target' | 'reviewedOn'>[];
  /** The targets that it no longer applies to, and why. */
  dropped: BaselineReport[];
}

export interface Addition extends BaselineEntry {
  /** What the suite said of a failure, to help whoever writes the reason. */
  message?: string;
}

// A skip is never classed `not-applicable` here: that changes a roll-up, so a person must decide it.
const classes: Partial<Record<ReasonCode, BaselineEntry['class']>> = {
  'missing-fixture': 'fixture-not-applicable',
  'not-testable': 'fixture-not-applicable',
  'capability-not-declared': 'not-built',
  'version-not-served': 'not-built',
  'not-built': 'not-built',
  'not-applicable': 'not-applicable',
  'needs-infrastructure': 'needs-infrastructure',
};

/** A bad run says nothing about an entry, and must not cost the user the reason that they wrote. */
function isOutdated({ state, actual, scenario }: BaselineReport, target: TargetReport): boolean {
  if (!isGated(target)) return false;
  if (state !== 'never-ran') return state === 'now-passes';
  const found = target.scenarios.find(({ id }) => id === scenario);
  const wasTested = target.counts.checks.passed + target.counts.checks.failed > 0;
  return wasTested && !target.run?.blocked && !actual && (!found || found.verdict !== 'blocked');
}

function revise(
  entry: BaselineEntry,
  states: BaselineReport[],
  targets: Map<string, TargetReport>,
  reviewed: boolean,
): Revision | undefined {
  const dropped = states.filter((state) => {
    const target = targets.get(state.target);
    return target && isOutdated(state, target);
  });
  const kept = states
    .filter((state) => !dropped.includes(state))
    .map(({ target }) => {
      const revision = suiteRevision(targets.get(target)?.run?.suite);
      return {
        target,
        reviewedOn: reviewed ? (revision ?? entry.reviewedOn) : (entry.reviewedOn ?? revision),
      };
    });
  const versions = new Set(kept.flatMap(({ reviewedOn }) => reviewedOn ?? []));
  if (dropped.length > 0 || versions.size > 1) return { entry, replacements: kept, dropped };
  const [reviewedOn] = versions;
  return reviewedOn === entry.reviewedOn
    ? undefined
    : { entry, replacements: [{ target: entry.target, reviewedOn }], dropped };
}

function toAddition(result: Unexpected, target: TargetReport | undefined): Addition {
  const { scenario, check } = result;
  const where = { target: result.target, scenario, check };
  const reviewedOn = suiteRevision(target?.run?.suite);
  if (result.verdict !== 'blocked') {
    const message = result.message && oneLine(result.message.slice(0, 1000), 100);
    return { ...where, expect: 'failed', class: 'known-bug', reason: '', reviewedOn, message };
  }
  const { code, detail } = result.reason;
  return {
    ...where,
    expect: 'blocked',
    class: classes[code] ?? 'unclassified',
    reason: oneLine(detail) || code,
    reviewedOn,
  };
}

/** How `baseline.yaml` should change. `entries` are that file's; `reviewed` binds all of them to the present suite. */
export function planBaselineUpdate(report: Report, entries: BaselineEntry[], reviewed: boolean) {
  const targets = new Map(report.targets.map((target) => [target.id, target]));
  const keyOf = (
    file: string | undefined,
    line: number | undefined,
    { scenario, check }: BaselineEntry | BaselineReport,
  ) => entryKey({ target: `${file}:${line}`, scenario, check });
  const statesOf = Map.groupBy(report.baseline, (state) => keyOf(state.file, state.line, state));
  const revisions = entries.flatMap((entry) => {
    const states = statesOf.get(keyOf(entry.place?.file, entry.place?.line, entry));
    return (states && revise(entry, states, targets, reviewed)) ?? [];
  });

  const remaining = new Set(report.baseline).difference(new Set(revisions.flatMap(({ dropped }) => dropped)));
  // What never ran cannot be excused: its entry would be red at once.
  const unexpected = unexpectedResults(report.targets, [...remaining]).filter(
    (result) => result.verdict !== 'blocked' || result.reason.code !== 'not-run',
  );
  const additions = [...Map.groupBy(unexpected, entryKey).values()].flatMap((same) =>
    same
      .toSorted((a, b) => severity(b) - severity(a))
      .slice(0, 1)
      .map((result) => toAddition(result, targets.get(result.target))),
  );
  return { revisions, additions };
}
