import type { TableRow } from 'mdast';
import { targetsById } from '../../judge/lookup.ts';
import type { BaselineReport, TargetReport } from '../../model/report.ts';
import { itemId, selectorText } from '../claims/evidence.ts';
import {
  aside,
  footnote,
  heading,
  joined,
  link,
  paragraph,
  section,
  span,
  strong,
} from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { unknown } from '../evidence/provenance.ts';
import { ownText } from '../parts/own-text.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { asOf, webLink } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { suiteName, tag, targetLink } from '../parts/target.ts';
import { filterable, filterData, verdictPhrase } from '../parts/verdict.ts';
import { allOf, brief, capital } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

const expectations = {
  failed: 'to fail',
  blocked: 'to be blocked',
  'not-passed': 'not to pass',
};

const states: Partial<Record<BaselineReport['state'], string>> = {
  'outside-set': 'not among this target’s scenarios',
  'must-pass': 'does not hold: it must pass',
  'now-passes': 'does not hold: it passed in the last run',
  'never-ran': 'does not hold: it never ran',
  'other-verdict': 'does not hold: it got another verdict',
  'needs-reason': 'does not hold: it needs a reason',
  expired: 'does not hold: it has expired',
  'guard-not-passed': 'does not hold: its guard did not pass',
  'needs-review': 'does not hold: it needs a review on this suite version',
};

function terms({ link: url, expires, reviewedOn, guard }: BaselineReport): Inline {
  const parts = [
    reviewedOn && `Reviewed on suite ${brief(reviewedOn)}`,
    expires && `Last day ${expires}`,
    url && webLink(url, 'Where it is tracked'),
  ];
  const guarded = (selector: NonNullable<typeof guard>['selectors'][number]) => [
    selectorText(selector),
    ` on ${selector.target}`,
  ];
  return [
    guard && aside(['Guard, ', verdictPhrase(guard), ': ', allOf(guard.selectors, guarded)]),
    aside(joined(parts, ' · ')),
  ];
}

function entryRow(context: ViewContext, entry: BaselineReport): TableRow {
  const { target, scenario, expect, actual, reason, state } = entry;
  const href = scenarioHref(context, target, scenario);
  const standing =
    state === 'holds'
      ? tag('as expected')
      : tag(states[state] ?? 'does not hold', state === 'outside-set' ? '' : 'warn');
  return row(
    link(href, itemId(entry)),
    [
      cell(expect === 'passed' ? 'Must pass' : `Expected ${expectations[expect]}`),
      cell([actual ? verdictPhrase(actual, href) : span('vd-none', 'no such result'), standing]),
      cell([
        strong(capital(entry.class.replaceAll('-', ' '))),
        ': ',
        reason ? ownText(reason) : unknown('no reason given'),
        terms(entry),
      ]),
    ],
    {
      ...filterable([actual]),
      ...filterData({ tag: state }),
      'data-text': targetsById(context.report).get(target)?.subject.title,
    },
  );
}

function targetSection(
  context: ViewContext,
  target: TargetReport,
  rows: TableRow[],
  titled: boolean,
): Blocks {
  const stamp = asOf(context, [target]);
  const content = [
    titled && heading(2, target.title),
    table(
      'baseline',
      `Baseline of ${target.title}`,
      ['Scenario or check', 'Entry', 'Result now', 'Why'],
      rows,
    ),
    footnote(
      'Results of ',
      targetLink(context, target),
      suiteName(target) && ` under ${suiteName(target)}`,
      stamp && [', ', stamp],
      '.',
    ),
  ];
  return section(content);
}

/** The entries of the chosen targets, or of all. */
export function baselinePages(context: ViewContext, chosen?: TargetReport[]): Pages {
  const byTarget = Map.groupBy(context.report.baseline, ({ target }) => target);
  const entries = (chosen ?? context.report.targets).flatMap((target) =>
    (byTarget.get(target.id) ?? []).map((entry) => ({ target, entry })),
  );
  if (entries.length === 0)
    return [() => paragraph('The baseline has no entry', chosen && ' for this target', '.')];
  return pagesOf(entries, (page) =>
    [...Map.groupBy(page, ({ target }) => target)].map(([target, members]) =>
      targetSection(
        context,
        target,
        members.map(({ entry }) => entryRow(context, entry)),
        chosen?.length !== 1,
      ),
    ),
  );
}
