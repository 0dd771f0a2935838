import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { planBaselineUpdate, type Addition } from '../judge/baseline-update.ts';
import { configFile } from '../model/config.ts';
import { InputError } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import type { ReasonCode } from '../model/reasons.ts';
import type { TargetReport } from '../model/report.ts';
import { loadProject } from '../config/load.ts';
import { loadReport } from '../report/report.ts';
import { ownFile } from '../util/own-file.ts';
import { scoredProtocols, type DraftTarget } from './target.ts';

/** Loads settings that are not yet written, from the scratch folder `folder`. */
export async function loadDraft(folder: string, config: object): Promise<Project> {
  writeFileSync(join(folder, configFile), stringify(config));
  return loadProject(folder).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems.map(({ message, hint }) => ({ message, hint })));
  });
}

/** The reasons for which a healthy server, built without the suite's fixtures, cannot be tested. */
const ordinaryCodes: ReasonCode[] = [
  'missing-fixture',
  'capability-not-declared',
  'would-call-real-tool',
  'not-applicable',
  'inconclusive',
];

/** A version is left out only on the evidence that it is not served, so that a defect in it stays in sight. */
function servedOf(targets: TargetReport[]): TargetReport[] {
  const served = targets.filter(({ blockedBy }) => !blockedBy['version-not-served']);
  return served.some(({ counts }) => counts.scenarios.passed > 0) ? served : [];
}

export type Findings = { protocols: string[]; untestable: Addition[] } | { trouble: string };

/** Runs the suite once, recording nothing, to see which versions the server speaks and what it lacks. */
export async function tryServer(
  root: string,
  folder: string,
  target: DraftTarget,
  protocols = scoredProtocols,
): Promise<Findings> {
  const timeouts = { scenario: '10s', run: '1m' };
  const server = { ...target, protocol: protocols, cwd: root, timeouts };
  const project = await loadDraft(folder, { targets: { server } });
  const run = spawnSync(process.execPath, [ownFile('cli.ts'), 'run'], { cwd: folder, encoding: 'utf8' });
  if (run.status !== 0) return { trouble: run.stderr.trim() };

  const report = await loadReport(project, { ignoreStaleness: true });
  const { targets } = report;
  const served = servedOf(targets);
  if (served.length === 0) {
    const [reason] = targets.flatMap(({ scenarios }) =>
      scenarios.flatMap((each) => (each.verdict === 'blocked' ? each.reason : [])),
    );
    return { trouble: reason?.detail ?? 'No scenario passed.' };
  }
  const { additions } = planBaselineUpdate({ ...report, targets: served }, [], false);
  return {
    protocols: served.flatMap(({ protocol }) => protocol ?? []),
    untestable: additions.filter(({ code, reason }) => code && reason && ordinaryCodes.includes(code)),
  };
}
