import { judgeFreshness } from '../judge/freshness.ts';
import type { Project } from '../model/project.ts';
import type { Target } from '../model/target.ts';
import type { CompareSources } from '../sources/compare.ts';
import { readRunRecord } from '../store/read.ts';
import { targetRuns } from '../store/releases.ts';
import { filesUnder, stampOf } from '../util/file-stamps.ts';
import { sha256 } from '../util/names.ts';
import { ownFile } from '../util/own-file.ts';
import { asReported, now, presentOf } from './report.ts';

/** How a target's current run compares with the present. */
async function freshnessOf(project: Project, target: Target, compareSources: CompareSources) {
  const folder = targetRuns(project.dirs.results, target).at(-1);
  if (folder === undefined) return undefined;
  const run = readRunRecord(folder);
  const present = await presentOf(project, target, { run, folder }, compareSources);
  return [{ ...present, now: undefined }, judgeFreshness(target, asReported(run), present)];
}

/**
 * A digest that changes whenever the project's Report or history could: with its settings, a stored file, a run's
 * freshness, the day on which baseline entries expire, or Verdicts itself. It reads no run's results, so it is quick
 * at any size.
 */
export async function reportFingerprint(project: Project, compareSources: CompareSources): Promise<string> {
  const freshness = [];
  for (const target of project.targets) freshness.push(await freshnessOf(project, target, compareSources));
  const files = [project.dirs.results, ownFile('.')].flatMap(filesUnder);
  const day = now().toISOString().slice(0, 10);
  return sha256(JSON.stringify([project, [...project.known], freshness, stampOf(files), day]));
}
