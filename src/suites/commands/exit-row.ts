import { gapCheck } from '../reading/collector.ts';
import type { Facts } from '../../model/facts.ts';
import type { Exit } from '../../model/run.ts';
import type { RecordedReason } from '../../model/verdict.ts';
import { describeExit } from '../../process/exit.ts';

export const exitRowId = '(exit status)';

/** Adds a blocked row when a command ended badly and its report does not say why. Returns the row's reason. */
export function addExitRow({ scenarios }: Facts, exit: Exit, format: string): RecordedReason | undefined {
  if (exit.code === 0 && !exit.timedOut) return undefined;
  // A skip fails no test runner. A project's own runner may well exit non-zero for a blocked result.
  const causes = ['failure', 'warning', format === 'json' && 'untested'];
  const isExplained = scenarios.some(({ checks }) => checks.some(({ outcome }) => causes.includes(outcome)));
  const ranToItsEnd = exit.code !== undefined && !exit.timedOut;
  if (isExplained && ranToItsEnd) return undefined;
  const doubt = ranToItsEnd ? 'although its report shows no failure' : 'so its report may be incomplete';
  const detail = `The command ${describeExit(exit)}, ${doubt}.`;
  const reason: RecordedReason = { code: exit.timedOut ? 'timed-out' : 'inconclusive', detail };
  scenarios.push({ id: exitRowId, checks: [gapCheck(reason)] });
  return reason;
}
