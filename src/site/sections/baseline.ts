import type { TableRow } from 'mdast';
import type { BaselineReport, TargetReport } from '../../model/report.ts';
import { itemId, selectorText } from '../claims/evidence.ts';
import {
  aside,
  box,
  heading,
  joined,
  link,
  paragraph,
  span,
  strong,
  type Blocks,
  type Inline,
} from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { unknown } from '../evidence/provenance.ts';
import { targetsById } from '../lookup.ts';
import { memo } from '../memo.ts';
import { pageLink, statusLink } from '../parts/page-link.ts';
import { footnote, leftOut, pageBytes, pager, paginate, weigh } from '../parts/paging.ts';
import { asOf, webLink } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { suiteName, tag, targetLink } from '../parts/target.ts';
import { filterable, verdictPhrase } from '../parts/verdict.ts';
import { brief, capital, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

const mostEntries = 5000;

const expectations = {
  failed: 'to fail',
  blocked: 'to be blocked',
  passed: 'must pass',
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
    reviewedOn && `Reviewed on suite ${brief(reviewedOn, 60)}`,
    expires && `Last day ${expires}`,
    url && webLink(url, 'Where it is tracked'),
  ];
  const guarded = (selector: NonNullable<typeof guard>['selectors'][number]) => [
    selectorText(selector),
    ` on ${selector.target}`,
  ];
  return [
    guard && aside(['Guard, ', verdictPhrase(guard), ': ', someOf(guard.selectors, guarded, 4)]),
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
        reason ? brief(reason, 2000) : unknown('no reason given'),
        terms(entry),
      ]),
    ],
    filterable([actual]),
  );
}

function pagesOf(context: ViewContext, entries: BaselineReport[]) {
  const listed = [...Map.groupBy(entries.slice(0, mostEntries), ({ target }) => target).values()];
  const rows = listed.flatMap((members) =>
    members.map((entry, index) => ({
      target: entry.target,
      node: entryRow(context, entry),
      heading: index === 0 ? 900 : 0,
    })),
  );
  return paginate(rows, ({ node, heading }) => weigh(node) + heading, pageBytes);
}

export const baselinePages = memo((context: ViewContext) => pagesOf(context, context.report.baseline));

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
  return box({ class: 'vd-section' }, content, 'section');
}

/** The entries of some targets, or one page of all. */
export function baseline(context: ViewContext, targets: TargetReport[] | undefined, page: number): Blocks {
  const { report } = context;
  const entries = targets
    ? report.baseline.filter((entry) => targets.some(({ id }) => id === entry.target))
    : report.baseline;
  if (entries.length === 0) return paragraph('The baseline has no entry', targets && ' for this target', '.');
  const pages = targets ? pagesOf(context, entries) : baselinePages(context);
  const rows = pages[targets ? 0 : page - 1] ?? [];
  const sections = [...Map.groupBy(rows, ({ target }) => target)].map(([id, members]) => {
    const target = targetsById(report).get(id);
    return (
      target &&
      targetSection(
        context,
        target,
        members.map(({ node }) => node),
        targets?.length !== 1,
      )
    );
  });
  if (targets) return [sections, leftOut(entries.length - rows.length, 'row', pageLink(context, 'baseline'))];
  const links = pager(context, 'baseline', page, pages.length);
  return [links, sections, links, leftOut(entries.length - mostEntries, 'row', statusLink(context))];
}
