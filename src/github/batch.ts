import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { safeName } from '../util/names.ts';
import type { Project } from '../model/project.ts';
import type { Provenance } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { selectTargets } from '../config/select.ts';
import { checkoutState } from '../sources/sources.ts';
import { ciProvenance } from '../record/ci.ts';
import { platformsDiffer } from '../record/platform.ts';
import { recordRun } from '../record/record.ts';
import { listRuns, readRunRecord } from '../store/read.ts';

/** A GitHub Actions matrix. Its keys must all be lists, so each job carries the batch id. */
export const planSchema = z.object({
  include: z.array(z.object({ target: z.string().min(1), batch: z.string().min(1) })),
});

/** GitHub's hosted runners, with the platform of each. */
const runners = [
  ['ubuntu-latest', 'linux-x64'],
  ['macos-latest', 'macos-arm64'],
  ['windows-latest', 'windows-x64'],
  ['ubuntu-24.04-arm', 'linux-arm64'],
] as const;

function runnerFor({ platform = '' }: Target): string {
  return runners.find(([, own]) => !platformsDiffer(platform, own))?.[0] ?? 'self-hosted';
}

export function planOf(targets: Target[]) {
  // Not a bare number or hex string, which YAML and expressions might read as a number.
  const batch = `batch-${randomBytes(8).toString('hex')}`;
  return {
    include: targets.map((target) => ({
      target: target.id,
      batch,
      folder: safeName(target.id),
      runner: runnerFor(target),
    })),
  };
}

function recordMissing(project: Project, target: Target, batch: string, newest: string | undefined): void {
  // It must be the current run even where another machine's clock ran ahead.
  const time = Math.max(Date.now(), newest ? Date.parse(readRunRecord(newest).startedAt) + 1 : 0);
  const { format: resultFormat, role, protocol } = target;
  const provenance: Provenance = {
    ...{ origin: 'plan', resultFormat, role, protocol, batch, ci: ciProvenance().ci },
    ...{ startedAt: new Date(time).toISOString(), timeSource: 'clock', ...checkoutState(project) },
    blocked: { code: 'not-run', detail: 'This target was planned, and its job never reported a run.' },
  };
  recordRun(project, target, { facts: { scenarios: [] } }, provenance);
}

/** Records a `not-run` run for each planned target that has no run in the batch, and gives their ids. */
export function closeBatch(project: Project, { include }: z.infer<typeof planSchema>): string[] {
  selectTargets(
    project,
    include.map(({ target }) => target),
  );
  return include.flatMap(({ target: reference, batch }) =>
    selectTargets(project, [reference]).flatMap((target) => {
      const runs = listRuns(project.dirs.results, target.id);
      if (runs.findLast((folder) => readRunRecord(folder).batch === batch)) return [];
      recordMissing(project, target, batch, runs.at(-1));
      return target.id;
    }),
  );
}
