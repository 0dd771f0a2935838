import type { ScenarioFinding } from '../model/facts.ts';
import type { CheckResult, ScenarioResult } from '../model/report.ts';
import { blocked, failed, passed, type Reason, type Verdict } from '../model/verdict.ts';
import { checkJudge, type CheckRules } from './check.ts';

export const onlyBookkeeping: Reason = {
  code: 'inconclusive',
  detail: 'Only bookkeeping succeeded, which says nothing about the subject.',
};

const noResult: Reason = { code: 'no-result', detail: 'The suite recorded no check with a verdict for it.' };

function isRealPass(check: CheckResult): boolean {
  return check.verdict === 'passed' && !check.bookkeeping;
}

/** Whether a check keeps its scenario from passing. */
export function countsAgainst(check: CheckResult): boolean {
  return check.verdict !== 'passed' && !check.outsideRollUp && !check.onlyBookkeeping;
}

/** Drops each "optional, does not apply" entry that shares its id with a real check. */
export function preferRealChecks(checks: CheckResult[]): CheckResult[] {
  const isReal = (check: CheckResult) => check.outsideRollUp !== 'optional';
  return checks.filter(
    (check) => isReal(check) || !checks.some((other) => other.id === check.id && isReal(other)),
  );
}

/** Why a scenario does not pass although no check counts against it. */
function whyNothingPassed(checks: CheckResult[]): Reason {
  const setAside = checks.find((check) => check.verdict === 'blocked' && !check.onlyBookkeeping);
  if (setAside?.verdict === 'blocked') return setAside.reason;
  if (checks.every((check) => check.bookkeeping)) return onlyBookkeeping;
  return { code: 'inconclusive', detail: 'It gave only warnings, and no check passed.' };
}

function rollUp(against: CheckResult[], ownReason: Reason | undefined): Verdict {
  if (against.length === 0 && !ownReason) return passed;
  if (against.some((check) => check.verdict === 'failed')) return failed;
  const reasons = against.flatMap((check) => (check.verdict === 'blocked' ? check.reason : []));
  // `inconclusive` is the result of some other block, so that one is named if there is one.
  const reason = ownReason ?? reasons.find(({ code }) => code !== 'inconclusive') ?? reasons[0];
  return reason ? { verdict: 'blocked', reason } : passed;
}

/** `incomplete` is why the run ended early, and so why a scenario may hold nothing. */
function judgeScenario(finding: ScenarioFinding, judged: CheckResult[], incomplete?: Reason): ScenarioResult {
  let checks = judged;
  const hasRealPass = checks.some(isRealPass);
  if (!hasRealPass) {
    checks = checks.map((check) =>
      check.verdict === 'passed'
        ? { ...check, verdict: 'blocked', reason: onlyBookkeeping, onlyBookkeeping: true }
        : check,
    );
  }
  const against = checks.filter(countsAgainst);
  let ownReason: Reason | undefined = finding.blocked;
  if (!hasRealPass && against.length === 0) {
    ownReason ??= checks.length > 0 ? whyNothingPassed(checks) : (incomplete ?? noResult);
  }
  const verdict = rollUp(against, ownReason);

  const { id, scored = true, title, group, url } = finding;
  const result: ScenarioResult =
    verdict.verdict === 'blocked'
      ? { id, scored, verdict: 'blocked', reason: verdict.reason, checks }
      : { id, scored, verdict: verdict.verdict, checks };
  if (title) result.title = title;
  if (group) result.group = group;
  if (url) result.url = url;
  if (ownReason && checks.length > 0) result.ownReason = ownReason;
  if (
    verdict.verdict === 'failed' &&
    against.every((check) => check.verdict !== 'failed' || check.advisory)
  ) {
    result.advisory = true;
  }
  if (finding.retry) result.retry = finding.retry;
  if (finding.peer) result.peer = finding.peer;
  if (finding.evidence) result.evidence = finding.evidence;
  return result;
}

export function absentScenario(id: string, scored: boolean, { code, detail }: Reason): ScenarioResult {
  return { id, scored, ...blocked(code, detail), checks: [] };
}

export interface FindingRules extends Pick<CheckRules, 'warnings'>, Partial<Pick<CheckRules, 'isExempt'>> {
  incomplete?: Reason;
}

/** The verdict of each finding, in the same order. */
export function judgeFindings(findings: ScenarioFinding[], options: FindingRules): ScenarioResult[] {
  const { warnings, isExempt = () => false, incomplete } = options;
  const judgeAll = (hasPassed: CheckRules['hasPassed']) => {
    const checksOf = checkJudge({ warnings, isExempt, hasPassed });
    return findings.map((finding) => judgeScenario(finding, checksOf(finding), incomplete));
  };
  let results = judgeAll(() => false);
  if (!findings.some(({ checks }) => checks.some(({ companions }) => companions))) return results;

  // A weak check passes only if its companion does. Start with no companion passed, and repeat until nothing
  // changes, so that two weak checks cannot make each other pass.
  const countPasses = () => results.flatMap(({ checks }) => checks.filter(isRealPass)).length;
  for (let before = -1; before !== countPasses();) {
    before = countPasses();
    const byId = new Map(results.map((result) => [result.id, result]));
    results = judgeAll(({ scenario, check }) => {
      const result = byId.get(scenario);
      if (check === undefined) return result?.verdict === 'passed';
      const named = result?.checks.filter(({ id }) => id === check) ?? [];
      return named.some(isRealPass) && !named.some(countsAgainst);
    });
  }
  return results;
}
