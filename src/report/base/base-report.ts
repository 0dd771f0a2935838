import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { judgeFreshness } from '../../judge/freshness.ts';
import { safeName } from '../../util/names.ts';
import type { Project } from '../../model/project.ts';
import type { Report } from '../../model/report.ts';
import type { CompareSources } from '../../sources/compare.ts';
import { readRunRecord, targetFolder } from '../../store/read.ts';
import { loadReport, presentOf } from '../report.ts';

/** The runs of a base, which are unpacked only if they have to be read. */
interface BaseRuns {
  /** Each is `<target's folder>/<run id>`. */
  runPaths: string[];
  unpackRuns(): void;
  compareSources: CompareSources;
}

const rulesOf = ({ config, claims, baseline }: Project) => [config, claims, baseline];

/** A base's Report. With the head's own rules and runs it is the head's, and only its freshness can differ. */
export async function judgeBase(
  base: Project,
  { project, report }: { project: Project; report: Report },
  { runPaths, unpackRuns, compareSources }: BaseRuns,
): Promise<Report> {
  const headPaths = report.targets.flatMap(({ id, run }) => (run ? `${safeName(id)}/${run.id}` : []));
  if (!isDeepStrictEqual([rulesOf(base), new Set(runPaths)], [rulesOf(project), new Set(headPaths)])) {
    unpackRuns();
    return loadReport(base, { compareSources });
  }
  const targets = report.targets.map(async (judged) => {
    const target = base.targets.find(({ id }) => id === judged.id);
    if (!target || !judged.run) return judged;
    const folder = join(targetFolder(project.dirs.results, target.id), judged.run.id);
    const run = readRunRecord(folder);
    return {
      ...judged,
      freshness: judgeFreshness(target, run, await presentOf(base, target, { run, folder }, compareSources)),
    };
  });
  return { ...report, targets: await Promise.all(targets) };
}
