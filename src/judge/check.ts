import type { CheckFinding, ScenarioFinding } from '../model/facts.ts';
import type { CheckResult } from '../model/report.ts';
import { blocked, failed, passed, severity, type Verdict } from '../model/verdict.ts';

export interface CheckRules {
  warnings: 'fail' | 'advisory';
  /** Whether the baseline classes a check as not applicable. */
  isExempt(scenario: string, check: string): boolean;
  /** Whether a scenario, or a check in it, passed in this run. */
  hasPassed(companion: { scenario: string; check?: string }): boolean;
}

function inconclusive(companions: NonNullable<CheckFinding['companions']>): Verdict {
  const names = companions.map(({ scenario, check = scenario }) =>
    check === scenario ? scenario : `${scenario}:${check}`,
  );
  const named = names.length > 3 ? `${names[0]} or one like it` : names.join(' or ');
  return blocked(
    'inconclusive',
    `A broken subject passes this too. It counts only in a run where ${named || 'a stronger check'} passes.`,
  );
}

function verdictOfCheck(
  { outcome, override, companions, code, message, raw }: CheckFinding,
  rules: CheckRules,
): Verdict {
  if (override) return override.verdict === 'failed' ? failed : override;
  if (outcome === 'success')
    return !companions || companions.some(rules.hasPassed) ? passed : inconclusive(companions);
  if (outcome !== 'untested') return failed;
  return blocked(code ?? 'skipped', message?.trim() || `The runner reported "${raw}" and gave no reason.`);
}

function judgeCheck(scenario: string, check: CheckFinding, rules: CheckRules): CheckResult {
  const verdict = verdictOfCheck(check, rules);
  const { id, raw } = check;
  // Spreading the verdict would take as long as all the rest.
  const result: CheckResult =
    verdict.verdict === 'blocked'
      ? { id, verdict: 'blocked', reason: verdict.reason, raw }
      : { id, verdict: verdict.verdict, raw };
  // Set one by one, so that a million plain checks carry no empty fields.
  if (check.name !== undefined) result.name = check.name;
  if (check.description) result.description = check.description;
  if (check.message) result.message = check.message;
  if (check.evidence) result.evidence = check.evidence;
  if (check.links?.length) result.links = check.links;
  if (check.exchanges?.length) result.exchanges = check.exchanges;
  if (check.bookkeeping) result.bookkeeping = true;
  if (check.observed) result.observed = true;
  if (check.override?.verdict === 'failed') result.why = check.override.why;
  if (verdict.verdict === 'failed' && check.outcome === 'warning') {
    result.advisory = true;
    if (rules.warnings === 'advisory') result.outsideRollUp = 'advisory';
  } else if (verdict.verdict === 'blocked') {
    if (check.optional) result.outsideRollUp = 'optional';
    else if (verdict.reason.code === 'skipped' && rules.isExempt(scenario, check.id))
      result.outsideRollUp = 'baseline';
  }
  return result;
}

/** The worse of two reports of one check. If either report counts against the scenario, so does the result. */
function mergeRepeat(first: CheckResult, next: CheckResult): CheckResult {
  const rank = (check: CheckResult) => severity(check) - (check.advisory ? 0.5 : 0);
  const merged = { ...(rank(next) > rank(first) ? next : first), repeats: (first.repeats ?? 1) + 1 };
  if ([first, next].some((check) => check.verdict !== 'passed' && !check.outsideRollUp))
    delete merged.outsideRollUp;
  return merged;
}

const isInfo = ({ outcome }: CheckFinding) => outcome === 'info';

/** The verdicts of a scenario's checks. Informational entries have none, and repeats become one. */
function judgeChecks(scenario: string, checks: CheckFinding[], rules: CheckRules): CheckResult[] {
  const judged = checks.some(isInfo) ? checks.filter((check) => !isInfo(check)) : checks;
  const results = judged.map((check) => judgeCheck(scenario, check, rules));
  if (results.length < 2) return results;
  const distinct = new Map<string, CheckResult>();
  for (const result of results) {
    // A suite may reuse a check's id to say that an optional part does not apply. That is not a repeat.
    const key = `${result.id}\0${result.name ?? ''}\0${result.outsideRollUp === 'optional'}`;
    const first = distinct.get(key);
    distinct.set(key, first ? mergeRepeat(first, result) : result);
  }
  return [...distinct.values()];
}

/**
 * Judges the checks of one scenario after another. Neighbours that passed with the very same checks share the results,
 * so a mark for one scenario's check must go on a copy.
 */
export function checkJudge(rules: CheckRules): (finding: ScenarioFinding) => CheckResult[] {
  let passes: { checks: CheckFinding[]; results: CheckResult[] } | undefined;
  return ({ id, checks }) => {
    if (checks === passes?.checks) return passes.results;
    const results = judgeChecks(id, checks, rules);
    if (checks.every(({ outcome, override }) => outcome === 'success' && !override))
      passes = { checks, results };
    return results;
  };
}

/** What went wrong in a check. A description says what success looks like, so it is labelled. */
export function failureText({ why, message, description }: CheckResult): string | undefined {
  return why ?? message ?? (description && `What it checks: ${description}`);
}
