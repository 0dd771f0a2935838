import type { CheckResult, ClaimReport, Report, ScenarioResult, TargetReport } from '../../model/report.ts';
import { refersTo } from '../../model/target.ts';
import { severity } from '../../model/verdict.ts';
import { InputError, suggest } from '../../util/problem.ts';
import { stemsOf, wordsOf } from './question.ts';

export type Match =
  | { unit: 'claim'; result: ClaimReport }
  | { unit: 'target'; result: TargetReport }
  | { unit: 'scenario'; result: ScenarioResult; target: TargetReport }
  | { unit: 'check'; result: CheckResult; scenario: ScenarioResult; target: TargetReport };

interface Test {
  claim(claim: ClaimReport): boolean;
  target(target: TargetReport): boolean;
  scenario(scenario: ScenarioResult, target: TargetReport): boolean;
  check(check: CheckResult, scenario: ScenarioResult): boolean;
}

function collect(report: Report, test: Test): Match[] {
  const matches = report.claims.filter(test.claim).map((result): Match => ({ unit: 'claim', result }));
  for (const target of report.targets) {
    if (test.target(target)) matches.push({ unit: 'target', result: target });
    // A control tests another build, and would answer for the wrong subject.
    else if (!target.control) {
      for (const scenario of target.scenarios) {
        if (test.scenario(scenario, target)) matches.push({ unit: 'scenario', result: scenario, target });
        else {
          for (const result of scenario.checks) {
            if (test.check(result, scenario)) matches.push({ unit: 'check', result, scenario, target });
          }
        }
      }
    }
  }
  return matches;
}

const exactly = (query: string): Test => ({
  claim: ({ id }) => id === query,
  target: ({ id }) => refersTo(query, id),
  scenario: ({ id }) => id === query,
  check: ({ id }, scenario) =>
    id === query || (query.startsWith(scenario.id) && query === `${scenario.id}:${id}`),
});

/** Every word must start a word of the name: half an answer could say "passed" about something else. */
function inWords(query: string): Test | undefined {
  const stems = stemsOf(query);
  if (stems.length === 0) return undefined;
  const fit = (...texts: (string | undefined)[]) => {
    const text = texts.join(' ');
    const lower = text.toLowerCase();
    if (!stems.every((stem) => lower.includes(stem))) return false;
    const words = wordsOf(`${text} ${lower}`);
    return stems.every((stem) =>
      words.some((word) => (/^\d+$/.test(stem) ? word === stem : word.startsWith(stem))),
    );
  };
  return {
    claim: ({ id, title, description }) => fit(id, title, description),
    target: ({ id, title }) => fit(id, title),
    scenario: ({ id, title, group }, target) => fit(id, title, group, target.id),
    check: ({ id, name, description }) => fit(id, name, description),
  };
}

function nothingFound(report: Report, query: string): InputError {
  const ids = [...report.claims, ...report.targets, ...report.targets.flatMap(({ scenarios }) => scenarios)];
  return new InputError({
    message: `no claim, target, scenario or check matches "${query}", so nothing here says whether it works`,
    hint: suggest(query.slice(0, 200), [...new Set(ids.map(({ id }) => id))]),
  });
}

const unitOrder = ['claim', 'target', 'scenario', 'check'];

/** What has this id, or else what holds all of these words. Claims come first, and within a unit the worst. */
export function search(report: Report, query: string): Match[] {
  let matches = collect(report, exactly(query));
  const byWords = matches.length === 0 && inWords(query);
  if (byWords) matches = collect(report, byWords);
  if (matches.length === 0) throw nothingFound(report, query);
  // The checks that only mention the words add nothing to a claim or scenario that is named by them.
  if (byWords && matches.some(({ unit }) => unit !== 'check'))
    matches = matches.filter(({ unit }) => unit !== 'check');
  return matches.sort(
    (a, b) =>
      unitOrder.indexOf(a.unit) - unitOrder.indexOf(b.unit) || severity(b.result) - severity(a.result),
  );
}
