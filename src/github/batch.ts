import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { selectTargets } from '../config/targets.ts';
import { safeName } from '../util/names.ts';
import type { Project } from '../model/project.ts';
import type { Provenance } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { Checkout } from '../sources/checkout.ts';
import { ciProvenance } from '../record/ci.ts';
import { platformsDiffer } from '../record/platform.ts';
import { recordRun } from '../record/record.ts';
import { listRuns, readRunRecord } from '../store/read.ts';

/** A GitHub Actions matrix. It can hold nothing but lists, so the batch id is repeated in each job. */
export const planSchema = z.object({
  include: z.array(z.object({ target: z.string().min(1), batch: z.string().min(1) })),
});

/** The hosted runner for each system and processor. The first that fits a platform is taken. */
const defaultRunners = [
  ['ubuntu-latest', 'linux-x64'],
  ['ubuntu-24.04-arm', 'linux-arm64'],
  ['macos-latest', 'macos-arm64'],
  ['macos-26-intel', 'macos-x64'],
  ['windows-latest', 'windows-x64'],
  ['windows-11-arm', 'windows-arm64'],
] as const;

/** A system, a processor or both, with no version or other distribution. */
const generalPlatform =
  /^(?:linux|ubuntu|mac(?:os)?|osx|darwin|win(?:dows|32|64)?)?[-_]?(?:x64|x86.64|amd64|arm(?:64)?|aarch64)?$/;
/** The labels of the images that GitHub hosts. A job that asks for any other waits for a day. */
const hostedImage =
  /^(?:(?:ubuntu|macos|windows)-latest|ubuntu-(?:slim|2[246]\.04(?:-arm)?)|macos-(?:15|26)(?:-intel)?|windows-(?:2022|2025|11-arm))$/;

/** What the target's job gets as `runs-on`. Undefined for a platform that GitHub does not host. */
export function runnerOf({ platform = '', runner }: Target): string | string[] | undefined {
  const named = typeof runner === 'object' && !Array.isArray(runner) ? runner[platform] : runner;
  const label = platform.toLowerCase();
  if (named) return named;
  if (hostedImage.test(label)) return label;
  if (!generalPlatform.test(label)) return undefined;
  return defaultRunners.find(([, own]) => !platformsDiffer(label, own))?.[0];
}

export const noRunner = ({ platform }: Target): string =>
  `GitHub hosts no runner for the platform ${platform}, and the target names no \`runner\`.`;

export function planOf(targets: Target[]) {
  // Not a bare number or hex string, which YAML and expressions might read as a number.
  const batch = `batch-${randomBytes(8).toString('hex')}`;
  return {
    include: targets.map((target) => ({
      target: target.id,
      batch,
      folder: safeName(target.id),
      runner: runnerOf(target),
    })),
  };
}

function recordMissing(project: Project, target: Target, batch: string): void {
  const { format: resultFormat, role, protocol, release } = target;
  const provenance: Provenance = {
    ...{ origin: 'plan', resultFormat, role, protocol, release, batch, ci: ciProvenance().ci },
    ...{ startedAt: new Date().toISOString(), timeSource: 'clock', ...new Checkout(project).state() },
    blocked:
      process.env.GITHUB_ACTIONS && !runnerOf(target)
        ? { code: 'needs-infrastructure', detail: noRunner(target) }
        : { code: 'not-run', detail: 'This target was planned, and its job never reported a run.' },
  };
  recordRun(project, target, { facts: { scenarios: [] } }, provenance);
}

/** Records a blocked run for each planned target that has no run in the batch, and returns their ids. */
export function closeBatch(project: Project, { include }: z.infer<typeof planSchema>): string[] {
  selectTargets(
    project,
    include.map(({ target }) => target),
  );
  return include.flatMap(({ target: reference, batch }) =>
    selectTargets(project, [reference]).flatMap((target) => {
      const runs = listRuns(project.dirs.results, target.id);
      if (runs.findLast((folder) => readRunRecord(folder).batch === batch)) return [];
      recordMissing(project, target, batch);
      return target.id;
    }),
  );
}
