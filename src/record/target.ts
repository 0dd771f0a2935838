import { currentSuite, settingsDigest } from '../config/settings.ts';
import type { Project } from '../model/project.ts';
import type { TargetReport } from '../model/report.ts';
import { storedFormat, type StoredRun } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import { limited } from '../process/process.ts';
import type { Runner } from '../process/runner.ts';
import { judgeStoredRun } from '../report/report.ts';
import { runCommand } from '../suites/commands/command.ts';
import { loadFormat } from '../suites/index.ts';
import { ciProvenance, withheldSecrets } from './ci.ts';
import { createContext } from './context.ts';
import { recordedVariables, watchSources, withSources } from './freshness.ts';
import { observedSystem, thisPlatform } from './platform.ts';
import { declaredSubject, layered, recordRun } from './record.ts';
import { redactError, redactReading } from './redact/redact-reading.ts';
import { createRedactor } from './redact/redact.ts';
import { secretsOf } from './redact/secrets.ts';
import { openWorkspace } from './workspace.ts';

export interface RunOptions {
  /** Aborts on Ctrl-C. */
  interrupt: AbortSignal;
  progress(step: string): void;
  batch?: string;
  /** Run only this scenario. */
  scenario?: string;
  /** The sources as they were before other targets began. */
  watch?: ReturnType<typeof watchSources>;
}

export interface FinishedRun {
  /** Stores it, with one more notice for its readers. */
  record(notice?: string): StoredRun;
  /** Judges it without storing it. */
  judge(): Promise<TargetReport>;
  /** The folder of its logs. */
  scratch: string;
  logTail?: string;
}

/** Runs one target. Returns undefined if it was interrupted. */
export async function runTarget(
  project: Project,
  target: Target,
  options: RunOptions,
): Promise<FinishedRun | undefined> {
  const { interrupt, batch, scenario, watch = watchSources(project, target, batch) } = options;
  const secrets = secretsOf(target);
  const redactor = () => createRedactor(secrets, project.root);
  const before = {
    ...watch.state,
    settings: settingsDigest(target),
    variables: recordedVariables(project, target, secrets),
    suite: await currentSuite(project, target),
  };
  const withheld = withheldSecrets(target);
  const runner: Runner = withheld
    ? async () => ({ facts: { scenarios: [] }, provenance: withheld })
    : ((await loadFormat(target.format)).run ?? runCommand);
  const { scratch, out, close } = openWorkspace(
    project,
    target,
    scenario === undefined ? 'runs' : 'scenarios',
  );
  const { id, format: resultFormat, protocol, role, release, platform = thisPlatform, timeouts } = target;
  const own = {
    VERDICTS_OUT: out,
    VERDICTS_TARGET: id,
    ...(protocol && { VERDICTS_PROTOCOL: protocol }),
    ...(release && { VERDICTS_RELEASE: release }),
  };
  const signal = limited(interrupt, timeouts.run);
  const progress = (step: string) => options.progress(redactor().text(step));
  const startedAt = new Date().toISOString();
  try {
    const running = runner(
      createContext({ project, target, scratch, signal, progress, scenario }, secrets, own),
    );
    // Note what the run wrote even if it throws, or those files would count as sources of the next run.
    await Promise.allSettled([running]);
    const sources = watch.finish();
    const execution = await running;
    if (interrupt.aborted) return undefined;
    const unmatched = sources.unmatchedGlobs.map(
      (glob) => `No file matches "${glob}" in \`sources\`, which may be mistyped.`,
    );
    const provenance = layered(
      { origin: 'run', resultFormat, startedAt, timeSource: 'clock' },
      { settings: before.settings, release, batch },
      target.imports
        ? {}
        : {
            ...before,
            ...sources.provenance,
            protocol,
            role,
            platform,
            system: observedSystem(),
            subject: declaredSubject(project, target),
            ci: ciProvenance().ci,
          },
      execution.provenance,
      unmatched.length > 0 ? { notices: [...(execution.provenance?.notices ?? []), ...unmatched] } : {},
      { startedAt, finishedAt: new Date().toISOString(), timeSource: 'clock' },
    );
    return {
      scratch,
      logTail: execution.logTail && redactor().text(execution.logTail),
      record(notice) {
        const notices = notice ? [...(provenance.notices ?? []), notice] : provenance.notices;
        return recordRun(
          project,
          target,
          withSources(execution, sources),
          { ...provenance, notices },
          redactor(),
        );
      },
      judge() {
        const expected = execution.expected ?? project.known.get(id);
        const redacted = redactReading({ facts: execution.facts, provenance }, redactor(), expected);
        const run = {
          ...redacted.provenance,
          format: storedFormat,
          target: id,
          recordedAt: startedAt,
          expected,
        } as const;
        return judgeStoredRun(project, target, {
          id: '',
          folder: scratch,
          facts: redacted.facts,
          run: { ...run, evidence: [] },
        });
      },
    };
  } catch (error) {
    if (interrupt.aborted) return undefined;
    throw redactError(error, redactor());
  } finally {
    close();
  }
}
