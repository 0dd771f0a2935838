import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { historyStep, knownAfter, stalePoint, type JudgedRun } from '../judge/history.ts';
import type { HistoryStep, TargetHistory } from '../model/history.ts';
import type { Project } from '../model/project.ts';
import type { Report, TargetReport } from '../model/report.ts';
import type { Run } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { factsFile } from '../store/layout.ts';
import { lastRuns, readRun, readRunRecord, verifyRun } from '../store/read.ts';
import { targetRuns } from '../store/releases.ts';
import { openStepCache } from './history-cache.ts';
import { asReported, judgeStoredRun } from './report.ts';

/** Two runs that agree on this get the same verdicts, so the second need not be judged. */
function withoutTimeAndPlace(run: Run): unknown {
  const {
    startedAt,
    finishedAt,
    recordedAt,
    timeSource,
    commit,
    committedAt,
    dirty,
    sources,
    ci,
    batch,
    evidence,
    ...rest
  } = run;
  return [rest, evidence.find(({ path }) => path === factsFile)];
}

/** Judges a target's runs in turn, and holds no more than the last one. */
function judgeInTurn(project: Project, target: Target, { baseline }: Report, current: TargetReport) {
  let last: JudgedRun | undefined;
  async function resultsOf(folder: string, run: Run): Promise<Omit<JudgedRun, 'id' | 'run'>> {
    // What other subjects report is no change in this one's runs.
    if (basename(folder) === current.run?.id && !current.scenarios.some(({ omitted }) => omitted))
      return current;
    if (last && isDeepStrictEqual(withoutTimeAndPlace(last.run), withoutTimeAndPlace(run))) {
      verifyRun(folder);
      return last;
    }
    return judgeStoredRun(project, target, readRun(folder), baseline);
  }
  return async (folder: string): Promise<JudgedRun> => {
    const run = readRunRecord(folder);
    const { scenarios, incomplete, interface: offered } = await resultsOf(folder, run);
    return (last = { id: basename(folder), run: asReported(run), scenarios, incomplete, interface: offered });
  };
}

async function targetHistory(project: Project, target: Target, report: Report, current: TargetReport) {
  const all = targetRuns(project.dirs.results, target);
  // A run that landed after the Report was made belongs to the next build.
  const folders = all.slice(0, all.findIndex((folder) => basename(folder) === current.run?.id) + 1);
  const cache = openStepCache(project, target, report.baseline);
  const judge = judgeInTurn(project, target, report, current);

  /** What was known before the run in this folder. */
  async function knownBefore(folder: string): Promise<JudgedRun | undefined> {
    const [previous] = lastRuns(folders.slice(0, folders.indexOf(folder)), 1, readRunRecord(folder));
    if (!previous) return undefined;
    const judged = await judge(previous.folder);
    return judged.incomplete ? knownAfter(await knownBefore(previous.folder), judged) : judged;
  }

  const window = project.config.history;
  const runs = lastRuns(folders, window + 1);
  const shown = runs.slice(-window);
  const namesOf = ({ folder, shards }: (typeof runs)[number]) =>
    [folder, ...shards].map((each) => basename(each));
  const steps = new Map<string, HistoryStep>();
  // The runs that the next one is compared with: the last complete one, and any since.
  let basis = runs.slice(0, -window).flatMap(namesOf);
  let known: JudgedRun | undefined;
  for (const run of shown) {
    // The current run must have the scenarios that are expected today, and a past one only those expected then.
    const expectsToday = run === shown.at(-1) && project.known.has(target.id);
    const key = [...basis, '>', ...namesOf(run), expectsToday].join(' ');
    let step = cache.steps[key];
    if (step) {
      // A cached run is not judged again, but an edit to it must still be noticed.
      verifyRun(run.folder);
      known = undefined;
    } else {
      const before = known ?? (await knownBefore(run.folder));
      const judged = await judge(run.folder);
      step = historyStep(target.id, before, judged);
      known = knownAfter(before, judged);
    }
    steps.set(key, step);
    basis = [...(step.point.incomplete ? basis : []), ...namesOf(run)];
  }
  cache.save(steps);
  const isStale = (runId: string) => runId === current.run?.id && current.freshness.state === 'stale';
  return {
    target: target.id,
    runCount: folders.length - runs.flatMap(({ shards }) => shards).length,
    points: Array.from(steps.values(), ({ point }) => (isStale(point.runId) ? stalePoint(point) : point)),
    flaky: [...new Set([...steps.values()].flatMap(({ flaky }) => flaky))].sort(),
  };
}

/** The newest runs of each target that has any, judged by today's rules. */
export async function loadHistory(project: Project, report: Report): Promise<TargetHistory[]> {
  const current = new Map(report.targets.map((target) => [target.id, target]));
  const histories: TargetHistory[] = [];
  for (const target of project.targets) {
    const judged = current.get(target.id);
    if (judged?.run) histories.push(await targetHistory(project, target, report, judged));
  }
  return histories;
}
