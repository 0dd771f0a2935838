import { entryKey, type BaselineEntry } from '../model/baseline.ts';
import { oneLine } from '../util/printable.ts';
import type { ReasonCode } from '../model/reasons.ts';
import type { BaselineReport, Report, TargetReport } from '../model/report.ts';
import { suiteRevision } from '../model/run.ts';
import { measured, severity } from '../model/verdict.ts';
import { isGated, unexpectedResults, wasTested, type Unexpected } from './unexpected.ts';

/** A change to one written entry. With no `replacements`, the entry is deleted. */
export interface Revision {
  entry: BaselineEntry;
  replacements: Pick<BaselineEntry, 'target' | 'reviewedOn'>[];
  /** The targets that it no longer applies to, and why. */
  dropped: BaselineReport[];
}

export interface Addition extends BaselineEntry {
  /** What the run says of it, to help whoever writes the reason. */
  message?: string;
}

// A skip is never classed `not-applicable` here. That class can make its scenario pass, so a person must choose it.
const classes: Partial<Record<ReasonCode, BaselineEntry['class']>> = {
  'missing-fixture': 'fixture-not-applicable',
  'not-testable': 'fixture-not-applicable',
  'capability-not-declared': 'not-built',
  'version-not-served': 'not-built',
  'not-built': 'not-built',
  'by-design': 'by-design',
  'not-applicable': 'not-applicable',
  'needs-infrastructure': 'needs-infrastructure',
};

/** These codes mean that something went wrong in the run, so a person must write why that is acceptable. */
const runFailures: ReasonCode[] = [
  'no-result',
  'subject-unreachable',
  'unauthorized',
  'rate-limited',
  'timed-out',
];

/**
 * A test can be missing because its file failed to load. So an entry that never ran is dropped only when every
 * failure is explained: otherwise a bad run would cost the user a reason that they wrote.
 */
function outdatedEntries({ targets, baseline }: Pick<Report, 'targets' | 'baseline'>): Set<BaselineReport> {
  const unexplained = new Set(
    [
      ...unexpectedResults(targets, baseline).filter(({ verdict }) => verdict === 'failed'),
      ...baseline.filter(({ state }) => state === 'needs-reason'),
    ].map(({ target }) => target),
  );
  const entriesOf = Map.groupBy(baseline, ({ target }) => target);
  return new Set(
    targets.filter(canUpdate).flatMap(({ id, scenarios }) => {
      const untested = new Set(
        scenarios.flatMap((each) => (measured(each).verdict === 'blocked' ? each.id : [])),
      );
      return (entriesOf.get(id) ?? []).filter(
        ({ state, scenario }) =>
          state === 'now-passes' ||
          (state === 'never-ran' && !unexplained.has(id) && !untested.has(scenario)),
      );
    }),
  );
}

/** A run that is incomplete, or that tested nothing, says too little to change the baseline by. */
export function canUpdate(target: TargetReport): boolean {
  return isGated(target) && !target.incomplete && wasTested(target);
}

function revise(
  entry: BaselineEntry,
  states: BaselineReport[],
  targets: Map<string, TargetReport>,
  outdated: Set<BaselineReport>,
  reviewed: boolean,
): Revision | undefined {
  const dropped = states.filter((state) => outdated.has(state));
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
  const brief = (text?: string) => text && oneLine(text.slice(0, 1000), 100);
  if (result.verdict !== 'blocked')
    return {
      ...where,
      expect: 'failed',
      class: 'known-bug',
      reason: '',
      reviewedOn,
      message: brief(result.message),
    };
  const { code, detail } = result.reason;
  // A block that Verdicts observed, such as a missing program, says what happened but not why it is acceptable.
  const needsPerson = result.observed || runFailures.includes(code);
  return {
    ...where,
    expect: 'blocked',
    code: code === 'stale' ? undefined : code,
    class: classes[code] ?? 'unclassified',
    reason: needsPerson ? '' : oneLine(detail) || code,
    reviewedOn,
    message: needsPerson ? brief(detail) : undefined,
  };
}

/** How `baseline.yaml` should change. `entries` are that file's; `reviewed` binds all of them to the present suite. */
export function planBaselineUpdate(
  report: Pick<Report, 'targets' | 'baseline'>,
  entries: BaselineEntry[],
  reviewed: boolean,
) {
  const targets = new Map(report.targets.map((target) => [target.id, target]));
  const keyOf = (
    file: string | undefined,
    line: number | undefined,
    { scenario, check }: BaselineEntry | BaselineReport,
  ) => entryKey({ target: `${file}:${line}`, scenario, check });
  const statesOf = Map.groupBy(report.baseline, (state) => keyOf(state.file, state.line, state));
  const outdated = outdatedEntries(report);
  const revisions = entries.flatMap((entry) => {
    const states = statesOf.get(keyOf(entry.place?.file, entry.place?.line, entry));
    return (states && revise(entry, states, targets, outdated, reviewed)) ?? [];
  });

  const remaining = new Set(report.baseline).difference(new Set(revisions.flatMap(({ dropped }) => dropped)));
  // A scenario that never ran gets no entry, since that entry would at once be red as `never-ran`.
  const unexpected = unexpectedResults(report.targets.filter(canUpdate), [...remaining]).filter(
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
