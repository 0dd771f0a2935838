import { setTimeout as delay } from 'node:timers/promises';
import type { Exit } from '../../model/run.ts';
import type { RecordedReason } from '../../model/verdict.ts';
import { describeExit } from '../../model/exit.ts';
import type { Execution, RunContext } from '../../process/runner.ts';
import { startSubject } from '../../process/subject.ts';

export interface SubjectState {
  /** The environment of the commands that test the subject. */
  env: Record<string, string>;
  /** Why the subject is gone, once it is. */
  whyGone(): RecordedReason | undefined;
  /** The same, but only if it ended with an error. It waits briefly for an exit that is under way. */
  whyCrashed(): Promise<RecordedReason | undefined>;
}

/** Runs `test` with the target's subject ready, if it has one, and always ends the subject. */
export async function withSubject(
  context: RunContext,
  test: (stage: SubjectState) => Promise<Execution>,
): Promise<Execution> {
  const { start, url, command } = context.target;
  if (!start && !url)
    return test({ env: context.environment(), whyGone: () => undefined, whyCrashed: async () => undefined });
  const subject = await startSubject(context);
  if ('blocked' in subject) {
    const { blocked, exit, logTail } = subject;
    return { facts: { scenarios: [] }, provenance: { blocked, exit, command }, logTail };
  }

  let exit: Exit | undefined;
  void subject.process?.exited.then((ended) => (exit = ended));
  function whyGone(): RecordedReason | undefined {
    if (!exit || context.signal.aborted) return undefined;
    return { code: 'subject-unreachable', detail: `The subject ${describeExit(exit)} during the run.` };
  }
  const whyCrashed = async () => {
    // A process drops its connections a moment before its exit is known.
    if (subject.process && !exit && !(await subject.isUp())) {
      await Promise.race([subject.process.exited, delay(500, undefined, { ref: false })]);
    }
    // A suite may end by telling its subject to shut down.
    return exit?.code === 0 ? undefined : whyGone();
  };
  try {
    const execution = await test({
      env: context.environment({ PORT: String(subject.port), VERDICTS_URL: subject.url }),
      whyGone,
      whyCrashed,
    });
    const blocked = await whyCrashed();
    if (!blocked) return execution;
    return {
      ...execution,
      provenance: { ...execution.provenance, blocked },
      logTail: subject.process?.tail(),
    };
  } finally {
    await subject.stop();
  }
}
