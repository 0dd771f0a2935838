import { suiteOf } from '../../formats/mcp/suite.ts';
import type { ScenarioFact } from '../../model/facts.ts';
import type { Provenance } from '../../model/run.ts';
import type { RecordedReason } from '../../model/verdict.ts';
import { describeExit } from '../exit.ts';
import { isTimeout } from '../process.ts';
import type { Execution, RunContext, Runner } from '../runner.ts';
import type { AbsentSubject } from '../subject.ts';
import { factsOf, judge, retested, withAttempt, withObservation, type Findings } from './attempts.ts';
import { clientLeg } from './client.ts';
import { obtainSuite, type Build } from './install.ts';
import type { Leg } from './leg.ts';
import { launchAlone, planRun, type Plan } from './plan.ts';
import { serverLeg } from './server.ts';
import { runSuite, type SuiteOutput } from './suite-process.ts';

interface Setting {
  context: RunContext;
  build: Build;
  protocol: string;
  leg: Leg;
}

const timeIsUp: RecordedReason = { code: 'timed-out', detail: 'The run was stopped at its time limit.' };

function unattempted({ scenarios, inapplicable }: Plan, protocol: string): ScenarioFact[] {
  const blocked: RecordedReason = {
    code: 'not-applicable',
    detail: `The scenario is not for version ${protocol}.`,
  };
  return scenarios.map((id) => ({
    id,
    checks: [],
    blocked: inapplicable.includes(id) ? blocked : undefined,
  }));
}

/** Reruns each failed scenario alone. */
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

function suiteTrouble({ exit, logTail }: SuiteOutput): AbsentSubject {
  const detail = `The suite ${describeExit(exit)} before it ran every scenario.`;
  return { blocked: { code: 'not-run', detail }, exit, logTail };
}

async function runLeg(
  setting: Setting,
  plan: Plan,
): Promise<{ findings: Findings; trouble?: AbsentSubject }> {
  const { context, build, protocol, leg } = setting;
  let findings: Findings = { scenarios: unattempted(plan, protocol), evidence: [] };
  let trouble: AbsentSubject | undefined;
  for (const launch of plan.launches) {
    if (leg.hookup.signal.aborted) break;
    context.progress(
      launch.scenarios.length > 1
        ? `running ${launch.scenarios.length} scenarios`
        : `running ${launch.scenarios[0]}`,
    );
    const output = await runSuite(context, build, launch, leg.hookup);
    for (const [id, entries] of output.results) findings = withAttempt(findings, id, entries);
    findings.observations = await leg.observe();
    // The suite exits 1 for a failure, and so does Node for a crash.
    const hasFinished = output.begun.length === launch.scenarios.length && output.results.size > 0;
    if (!hasFinished || (output.exit.code ?? 2) > 1) trouble ??= suiteTrouble(output);
  }
  trouble = leg.trouble() ?? trouble;
  return { findings: trouble ? findings : await retryFailures(setting, findings), trouble };
}

export const runMcp: Runner = async (context) => {
  const { target, project, signal } = context;
  const { protocol = '', command } = target;
  const provenance: Partial<Provenance> = {
    suite: suiteOf(target, project.root),
    witnessed: target.witness,
    transport: target.stdio ? 'stdio' : 'http',
    command: command ?? target.stdio ?? target.start,
  };
  function finish(findings: Findings, trouble?: AbsentSubject): Execution {
    const blocked = isTimeout(signal) ? timeIsUp : trouble?.blocked;
    return {
      facts: factsOf(findings),
      evidence: findings.evidence,
      provenance: { ...provenance, blocked, exit: trouble?.exit },
      logTail: trouble?.logTail,
    };
  }

  const build = await obtainSuite(context);
  if ('blocked' in build) return finish({ scenarios: [], evidence: [] }, build);
  const plan = await planRun(context, build, protocol);
  const nothing: Findings = { scenarios: unattempted(plan, protocol), evidence: [] };
  if (plan.launches.length === 0) {
    const detail = `This build of the suite has no such ${target.role} scenario for version ${protocol}.`;
    return finish(nothing, { blocked: { code: 'no-suite', detail } });
  }

  const leg = command ? clientLeg(context, command) : await serverLeg(context, build, protocol);
  if ('blocked' in leg) return finish(nothing, leg);
  try {
    provenance.subject = leg.subject;
    const { findings, trouble } = await runLeg({ context, build, protocol, leg }, plan);
    return finish(findings, trouble);
  } finally {
    await leg.stop();
  }
};
