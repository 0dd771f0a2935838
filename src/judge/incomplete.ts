import { describeExit } from '../model/exit.ts';
import type { ScenarioFinding } from '../model/facts.ts';
import { omissionReason } from '../model/omission.ts';
import type { Provenance } from '../model/run.ts';
import type { Target } from '../model/target.ts';
import type { Reason } from '../model/verdict.ts';

/** One recorded run, as its format reads it. */
export interface ReadRun {
  run: Provenance;
  findings: ScenarioFinding[];
  /** The non-zero exit statuses that these results account for. When absent: 1, if a test failed. */
  exitStatuses?: number[] | 'any';
}

function hasOutcome(findings: ScenarioFinding[], ...outcomes: string[]): boolean {
  return findings.some(({ checks }) => checks.some(({ outcome }) => outcomes.includes(outcome)));
}

function unexplainedExit(
  { run: { exit }, findings, exitStatuses }: ReadRun,
  target: Target,
): Reason | undefined {
  if (!exit || exitStatuses === 'any' || (exit.code === 0 && !exit.timedOut)) return undefined;
  const ended = `The command ${describeExit(exit)}`;
  if (exit.timedOut || exit.code === undefined)
    return { code: exit.timedOut ? 'timed-out' : 'inconclusive', detail: `${ended}.` };
  const hasFailure = hasOutcome(findings, 'failure', 'warning');
  const usual = exitStatuses ?? (hasFailure ? [1] : []);
  if (usual.length === 0)
    return { code: 'inconclusive', detail: `${ended}, although its report shows no failure.` };
  if ((target.failureExitCodes ?? usual).includes(exit.code)) return undefined;
  const advice = 'If that only means that a test failed, list it in the target’s `failureExitCodes`.';
  return { code: 'inconclusive', detail: `${ended}, so it may have crashed. ${advice}` };
}

const failFastFlag =
  /\s(--(?:exitfirst|fail-?fast|stop-on-failure|bail)|-failfast|--(?:max-?fail(?:ures)?|bail)[= ]1|(?<=pytest\s.*)-[qsv]*x[qsv]*)(?=\s(?!\d)|$)/;

/** A runner that stops at its first failure leaves a report that looks whole. */
function stoppedAtFailure({ run, findings }: ReadRun): Reason | undefined {
  const flag = failFastFlag.exec(run.command ?? '')?.[1];
  if (!flag || !hasOutcome(findings, 'failure')) return undefined;
  return { code: 'not-run', detail: `With ${flag}, the command stopped at its first failure.` };
}

const placeholderRow = /(?:^|> )(?:\((?:exit status|subject|bail-out|plan|missing \w+|unnamed)\)|test \d+)$/;

/** Runs stored by version 0.1.0 have no `omissions`. Their gaps show as placeholder rows, or as one of two notices. */
function omissionInOldRun({ run, findings }: ReadRun): Reason | undefined {
  for (const { id, checks } of findings) {
    const last = checks.at(-1);
    if (!last?.observed || last.raw !== 'absent' || !last.code || last.code === 'skipped') continue;
    if (last.id === '(whole test)' || (last.id === 'test' && placeholderRow.test(id)))
      return { code: last.code, detail: last.message ?? id };
  }
  const detail = run.notices?.find((notice) =>
    /^The totals of a report count a failure|^Files of another format were passed over: .*\.tap\b/.test(
      notice,
    ),
  );
  return detail ? { code: 'no-result', detail } : undefined;
}

/** Why a run may lack results that it should hold. Undefined for a run that shows no sign of that. */
export function whyIncomplete(read: ReadRun, target: Target): Reason | undefined {
  const { blocked, omissions: [omission] = [], exit } = read.run;
  // If the command was killed, say that first: it is the cause of whatever the report lacks.
  const killed = exit?.timedOut || exit?.signal ? unexplainedExit(read, target) : undefined;
  return (
    blocked ??
    killed ??
    (omission && omissionReason(omission)) ??
    unexplainedExit(read, target) ??
    stoppedAtFailure(read) ??
    omissionInOldRun(read)
  );
}
