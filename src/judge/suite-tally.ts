import type { ScenarioFinding } from '../model/facts.ts';
import { reasons } from '../model/reasons.ts';
import type { CheckResult, ScenarioResult, TargetReport } from '../model/report.ts';
import { measured, isStale } from '../model/verdict.ts';
import { getOrAdd } from '../util/memo.ts';
import { outcomeOf } from './compare.ts';

/** False for a check that Verdicts saw itself. */
const isSuites = ({ observed }: { observed?: boolean }) => !observed;

/** Counts what the suite itself said, and marks each result whose verdict differs from that. */
export function compareWithSuite(
  findings: ScenarioFinding[],
  results: ScenarioResult[],
): TargetReport['suiteTally'] {
  const scenarios = { noFailure: 0, failure: 0 };
  const words = new Map<string, number>();
  findings.forEach((finding, index) => {
    const result = results[index];
    // The suite said nothing about a scenario that has no check and no evidence file.
    if (!result || !(finding.checks.some(isSuites) || finding.evidence)) return;
    const hasFailure = finding.checks.some((check) => isSuites(check) && check.outcome === 'failure');
    if (measured(result).verdict !== (hasFailure ? 'failed' : 'passed')) {
      result.suiteSaid = hasFailure ? 'failure' : 'no-failure';
    }
    if (!result.scored) return;
    scenarios[hasFailure ? 'failure' : 'noFailure']++;
    for (const check of finding.checks)
      if (isSuites(check)) words.set(check.raw, (words.get(check.raw) ?? 0) + 1);
  });
  return { scenarios, checks: Object.fromEntries(words) };
}

type SuiteSaid = NonNullable<ScenarioResult['suiteSaid']> | 'nothing';

/** What the suite reported for a scored scenario, if that differs from its verdict. */
export function suiteDisagreed(scenario: ScenarioResult): SuiteSaid | undefined {
  if (!scenario.scored) return undefined;
  if (scenario.suiteSaid) return scenario.suiteSaid;
  if (isStale(scenario) && scenario.checks.some(isSuites)) return 'no-failure';
  return !scenario.evidence && !scenario.checks.some(isSuites) ? 'nothing' : undefined;
}

function whyItDiffers(scenario: ScenarioResult): string {
  if (scenario.verdict === 'blocked') return reasons[scenario.reason.code].explanation;
  if (scenario.verdict === 'passed') {
    return scenario.suiteSaid
      ? 'What the suite failed does not apply to this subject, and its other checks passed.'
      : 'Verdicts saw the result itself.';
  }
  if (scenario.advisory) return 'The suite gave a warning, which this target counts as a failure.';
  return scenario.checks.some((check) => check.verdict === 'failed' && check.observed)
    ? 'Verdicts saw a failure that the suite does not record.'
    : 'Its checks say what shows the failure.';
}

export interface SuiteDifference {
  said: SuiteSaid;
  why: string;
  scenarios: [ScenarioResult, ...ScenarioResult[]];
}

/** Those scenarios, grouped by what the suite said and why their verdict differs. */
export function suiteDifferences(target: TargetReport): SuiteDifference[] {
  const found = new Map<string, SuiteDifference>();
  for (const scenario of target.scenarios) {
    const said = suiteDisagreed(scenario);
    if (!said) continue;
    const why = whyItDiffers(scenario);
    const alike = found.get(said + why);
    if (alike) alike.scenarios.push(scenario);
    else found.set(said + why, { said, why, scenarios: [scenario] });
  }
  return [...found.values()];
}

/** The verdicts that checks with one of the suite's status words got. */
export interface StatusVerdicts {
  /** Undefined for checks that Verdicts saw itself. */
  word: string | undefined;
  reported: number;
  /** An example of each verdict and reason, and how many checks got it. */
  verdicts: { example: CheckResult; count: number }[];
  /** Informational entries and repeats. */
  notCounted: number;
}

/** One entry for each status word. None if each word simply became passed, failed or skipped. */
export function verdictsByStatus({ scenarios, suiteTally }: TargetReport): StatusVerdicts[] {
  type Sample = StatusVerdicts['verdicts'][number];
  const byWord = new Map<string | undefined, Map<string, Sample>>();
  let hasAdvisory = false;
  for (const { scored, checks } of scenarios) {
    for (const check of scored ? checks : []) {
      const byOutcome = getOrAdd(
        byWord,
        check.observed ? undefined : check.raw,
        () => new Map<string, Sample>(),
      );
      getOrAdd(byOutcome, outcomeOf(check), () => ({ example: check, count: 0 })).count++;
      hasAdvisory ||= check.advisory === true;
    }
  }
  const entry = (word: string | undefined, reported: number): StatusVerdicts => {
    const verdicts = [...(byWord.get(word)?.values() ?? [])];
    const counted = verdicts.reduce((sum, { count }) => sum + count, 0);
    return { word, reported, verdicts, notCounted: word === undefined ? 0 : reported - counted };
  };
  const entries = Object.entries(suiteTally.checks).map(([word, reported]) => entry(word, reported));
  if (byWord.has(undefined)) return [...entries, entry(undefined, 0)];
  const isPlain = ({ verdicts: [only, other], notCounted }: StatusVerdicts) =>
    only && !other && notCounted === 0 && ['passed', 'failed', 'skipped'].includes(outcomeOf(only.example));
  return !hasAdvisory && entries.every(isPlain) ? [] : entries;
}
