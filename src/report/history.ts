import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { historyStep, type JudgedRun } from '../judge/history.ts';
import type { HistoryStep, TargetHistory } from '../model/history.ts';
import type { Project } from '../model/project.ts';
import type { Report, ScenarioResult, TargetReport } from '../model/report.ts';
import type { Run } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { factsFile } from '../store/encode.ts';
import { readRun, readRunRecord, verifyRun } from '../store/read.ts';
import { targetRuns } from '../store/releases.ts';
import { openStepCache } from './history-cache.ts';
import { asReported, judgeStoredRun } from './report.ts';

/** A run without when and where it was made. Two runs that agree on the rest get the same verdicts. */
function substanceOf(run: Run): unknown {
  const {
    startedAt,
    finishedAt,
    recordedAt,
    timeSource,
    commit,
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
  async function scenariosOf(folder: string, run: Run): Promise<ScenarioResult[]> {
    // What other subjects report is no change in this one's runs.
    if (basename(folder) === current.run?.id && !current.scenarios.some(({ omitted }) => omitted))
      return current.scenarios;
    if (last && isDeepStrictEqual(substanceOf(last.run), substanceOf(run))) {
      verifyRun(folder);
      return last.scenarios;
    }
    return (await judgeStoredRun(project, target, readRun(folder), baseline)).scenarios;
  }
  return async (folder: string): Promise<JudgedRun> => {
    const id = basename(folder);
    if (last?.id === id) return last;
    const run = readRunRecord(folder);
    return (last = { id, run: asReported(run), scenarios: await scenariosOf(folder, run) });
  };
}

/** Each run that is shown must be judged, so a large target shows fewer, which keeps a cold build quick. */
function defaultWindow({ scenarios }: TargetReport): number {
  return Math.max(4, Math.min(30, Math.floor(200_000 / scenarios.length)));
}

async function targetHistory(project: Project, target: Target, report: Report, current: TargetReport) {
  const all = targetRuns(project.dirs.results, target);
  // A run that landed after the Report was made belongs to the next build.
  const folders = all.slice(0, all.findIndex((folder) => basename(folder) === current.run?.id) + 1);
  const cache = openStepCache(project, target, report.baseline);
  const judge = judgeInTurn(project, target, report, current);

  const steps = new Map<string, HistoryStep>();
  const shown = folders.slice(-(project.config.history ?? defaultWindow(current)));
  let previous = folders.at(-shown.length - 1);
  for (const folder of shown) {
    // The current run owes today's scenarios, and a past one only those of its day.
    const owesToday = folder === shown.at(-1) && project.known.has(target.id);
    const key = [basename(previous ?? ''), basename(folder), owesToday].join(' ');
    const cached = cache.steps[key];
    // The cache saves judging a run, never noticing that it was changed.
    if (cached) verifyRun(folder);
    steps.set(
      key,
      cached ?? historyStep(target.id, previous ? await judge(previous) : undefined, await judge(folder)),
    );
    previous = folder;
  }
  cache.save(steps);
  return {
    target: target.id,
    runCount: folders.length,
    points: Array.from(steps.values(), ({ point }) => point),
    flaky: [...new Set([...steps.values()].flatMap(({ flipped }) => flipped))].sort(),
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
