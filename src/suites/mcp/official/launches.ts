import { describeExit } from '../../../model/exit.ts';
import type { Exit } from '../../../model/run.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { AbsentSubject } from '../../../process/subject.ts';
import { interpret } from '../rules/interpret.ts';
import type { Build } from './bundle.ts';
import { factsOf, judge, retested, withAttempt, withObservation, type Findings } from './findings.ts';
import { launchAlone, planRun, type Plan } from './plan.ts';
import { startSuite, type PreparedSubject, type StartedSuite } from './suite-process.ts';

interface ReadyRun {
  context: RunContext;
  build: Build;
  protocol: string;
  prepared: PreparedSubject;
  /** The process for the plan's first launch, if it has been started already. */
  first?: StartedSuite;
}

interface Outcome {
  findings: Findings;
  /** Of the suite's first process. */
  exit?: Exit;
  /** Why the subject ended the run early. */
  subjectStopped?: AbsentSubject;
  /** Why the suite did. */
  suiteStopped?: AbsentSubject;
}

/** The findings before any scenario has run. */
export function nothingYet({ scenarios, unrunnable }: Plan): Findings {
  return {
    scenarios: scenarios.map((id) => ({ id, checks: [], blocked: unrunnable.get(id) })),
    evidence: [],
    exchanges: new Map(),
  };
}

/** Runs each failed scenario again, alone. */
async function retryFailures(
  { context, build, protocol, prepared }: ReadyRun,
  first: Findings,
): Promise<Findings> {
  let findings = first;
  for (let round = 0; round < context.target.retries; round++) {
    for (const failed of judge(findings, context.target).filter(({ verdict }) => verdict === 'failed')) {
      if (prepared.signal.aborted) return findings;
      const { id } = failed;
      context.progress(`running ${id} again`);
      const suite = await startSuite(context, build, launchAlone(id, protocol, build), prepared.access);
      const { results } = await suite.run(prepared);
      const observations = await prepared.observe();
      const entries = results.get(id) ?? [];
      const attempted = withAttempt(findings, id, entries, prepared.explain(id, entries), failed);
      const next = withObservation(attempted, id, observations);
      const result = judge(next, context.target).find((scenario) => scenario.id === id);
      if (result && retested(failed, result)) findings = next;
    }
  }
  return findings;
}

/** The target's other scenarios on which this one's passes depend. */
function companionsNeeded({ project, target }: RunContext, findings: Findings, id: string): string[] {
  const checks = interpret(factsOf(findings), target).find((scenario) => scenario.id === id)?.checks ?? [];
  const named = new Set(checks.flatMap(({ companions = [] }) => companions.map(({ scenario }) => scenario)));
  return (project.known.get(target.id) ?? []).flatMap((known) =>
    known.id !== id && named.has(known.id) ? known.id : [],
  );
}

/** The plan's launches. A run of one scenario goes on to its companions, which are known only from its checks. */
async function* launchesOf({ context, build, protocol }: ReadyRun, plan: Plan, outcome: Outcome) {
  yield* plan.launches;
  const companions = context.scenario ? companionsNeeded(context, outcome.findings, context.scenario) : [];
  if (companions.length === 0) return;
  const more = await planRun(context, build, protocol, companions);
  outcome.findings.scenarios.push(...nothingYet(more).scenarios);
  yield* more.launches;
}

export async function runLaunches(run: ReadyRun, plan: Plan): Promise<Outcome> {
  const { context, build, prepared } = run;
  const outcome: Outcome = { findings: nothingYet(plan) };
  for await (const launch of launchesOf(run, plan, outcome)) {
    if (prepared.signal.aborted) break;
    const { scenarios } = launch;
    context.progress(`running ${scenarios.length > 1 ? `${scenarios.length} scenarios` : scenarios[0]}`);
    const started = launch === plan.launches[0] ? run.first : undefined;
    const suite = started ?? (await startSuite(context, build, launch, prepared.access));
    const { results, begun, exit, logTail, silentHook } = await suite.run(prepared);
    if (silentHook) return { findings: nothingYet(plan), exit, suiteStopped: { blocked: silentHook } };
    outcome.findings.observations = await prepared.observe();
    for (const id of begun) {
      const entries = results.get(id);
      outcome.findings = withAttempt(outcome.findings, id, entries, prepared.explain(id, entries ?? []));
    }
    outcome.exit ??= exit;
    // Status 1 may be a failed check or a crash, so the results tell whether the suite got to its end.
    if (begun.length === scenarios.length && results.size > 0 && (exit.code ?? 2) <= 1) continue;
    const detail = `The suite ${describeExit(exit)} before it had run every scenario.`;
    outcome.suiteStopped ??= { blocked: { code: 'not-run', detail }, logTail };
  }
  outcome.subjectStopped = prepared.whyStopped();
  if (!outcome.subjectStopped && !outcome.suiteStopped) {
    outcome.findings = await retryFailures(run, outcome.findings);
  }
  return outcome;
}
