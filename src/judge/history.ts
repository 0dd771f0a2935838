import type { HistoryPoint, HistoryStep } from '../model/history.ts';
import type { Interface } from '../model/interface.ts';
import type { ScenarioResult } from '../model/report.ts';
import type { Run } from '../model/run.ts';
import { measured, tally, type Reason, type Verdict } from '../model/verdict.ts';
import { scenarioChanges, worstFirst } from './diff-results.ts';
import { interfaceChanges } from './interface/changes.ts';

export interface JudgedRun {
  id: string;
  run: Run;
  scenarios: ScenarioResult[];
  incomplete?: Reason;
  interface?: Interface;
}

/** All that is known to decide a run's results. Undefined when its sources are unknown. */
function conditionsOf(run: Run): string | undefined {
  // An ingested run's commit identifies its sources. For a run against a URL, it says nothing about the server.
  const sources = run.sources ?? (run.origin === 'ingest' && !run.dirty ? run.commit : undefined);
  if (!sources) return undefined;
  return JSON.stringify([
    sources,
    run.settings,
    run.variables,
    run.suite,
    run.subject,
    run.release,
    run.platform,
  ]);
}

/** Whether a result can show flakiness. A skip or a missing program depends on the machine, and so cannot. */
function wasTested(result: Verdict | undefined): boolean {
  return result?.verdict === 'blocked' ? result.reason.code === 'timed-out' : result !== undefined;
}

/** A run's results, without those that an incomplete run never reached. */
export function reached({
  scenarios,
  incomplete,
}: Pick<JudgedRun, 'scenarios' | 'incomplete'>): ScenarioResult[] {
  if (!incomplete) return scenarios;
  return scenarios.filter(
    (each) => each.verdict !== 'blocked' || ![incomplete.code, 'not-run'].includes(each.reason.code),
  );
}

/** A run's results. If it is incomplete, scenarios that it never reached keep their previous results. */
export function knownAfter(previous: JudgedRun | undefined, current: JudgedRun): JudgedRun {
  const known = { ...current, interface: current.interface ?? previous?.interface };
  if (!current.incomplete) return known;
  const byId = new Map([...(previous?.scenarios ?? []), ...reached(current)].map((each) => [each.id, each]));
  return { ...known, scenarios: [...byId.values()] };
}

/** The point of a current run whose evidence is stale. Its passes count as blocked, as they do everywhere else. */
export function stalePoint(point: HistoryPoint): HistoryPoint {
  const { passed, failed, blocked } = point.counts;
  return { ...point, stale: true, counts: { passed: 0, failed, blocked: blocked + passed } };
}

/** A run's point in its target's history. `previous` is what was known after the run before it. */
export function historyStep(
  target: string,
  previous: JudgedRun | undefined,
  current: JudgedRun,
): HistoryStep {
  const all = previous
    ? scenarioChanges(target, previous.scenarios, knownAfter(previous, current).scenarios)
    : [];
  const changes = worstFirst(all.filter(({ unit }) => unit === 'scenario'));
  const changeCounts: HistoryStep['point']['changeCounts'] = {};
  for (const { kind } of changes) changeCounts[kind] = (changeCounts[kind] ?? 0) + 1;

  const conditions = conditionsOf(current.run);
  const isRepeat =
    previous &&
    !previous.incomplete &&
    !current.incomplete &&
    conditions !== undefined &&
    conditions === conditionsOf(previous.run);
  const flips = (isRepeat ? changes : []).filter(
    ({ kind, before, after }) =>
      (kind === 'regressed' || kind === 'fixed') && wasTested(before) && wasTested(after),
  );
  const passedOnRetry = current.scenarios.filter((each) => each.retry && measured(each).verdict === 'passed');
  return {
    point: {
      runId: current.id,
      startedAt: current.run.startedAt,
      timeSource: current.run.timeSource,
      commit: current.run.commit,
      dirty: current.run.dirty,
      imported: current.run.imported,
      version: current.run.release ?? current.run.subject?.version,
      counts: tally(current.scenarios.filter(({ scored }) => scored).map(measured)),
      incomplete: current.incomplete,
      recovered: previous?.incomplete && !current.incomplete ? true : undefined,
      changes: changes.map(({ message, ...change }) => change),
      changeCounts,
      interface: interfaceChanges([{ target, before: previous?.interface, after: current.interface }]),
    },
    flaky: [...flips.flatMap(({ scenario }) => scenario ?? []), ...passedOnRetry.map(({ id }) => id)],
  };
}
