import { judgeFindings } from '../../../judge/scenario.ts';
import type { CheckFact, Facts, ScenarioFact } from '../../../model/facts.ts';
import type { ScenarioResult } from '../../../model/report.ts';
import type { EvidenceFile } from '../../../model/run.ts';
import type { Target } from '../../../model/target.ts';
import type { RunContext } from '../../../process/runner.ts';
import type { Observations } from '../observations.ts';
import { publishExchanges, type RawExchange } from '../publish/exchanges.ts';
import { evidenceOf, type Entry } from '../result-files.ts';
import { schemaCheck } from '../rules/correction.ts';
import { interpret } from '../rules/interpret.ts';
import type { McpSettings } from '../settings.ts';
import type { Explained } from './evidence.ts';

/** What a run has found so far. */
export interface Findings {
  scenarios: ScenarioFact[];
  observations?: Observations;
  evidence: EvidenceFile[];
  /** The exchanges behind each check, not yet safe to publish. */
  exchanges: Map<CheckFact, RawExchange[]>;
}

export function factsOf({ scenarios, observations }: Findings): Facts {
  // The copy drops undefined values, as storing it would.
  return {
    scenarios,
    observations: observations && (JSON.parse(JSON.stringify(observations)) as Facts['observations']),
  };
}

/** The findings with one more attempt at a scenario. The files of earlier attempts stay. */
export function withAttempt(
  findings: Findings,
  id: string,
  entries: Entry[] | undefined,
  explained: Explained[],
  failed?: ScenarioResult,
): Findings {
  const earlier = findings.scenarios.find((scenario) => scenario.id === id)?.evidence ?? [];
  const files = entries ? [evidenceOf(id, entries, earlier.length + 1)] : [];
  const paths = [...earlier, ...files.map(({ path }) => path)];
  const checks = explained.map(({ check }) => check);
  const scenario: ScenarioFact = { id, checks, evidence: paths.length > 0 ? paths : undefined };
  for (const { check, exchanges } of explained) findings.exchanges.set(check, exchanges);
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
    evidence: [...findings.evidence, ...files],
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

/** Gives each check that does not pass its exchanges. In a run of one scenario, its passes get theirs too. */
export function attachExchanges(context: RunContext<McpSettings>, findings: Findings): void {
  const results = new Map(judge(findings, context.target).map((result) => [result.id, result]));
  for (const { id, checks } of findings.scenarios) {
    checks.forEach((check, index) => {
      const passed = results
        .get(id)
        ?.checks.every(
          ({ id, name, verdict }) => id !== check.id || name !== check.name || verdict === 'passed',
        );
      const isBookkeeping =
        check.outcome === 'info' || (check.id === schemaCheck && check.outcome === 'success');
      if (isBookkeeping || (passed && context.scenario !== id)) return;
      check.exchanges = publishExchanges(
        context,
        `${id.replaceAll('/', '.')}.${index + 1}`,
        findings.exchanges.get(check) ?? [],
      );
    });
  }
}
