import { reasons } from '../../model/reasons.ts';
import type { TargetReport } from '../../model/report.ts';
import { isStale } from '../../model/verdict.ts';
import {
  box,
  code,
  heading,
  list,
  paragraph,
  sentence,
  separator,
  span,
  styled,
  type Blocks,
} from '../document/nodes.ts';
import { evidenceName } from '../links.ts';
import { footnote, pager } from '../parts/paging.ts';
import { mark } from '../parts/verdict.ts';
import { brief, capital, count, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { resultPages, type Entry, type Section } from './layout.ts';
import { scenarioRow } from './scenario.ts';
import { sizeOf } from './size.ts';

type Row = Extract<Entry, { name: string }>;

function sectionHead(
  { policy }: TargetReport,
  { scored, verdict, code: reason, scenarios }: Section,
): Blocks {
  const title = [!scored && 'Not scored: ', mark(verdict, scored ? capital(verdict) : verdict)];
  const size = span('vd-unit', count(scenarios.length, 'scenario'));
  return [
    heading(2, title, reason && `, ${reasons[reason].label}`, separator(' · '), size),
    reason &&
      paragraph(
        reasons[reason].explanation,
        ' ',
        policy.allowBlocked.includes(reason)
          ? 'This target’s gate allows it.'
          : sentence(reasons[reason].remedy),
      ),
  ];
}

function rowLists(target: TargetReport, { verdict }: Section, rows: Row[]): Blocks {
  const [first] = rows;
  if (!first) return undefined;
  const words = [...new Set(rows.flatMap(({ scenario }) => scenario.checks.map(({ raw }) => raw)))];
  const groups = [...Map.groupBy(rows, ({ scenario }) => scenario.group ?? '')];
  const lists = groups.map(([group, members]) => {
    const title = (group || groups.length > 1) && heading(3, brief(group, 300) || 'Other');
    return [title, list(members.map(({ scenario, name, remark }) => scenarioRow(scenario, name, remark)))];
  });
  const ignore = sizeOf(target).isIndexed ? undefined : '';
  return [
    words.length > 0 &&
      footnote(
        'The suite’s status for the rows below: ',
        someOf(words, (raw) => code(brief(raw, 60))),
        '.',
      ),
    verdict !== 'passed' &&
      !rows.every(({ scenario }) => isStale(scenario)) &&
      footnote(
        sentence(
          'There are too many to show in full. In the project’s folder, `verdicts explain` gives any one of them.',
        ),
      ),
    box({ class: 'vd-rows', 'data-rows': verdict, 'data-pagefind-ignore': ignore }, lists),
  ];
}

/** One page of a target's scenarios, failures first. */
export function results(context: ViewContext, target: TargetReport, page: number): Blocks {
  if (target.scenarios.length === 0) return paragraph('No result is recorded.');
  const pages = resultPages(context, target);
  const sections = [...Map.groupBy(pages[page - 1] ?? [], ({ section }) => section)].map(
    ([section, entries]) => {
      const rows = entries.filter((entry) => entry.details === undefined);
      const content = [
        sectionHead(target, section),
        entries.map(({ details }) => details),
        rowLists(target, section, rows),
      ];
      return styled(box({}, content, 'section'), { class: 'vd-section' });
    },
  );
  const links = pager(context, evidenceName(target.id), page, pages.length);
  return [links, sections, links];
}
