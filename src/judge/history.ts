import type { HistoryStep } from '../model/history.ts';
import type { ScenarioResult } from '../model/report.ts';
import type { Run } from '../model/run.ts';
import { measured, tally, type Verdict } from '../model/verdict.ts';
import { scenarioChanges } from './diff-results.ts';
import { worstFirst } from './diff-verdicts.ts';

export interface JudgedRun {
  id: string;
  run: Run;
  scenarios: ScenarioResult[];
}

/** All that is known to decide a run's results. Undefined when its sources are unknown, or it stopped short. */
function conditionsOf(run: Run): string | undefined {
  // The commit of an ingested run is its subject's. That of a run against a URL says nothing about the server.
  const sources = run.sources ?? (run.origin === 'ingest' && !run.dirty ? run.commit : undefined);
  if (!sources || run.blocked) return undefined;
  return JSON.stringify([sources, run.settings, run.suite, run.subject, run.release, run.platform]);
}

/** A skip or a missing program comes from the machine, and says nothing about the scenario. */
function wasTested(result: Verdict | undefined): boolean {
  return result?.verdict === 'blocked' ? result.reason.code === 'timed-out' : result !== undefined;
}

/** A run's point in its target's history, given the run before it. */
export function historyStep(
  target: string,
  previous: JudgedRun | undefined,
  current: JudgedRun,
): HistoryStep {
  const all = previous ? scenarioChanges(target, previous.scenarios, current.scenarios) : [];
  const changes = worstFirst(all.filter(({ unit }) => unit === 'scenario'));
  const changeCounts: HistoryStep['point']['changeCounts'] = {};
  for (const { kind } of changes) changeCounts[kind] = (changeCounts[kind] ?? 0) + 1;

  const conditions = conditionsOf(current.run);
  const isRepeat = previous && conditions !== undefined && conditions === conditionsOf(previous.run);
  const flips = (isRepeat ? changes : []).filter(
    ({ kind, before, after }) =>
      (kind === 'regressed' || kind === 'fixed') && wasTested(before) && wasTested(after),
  );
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
      changes: changes.map(({ message, ...change }) => change),
      changeCounts,
    },
    flipped: flips.flatMap(({ scenario }) => scenario ?? []),
  };
}
