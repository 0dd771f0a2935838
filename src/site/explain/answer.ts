import { targetsBehind } from '../../judge/lookup.ts';
import { subjectsDiffer } from '../../judge/subjects.ts';
import { reasons } from '../../model/reasons.ts';
import { sinceDetail } from '../../model/release.ts';
import type { CheckResult, ClaimReport, Report, ScenarioResult, TargetReport } from '../../model/report.ts';
import { severity, verdictOf, worst, type Verdict } from '../../model/verdict.ts';
import { claimWords } from '../claims/subjects.ts';
import { capital } from '../parts/words.ts';
import type { Match } from './search.ts';

export const answersShown = 10;
const evidenceShown = 10;

/** One result that an answer rests on. */
export type Evidence = Verdict & {
  target?: string;
  claim?: string;
  scenario?: string;
  check?: string;
  raw?: string;
  message?: string;
  links?: CheckResult['links'];
  exchanges?: CheckResult['exchanges'];
  outsideRollUp?: CheckResult['outsideRollUp'];
};

/** Where the files of a target's run can be read. */
export type Locate = (target: TargetReport) => string | undefined;

function checkEvidence(scenario: string, check: CheckResult): Evidence {
  const { id, raw, links, exchanges, outsideRollUp } = check;
  const message = [check.why, check.message].filter(Boolean).join(' ') || undefined;
  return { scenario, check: id, ...verdictOf(check), raw, message, links, exchanges, outsideRollUp };
}

function scenarioEvidence({ id, checks, ...result }: ScenarioResult): Evidence {
  const cause =
    result.verdict === 'failed' ? worst(checks.filter((check) => !check.outsideRollUp)) : undefined;
  return { ...(cause && checkEvidence(id, cause)), scenario: id, check: undefined, ...verdictOf(result) };
}

function claimEvidence({ targets }: Report, claim: ClaimReport): Evidence[] {
  const items = claim.cells.flatMap(({ target, items }) => items.map((item) => ({ target, ...item })));
  const under = claim.claims.map(({ id, ...result }): Evidence => ({ claim: id, ...result }));
  return first<Evidence>([...items, ...under]).map((item) => {
    const scenarios =
      item.verdict === 'failed' ? targets.find(({ id }) => id === item.target)?.scenarios : [];
    const scenario = scenarios?.find(({ id }) => id === item.scenario);
    const checks = scenario?.checks.filter(({ id, outsideRollUp }) =>
      item.check ? id === item.check : !outsideRollUp,
    );
    const cause = checks && worst(checks);
    return cause && scenario ? { ...checkEvidence(scenario.id, cause), check: undefined, ...item } : item;
  });
}

function first<Result extends Verdict>(results: Result[]): Result[] {
  return results.toSorted((a, b) => severity(b) - severity(a)).slice(0, evidenceShown);
}

/** The worst of what a match rests on, how much there is in all, and the targets that hold it. */
function basisOf(
  report: Report,
  match: Match,
): { evidence: Evidence[]; all: number; targets: TargetReport[] } {
  switch (match.unit) {
    case 'claim': {
      const { cells, claims } = match.result;
      const counts = cells.flatMap(({ counts }) => [counts.scenarios, counts.checks]);
      return {
        evidence: claimEvidence(report, match.result),
        all: counts.reduce(
          (sum, { passed, failed, blocked }) => sum + passed + failed + blocked,
          claims.length,
        ),
        targets: report.targets.filter(({ id }) => cells.some(({ target }) => target === id)),
      };
    }
    case 'target': {
      const scored = match.result.scenarios.filter((scenario) => scenario.scored);
      return { evidence: first(scored).map(scenarioEvidence), all: scored.length, targets: [match.result] };
    }
    case 'scenario': {
      const { id, checks } = match.result;
      return {
        evidence: first(checks).map((check) => checkEvidence(id, check)),
        all: checks.length,
        targets: [match.target],
      };
    }
    case 'check':
      return { evidence: [checkEvidence(match.scenario.id, match.result)], all: 1, targets: [match.target] };
  }
}

function remedyFor(result: Verdict, targets: TargetReport[]): string | undefined {
  if (result.verdict === 'passed') return undefined;
  if (result.verdict === 'blocked') return reasons[result.reason.code].remedy;
  const command = targets.every(({ runnable }) => runnable) ? 'verdicts run' : 'verdicts ingest';
  return `Fix what the evidence reports, then record a new run with \`${command}\`.`;
}

function baselineOf({ baseline }: Report, match: Match) {
  if (match.unit === 'claim' || match.unit === 'target') return [];
  const scenario = match.unit === 'check' ? match.scenario : match.result;
  return baseline
    .filter((entry) => entry.target === match.target.id && entry.scenario === scenario.id)
    .filter(({ check }) => match.unit === 'scenario' || check === undefined || check === match.result.id)
    .map(({ check, expect, class: kind, reason, link, state }) => ({
      check,
      expect,
      class: kind,
      reason,
      link,
      state,
    }));
}

/** Caveats to show beside a verdict, so that it does not mislead. */
function remarksOn(report: Report, match: Match, targets: TargetReport[]): string[] {
  const { result } = match;
  const since = 'since' in result && result.since;
  const behind = match.unit === 'claim' ? targetsBehind(report, match.result) : targets;
  const imports = behind.filter(({ selfReported }) => selfReported).map(({ id }) => id);
  const scenario =
    match.unit === 'check' ? match.scenario : match.unit === 'scenario' ? match.result : undefined;
  const remarks = [
    match.unit === 'claim' &&
      subjectsDiffer(match.result) &&
      `By subject: ${claimWords(report, match.result)}.`,
    since && `${capital(sinceDetail(since))}.`,
    imports.length > 0 && `The results of ${imports.join(', ')} are self-reported by another site.`,
    targets.length > 0 && targets.every(({ supersededBy }) => supersededBy) && 'This is an earlier release.',
    'except' in result && result.except.length > 0 && `It leaves out ${result.except.join(', ')}.`,
    'basis' in result &&
      result.basis === 'declared' &&
      'This is declared by the maintainers, and not measured.',
    'control' in result && result.control && `It is a control for ${result.control}, and is meant to fail.`,
    'advisory' in result && result.advisory && 'It failed on a warning: the subject missed a SHOULD.',
    scenario?.verdict === 'passed' &&
      scenario.retry &&
      `It passed on retry, at attempt ${scenario.retry.attempts}.`,
    scenario?.scored === false && 'It is not scored.',
    match.unit === 'check' &&
      `Its scenario ${match.scenario.verdict === 'blocked' ? 'is ' : ''}${match.scenario.verdict}.`,
    'note' in result && result.note,
  ];
  return remarks.filter((remark) => typeof remark === 'string');
}

export function answerFor(report: Report, match: Match, locate: Locate) {
  const { unit, result } = match;
  const { evidence, all, targets } = basisOf(report, match);
  return {
    unit,
    id: match.unit === 'check' ? `${match.scenario.id}:${result.id}` : result.id,
    title: 'title' in result ? result.title : 'name' in result ? result.name : undefined,
    target: 'target' in match ? match.target.id : undefined,
    ...verdictOf(result),
    explanation: result.verdict === 'blocked' ? reasons[result.reason.code].explanation : undefined,
    remarks: remarksOn(report, match, targets),
    remedy: remedyFor(result, targets),
    evidence,
    evidenceCount: all,
    baseline: baselineOf(report, match),
    runs: targets.flatMap((target) => {
      if (!target.run) return [];
      const { id, startedAt, timeSource, commit, dirty, imported, exchanges } = target.run;
      return {
        target: target.id,
        id,
        startedAt,
        timeSource,
        commit,
        dirty,
        imported,
        exchanges,
        freshness: target.freshness,
        location: locate(target),
      };
    }),
  };
}

export type Answer = ReturnType<typeof answerFor>;
