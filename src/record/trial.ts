import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Project } from '../model/project.ts';
import { expandTarget, type Target } from '../model/target.ts';
import { limited } from '../process/process.ts';
import type { Execution } from '../process/runner.ts';
import { runCommand } from '../suites/commands/command.ts';
import { loadFormat, targetSchema } from '../suites/index.ts';
import { formatPath } from '../util/issues.ts';
import { InputError, throwIfAny } from '../util/problem.ts';
import { createContext } from './context.ts';
import { redactError, redactReading } from './redact/redact-reading.ts';
import { createRedactor } from './redact/redact.ts';
import { secretsOf } from './redact/secrets.ts';

/** A run that is stored nowhere, already redacted. */
export interface Trial extends Execution {
  target: Target;
}

/** Runs a target that is in no project, from the folder `root`. `settings` are as in verdicts.yaml, with one protocol. */
export async function runTrial(
  root: string,
  name: string,
  settings: { format: string } & Record<string, unknown>,
  progress: (step: string) => void = () => undefined,
): Promise<Trial> {
  const format = await loadFormat(settings.format);
  const parsed = targetSchema(format).safeParse(settings);
  if (!parsed.success)
    throw new InputError(
      parsed.error.issues.map(({ path, message }) => ({ message: `${formatPath(path)}: ${message}` })),
    );
  const [target] = expandTarget(name, parsed.data, format) as [Target];
  throwIfAny(format.validate?.(target).map(({ message, hint }) => ({ message, hint })) ?? []);

  const secrets = secretsOf(target);
  const scratch = mkdtempSync(join(tmpdir(), 'verdicts-'));
  const cleanUp = () => rmSync(scratch, { recursive: true, force: true });
  process.once('exit', cleanUp);
  const startedAt = new Date().toISOString();
  const signal = limited(new AbortController().signal, target.timeouts.run);
  const own = { VERDICTS_OUT: scratch, VERDICTS_TARGET: target.id, VERDICTS_PROTOCOL: target.protocol ?? '' };
  // A suite that has to be fetched is kept in .verdicts/. One that needs nothing leaves no trace.
  const project = { root, dirs: { scratch: join(root, '.verdicts') } } as Project;
  try {
    const context = createContext(
      { project, target, scratch, signal, progress, isTrial: true },
      secrets,
      own,
    );
    const execution = await (format.run ?? runCommand)(context);
    // The files that hold whole exchanges go with the scratch folder.
    for (const { checks } of execution.facts.scenarios)
      for (const exchange of checks.flatMap(({ exchanges = [] }) => exchanges)) delete exchange.file;
    const redactor = createRedactor(secrets, root);
    const logTail = execution.logTail && redactor.text(execution.logTail);
    const reading = redactReading(execution, redactor, execution.expected);
    const suite = format.suite?.(target, root);
    const provenance = {
      origin: 'run',
      timeSource: 'clock',
      startedAt,
      suite,
      ...reading.provenance,
    } as const;
    return { ...reading, provenance, logTail, target };
  } catch (error) {
    throw redactError(error, createRedactor(secrets, root));
  } finally {
    process.off('exit', cleanUp);
    cleanUp();
  }
}
