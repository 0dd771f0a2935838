import type { Exit } from '../../../model/run.ts';
import { describeExit } from '../../../process/exit.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { judge, retested, withAttempt, withObservation, type Findings } from './attempts.ts';
import type { Build } from './install.ts';
import type { Leg } from './leg.ts';
import { launchAlone, type Plan } from './plan.ts';
import { runSuite } from './suite-process.ts';

export interface Setting {
  context: RunContext;
  build: Build;
  protocol: string;
  leg: Leg;
}

export interface Outcome {
  findings: Findings;
  /** Of the suite's first process. */
  exit?: Exit;
  /** Why the subject ended the run early. */
  subjectTrouble?: AbsentSubject;
  suiteTrouble?: AbsentSubject;
}

export function nothingYet({ scenarios, unrunnable }: Plan): Findings {
  return {
    scenarios: scenarios.map((id) => ({ id, checks: [], blocked: unrunnable.get(id) })),
    evidence: [],
  };
}

/** Runs each failed scenario again, alone. */
async function retryFailures({ context, build, protocol, leg }: Setting, first: Findings): Promise<Findings> {
  let findings = first;
  for (let round = 0; round < context.target.retries; round++) {
    for (const failed of judge(findings, context.target).filter(({ verdict }) => verdict === 'failed')) {
      if (leg.hookup.signal.aborted) return findings;
      const { id } = failed;
      context.progress(`running ${id} again`);
      const { results } = await runSuite(context, build, launchAlone(id, protocol, build), leg.hookup);
      const attempted = withAttempt(findings, id, results.get(id) ?? [], failed);
      const next = withObservation(attempted, id, await leg.observe());
      const result = judge(next, context.target).find((scenario) => scenario.id === id);
      if (result && retested(failed, result)) findings = next;
    }
  }
  return findings;
}

export async function runLaunches(setting: Setting, plan: Plan): Promise<Outcome> {
  const { context, build, leg } = setting;
  const outcome: Outcome = { findings: nothingYet(plan) };
  for (const launch of plan.launches) {
    if (leg.hookup.signal.aborted) break;
    const { scenarios } = launch;
    context.progress(`running ${scenarios.length > 1 ? `${scenarios.length} scenarios` : scenarios[0]}`);
    const { results, begun, exit, logTail } = await runSuite(context, build, launch, leg.hookup);
    for (const [id, entries] of results) outcome.findings = withAttempt(outcome.findings, id, entries);
    outcome.findings.observations = await leg.observe();
    outcome.exit ??= exit;
    // The suite exits 1 for a failure, and so does Node for a crash.
    if (begun.length === scenarios.length && results.size > 0 && (exit.code ?? 2) <= 1) continue;
    const detail = `The suite ${describeExit(exit)} before it had run every scenario.`;
    outcome.suiteTrouble ??= { blocked: { code: 'not-run', detail }, logTail };
  }
  outcome.subjectTrouble = leg.trouble();
  if (!outcome.subjectTrouble && !outcome.suiteTrouble) {
    outcome.findings = await retryFailures(setting, outcome.findings);
  }
  return outcome;
}
