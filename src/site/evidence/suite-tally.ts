import type { TableRow } from 'mdast';
import { reasons } from '../../model/reasons.ts';
import type { CheckResult, ScenarioResult, TargetReport } from '../../model/report.ts';
import { isStale } from '../../model/verdict.ts';
import {
  aside,
  bullets,
  code,
  joined,
  link,
  paragraph,
  type Blocks,
  type Inline,
} from '../document/nodes.ts';
import { footnote } from '../parts/paging.ts';
import { plainRow, table } from '../parts/table.ts';
import { scenarioUnit, tallyMarks } from '../parts/tally.ts';
import { verdictPhrase } from '../parts/verdict.ts';
import { brief, capital, count, number, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { scenarioHref } from './layout.ts';

const said = {
  failure: 'The suite reported a failure',
  'no-failure': 'The suite reported no failure',
  nothing: 'The suite reported nothing',
};

/** What the suite said of a scenario whose verdict is something else. */
function differingWord(scenario: ScenarioResult): keyof typeof said | undefined {
  if (scenario.suiteSaid) return scenario.suiteSaid;
  if (isStale(scenario) && scenario.checks.some(({ observed }) => !observed)) return 'no-failure';
  return !scenario.evidence && scenario.checks.every(({ observed }) => observed) ? 'nothing' : undefined;
}

function why(scenario: ScenarioResult): string {
  if (scenario.verdict === 'blocked') return reasons[scenario.reason.code].explanation;
  if (scenario.verdict === 'passed') {
    return scenario.suiteSaid
      ? 'What the suite failed does not apply to this subject, and its other checks passed.'
      : 'Verdicts saw the result itself.';
  }
  if (scenario.advisory) return 'The suite gave a warning, which this target counts as a failure.';
  const isSeen = scenario.checks.some((check) => check.verdict === 'failed' && check.observed);
  return isSeen
    ? 'Verdicts saw a failure that the suite does not record.'
    : 'Its checks say what shows the failure.';
}

function differences(context: ViewContext, target: TargetReport): TableRow[] {
  const differing = target.scenarios.filter((scenario) => scenario.scored && differingWord(scenario));
  const alike = Map.groupBy(
    differing,
    (scenario) => `${differingWord(scenario)} ${scenario.verdict} ${why(scenario)}`,
  );
  const named = ({ id }: ScenarioResult) => link(scenarioHref(context, target.id, id), brief(id, 80));
  return [...alike.values()].flatMap((scenarios) => {
    const [first] = scenarios;
    const word = first && differingWord(first);
    if (!word) return [];
    const which: Inline = [
      count(scenarios.length, 'scenario'),
      aside(someOf(scenarios, named, alike.size > 3 ? 10 : 30), ': '),
    ];
    return plainRow(said[word], [verdictPhrase({ ...first, retry: undefined }), aside(why(first))], which);
  });
}

/** What became of the checks that had each of the suite's status words. Nothing where that is plain. */
function checkFates({ scenarios, suiteTally: tally }: TargetReport): Blocks {
  const checks = scenarios.flatMap((scenario) => (scenario.scored ? scenario.checks : []));
  const byWord = Map.groupBy(checks, ({ raw, observed }) => (observed ? undefined : raw));
  const fates = (some: CheckResult[] = []) =>
    [
      ...Map.groupBy(some, (check) =>
        check.verdict === 'blocked' ? check.reason.code : check.verdict,
      ).values(),
    ].map((alike) => verdictPhrase(alike[0] as CheckResult, undefined, alike.length));
  const words = Object.entries(tally.checks).slice(0, 12);
  const isPlain = ([word, size]: [string, number]) =>
    byWord.get(word)?.length === size && fates(byWord.get(word)).length === 1;
  if (
    words.every(isPlain) &&
    !byWord.has(undefined) &&
    checks.every(
      (check) => !check.advisory && (check.verdict !== 'blocked' || check.reason.code === 'skipped'),
    )
  )
    return undefined;
  const lines = words.map(([word, size]) => {
    const rest = size - (byWord.get(word)?.length ?? 0);
    return [
      `${number(size)} `,
      code(brief(word, 40)),
      ' → ',
      joined([...fates(byWord.get(word)), rest > 0 && `${number(rest)} not counted`], ', '),
    ];
  });
  const isShort = words.some(([word, size]) => size > (byWord.get(word)?.length ?? 0));
  return [
    paragraph('What became of the suite’s checks:'),
    bullets([
      ...lines,
      byWord.has(undefined) && ['Seen by Verdicts itself: ', joined(fates(byWord.get(undefined)), ', ')],
    ]),
    isShort &&
      footnote(
        'An informational entry has no verdict, and repeats of one check count once, as the worst of them.',
      ),
  ];
}

/** The suite's own figures beside those of Verdicts, and each difference. */
export function suiteTally(context: ViewContext, target: TargetReport): Blocks {
  const { scenarios, checks } = target.suiteTally;
  if (scenarios.failure + scenarios.noFailure === 0) {
    return (
      target.run &&
      target.format !== 'exit-code' &&
      paragraph('The suite reported no scored scenario in this run.')
    );
  }
  const words = Object.entries(checks).sort((a, b) => b[1] - a[1]);
  const rows = differences(context, target);
  return [
    table(
      'tallies',
      `Tallies of ${target.title}`,
      ['Counted', 'By the suite', 'By Verdicts'],
      [
        plainRow(
          `${capital(scenarioUnit(target))}s`,
          `${number(scenarios.noFailure)} with no failure, ${number(scenarios.failure)} with a failure`,
          tallyMarks(target.counts.scenarios),
        ),
        plainRow(
          'Their checks',
          words.length > 0
            ? someOf(words, ([word, size]) => [`${number(size)} `, code(brief(word, 40))], 12)
            : 'none',
          tallyMarks(target.counts.checks),
        ),
      ],
    ),
    paragraph(rows.length > 0 ? 'Where the two differ:' : `The two agree on every ${scenarioUnit(target)}.`),
    table('differences', `Differences in ${target.title}`, ['Report', 'Verdict, and why', 'Scenarios'], rows),
    checkFates(target),
  ];
}
