import type { TableRow } from 'mdast';
import { suiteDifferences, verdictsByStatus } from '../../judge/suite-tally.ts';
import type { StatusVerdicts, SuiteDifference } from '../../judge/suite-tally.ts';
import type { TargetReport } from '../../model/report.ts';
import { aside, bullets, code, footnote, joined, paragraph, scriptLink } from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { listHref } from '../links.ts';
import { plainRow, table } from '../parts/table.ts';
import { checkList, scenarioList, scenarioUnit, tallyMarks } from '../parts/tally.ts';
import { verdictPhrase } from '../parts/verdict.ts';
import { allOf, brief, capital, count, number, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { scenarioLink } from './layout.ts';

const said = {
  failure: 'The suite reported a failure',
  'no-failure': 'The suite reported no failure',
  nothing: 'The suite reported nothing',
};

function differenceRow(context: ViewContext, target: TargetReport, difference: SuiteDifference): TableRow {
  const { scenarios, why } = difference;
  const [first] = scenarios;
  const reason = first.verdict === 'blocked' ? first.reason.code : undefined;
  const href = listHref(context, target.id, {
    verdict: first.verdict,
    reason,
    tag: `suite-said-${difference.said}`,
  });
  const named = someOf(scenarios, ({ id }) => scenarioLink(context, target.id, id), href);
  return plainRow(
    said[difference.said],
    [verdictPhrase({ ...first, retry: undefined }), aside(why)],
    [scriptLink(href, undefined, count(scenarios.length, 'scenario')), aside(named, ': ')],
  );
}

function statusLine({ word, reported, verdicts, notCounted }: StatusVerdicts): Inline {
  const parts = verdicts.map(({ example, count: times }) => verdictPhrase(example, undefined, times));
  return [
    word === undefined ? 'Seen by Verdicts itself: ' : [`${number(reported)} `, code(brief(word)), ' → '],
    joined([...parts, notCounted > 0 && `${number(notCounted)} not counted`], ', '),
  ];
}

function statusLines(entries: StatusVerdicts[]): Blocks {
  return [
    entries.length > 0 && paragraph('The verdicts that the suite’s checks got:'),
    bullets(entries.map(statusLine)),
    entries.some(({ notCounted }) => notCounted > 0) &&
      footnote(
        'An informational entry has no verdict, and repeats of one check count once, as the worst of them.',
      ),
  ];
}

/** The suite's own figures beside those of Verdicts, and each difference. */
export function suiteTally(context: ViewContext, target: TargetReport): Blocks {
  const { scenarios, checks } = target.suiteTally;
  if (scenarios.failure + scenarios.noFailure === 0) {
    return target.run && paragraph('The suite reported no scored scenario in this run.');
  }
  const words = Object.entries(checks).sort((a, b) => b[1] - a[1]);
  const rows = suiteDifferences(target).map((each) => differenceRow(context, target, each));
  return [
    table(
      'tallies',
      `Tallies of ${target.title}`,
      ['Counted', 'By the suite', 'By Verdicts'],
      [
        plainRow(
          `${capital(scenarioUnit(target))}s`,
          `${number(scenarios.noFailure)} with no failure, ${number(scenarios.failure)} with a failure`,
          tallyMarks(target.counts.scenarios, scenarioList(context, target)),
        ),
        plainRow(
          'Their checks',
          words.length > 0 ? allOf(words, ([word, size]) => [`${number(size)} `, code(brief(word))]) : 'none',
          tallyMarks(target.counts.checks, checkList(context, target)),
        ),
      ],
    ),
    paragraph(rows.length > 0 ? 'Where the two differ:' : `The two agree on every ${scenarioUnit(target)}.`),
    table('differences', `Differences in ${target.title}`, ['Report', 'Verdict, and why', 'Scenarios'], rows),
    statusLines(verdictsByStatus(target)),
  ];
}
