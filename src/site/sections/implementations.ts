import type { TableRow } from 'mdast';
import { targetsById } from '../../judge/lookup.ts';
import type { SubjectReport, TargetReport } from '../../model/report.ts';
import { aside, footnote, joined, link, separator, span } from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { filtered, generatedHref, targetHref } from '../links.ts';
import { suiteVersionTag } from '../matrix/cells.ts';
import { comparisonsOf } from '../matrix/families.ts';
import { pageLink } from '../parts/page-link.ts';
import { runStamp } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { share, tallyLine, targetTally } from '../parts/tally.ts';
import { caveatTags, targetLink } from '../parts/target.ts';
import { verdictPhrase, verdictWords } from '../parts/verdict.ts';
import { allOf, total } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

const lines = (parts: Inline[]): Inline =>
  parts.map((part, index) => [index > 0 && separator('; '), span('vd-line', part)]);

function results(context: ViewContext, target: TargetReport, isNamed: boolean): Inline {
  const comparison = comparisonsOf(context.report).find(({ targets }) => targets.includes(target));
  return [
    isNamed && [targetLink(context, target), separator(': ')],
    share(target.counts.scenarios),
    total(target.counts.scenarios) > 0 ? targetTally(context, target) : verdictPhrase(target),
    comparison && suiteVersionTag(target, comparison),
    caveatTags(target, context.report.gate),
  ];
}

function subjectRow(context: ViewContext, subject: SubjectReport, hasClaims: boolean): TableRow {
  const { report } = context;
  const targets = subject.targets.flatMap((id) => targetsById(report).get(id) ?? []);
  const [first] = targets;
  const earlier = report.targets.filter(
    ({ supersededBy }) => supersededBy && subject.targets.includes(supersededBy),
  );
  const name = [subject.title, subject.version].filter(Boolean).join(' ');
  const setting = targets.length === 1 && joined([first?.role, first?.protocol, first?.platform], ' · ');
  const { claims } = subject.totals;
  const stamps = new Map(
    targets.map((target) => [
      JSON.stringify([target.run?.startedAt.slice(0, 10), target.run?.commit]),
      target,
    ]),
  );
  const verdicts = verdictWords.filter((word) => subject.totals.scenarios[word] > 0);
  return row(
    [
      first && targets.length === 1 ? link(targetHref(context, first.id), name) : name,
      aside(setting),
      earlier.length > 0 &&
        aside([
          'Earlier: ',
          allOf(earlier, (target) => link(targetHref(context, target.id), target.release)),
        ]),
    ],
    [
      cell(lines(targets.map((target) => results(context, target, targets.length > 1)))),
      ...(hasClaims
        ? [
            cell(
              total(claims) > 0
                ? tallyLine(claims, 'claim', () =>
                    filtered(generatedHref(context, 'capabilities'), { subject: subject.id }),
                  )
                : 'none',
            ),
          ]
        : []),
      cell(lines([...stamps.values()].map((target) => runStamp(context, target)))),
    ],
    { 'data-v': verdicts.join(' ') || subject.verdict },
  );
}

/** One row for each subject, by its newest release. Nothing is summed over subjects. */
export function implementations(context: ViewContext, subjects: SubjectReport[]): Blocks {
  const hasClaims = subjects.some(({ totals }) => total(totals.claims) > 0);
  const head = ['Implementation', 'Scenarios', ...(hasClaims ? ['Capabilities'] : []), 'As of'];
  const rows = subjects.map((subject) => subjectRow(context, subject, hasClaims));
  const isCompared = comparisonsOf(context.report).length > 0;
  return [
    table('overview', 'Results by implementation', head, rows),
    isCompared &&
      footnote('To compare them scenario by scenario, see ', pageLink(context, 'comparison'), '.'),
  ];
}
