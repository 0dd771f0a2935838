import { judgeFindings } from '../../../judge/scenario.ts';
import type { Facts, ScenarioFact } from '../../../model/facts.ts';
import type { ScenarioResult } from '../../../model/report.ts';
import type { EvidenceFile } from '../../../model/run.ts';
import type { Target } from '../../../model/target.ts';
import type { Observations } from '../observations.ts';
import { checkOf, evidenceOf, type Entry } from '../result-files.ts';
import { interpret } from '../rules/interpret.ts';

/** What a run has found so far. */
export interface Findings {
  scenarios: ScenarioFact[];
  observations?: Observations;
  evidence: EvidenceFile[];
}

export function factsOf({ scenarios, observations }: Findings): Facts {
  // As they will be stored: JSON has no `undefined`.
  return {
    scenarios,
    observations: observations && (JSON.parse(JSON.stringify(observations)) as Facts['observations']),
  };
}

/** The findings with one more attempt at a scenario. The files of earlier attempts stay. */
export function withAttempt(
  findings: Findings,
  id: string,
  entries: Entry[],
  failed?: ScenarioResult,
): Findings {
  const earlier = findings.scenarios.find((scenario) => scenario.id === id)?.evidence ?? [];
  const file = evidenceOf(id, entries, earlier.length + 1);
  const scenario: ScenarioFact = { id, checks: entries.map(checkOf), evidence: [...earlier, file.path] };
  if (failed) {
    const failures = failed.checks
      .filter(({ verdict }) => verdict === 'failed')
      .map(({ id: check, message }) => ({ check, message }));
    scenario.retry = {
      attempts: earlier.length + 1,
      failures: [...(failed.retry?.failures ?? []), ...failures],
    };
  }
  return {
    ...findings,
    scenarios: findings.scenarios.map((each) => (each.id === id ? scenario : each)),
    evidence: [...findings.evidence, file],
  };
}

/** The findings with what was observed in one scenario's latest attempt. */
export function withObservation(findings: Findings, id: string, latest: Observations | undefined): Findings {
  if (!findings.observations || !latest) return findings;
  const scenarios = { ...findings.observations.scenarios, [id]: latest.scenarios[id] };
  return { ...findings, observations: { ...latest, scenarios } as Observations };
}

export function judge(findings: Findings, target: Target): ScenarioResult[] {
  return judgeFindings(interpret(factsOf(findings), target), { warnings: target.warnings });
}

/** Whether a retry reached the checks that had failed. If it was blocked before them, the failure stands. */
export function retested(failed: ScenarioResult, retry: ScenarioResult): boolean {
  if (retry.verdict !== 'blocked') return true;
  return failed.checks
    .filter(({ verdict }) => verdict === 'failed')
    .every(({ id }) => retry.checks.some((check) => check.id === id && check.verdict === 'passed'));
}
