import type { ClaimReport, TargetReport } from '../../model/report.ts';
import { box, heading, paragraph, type Blocks } from '../document/nodes.ts';
import { anchor, generatedHref } from '../links.ts';
import { targetsBehind } from '../lookup.ts';
import { memo } from '../memo.ts';
import { pageLink } from '../parts/page-link.ts';
import { footnote, leftOut, pageBytes, pager, paginate, weigh } from '../parts/paging.ts';
import { asOf } from '../parts/stamp.ts';
import { brief } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { claimRow, claimTable, columnsOf } from './table.ts';

interface Placed {
  claim: ClaimReport;
  group: { title: string; columns: TargetReport[] | undefined };
  isFirst: boolean;
}

function pagesOf(context: ViewContext, claims: ClaimReport[]): Placed[][] {
  const placed = [...Map.groupBy(claims, ({ group }) => group ?? '')].flatMap(([title, members]) => {
    const group = { title, columns: columnsOf(context, members) };
    return members.map((claim, index) => ({ claim, group, isFirst: index === 0 }));
  });
  // A row is weighed before the pages of the claims that it links to are known.
  const roughHref = (id: string) => `${generatedHref(context, 'capabilities', 100)}#${anchor('c', id)}`;
  const weight = ({ claim, group, isFirst }: Placed) =>
    weigh(claimRow(context, claim, group.columns, roughHref)) +
    (isFirst ? 700 + 450 * (group.columns?.length ?? 0) : 0);
  // The first page also lists what labels require.
  return paginate(placed, weight, pageBytes - 50_000);
}

export const capabilityPages = memo((context: ViewContext) => pagesOf(context, context.report.claims));

const pageNumbers = memo(
  (context: ViewContext) =>
    new Map(
      capabilityPages(context).flatMap((page, index) => page.map(({ claim }) => [claim.id, index + 1])),
    ),
);

export function claimHref(context: ViewContext, id: string): string {
  return `${generatedHref(context, 'capabilities', pageNumbers(context).get(id))}#${anchor('c', id)}`;
}

function tables(context: ViewContext, page: Placed[], titled: boolean): Blocks {
  return [...Map.groupBy(page, ({ group }) => group)].map(([{ title, columns }, members]) => {
    const rows = members.map(({ claim }) =>
      claimRow(context, claim, columns, (id) => claimHref(context, id)),
    );
    // Column heads carry the stamp, where there are some.
    const stamp =
      !columns?.length &&
      asOf(
        context,
        members.flatMap(({ claim }) => targetsBehind(context.report, claim)),
      );
    const content = [
      titled && heading(2, brief(title) || (members.every(({ claim }) => claim.label) ? 'Labels' : 'Other')),
      claimTable(context, title, columns, rows),
      stamp && footnote('Measured verdicts are ', stamp, '.'),
    ];
    return box({ class: 'vd-section' }, content, 'section');
  });
}

/** Claims by targets: one group, or one page of all. */
export function capabilities(context: ViewContext, group: string | undefined, page: number): Blocks {
  const { claims } = context.report;
  if (claims.length === 0) return paragraph('No capability is claimed.');
  if (group !== undefined) {
    const [first = [], ...rest] = pagesOf(
      context,
      claims.filter((claim) => claim.group === group),
    );
    return [
      tables(context, first, false),
      leftOut(rest.flat().length, 'claim', pageLink(context, 'capabilities')),
    ];
  }
  const pages = capabilityPages(context);
  const links = pager(context, 'capabilities', page, pages.length);
  return [
    links,
    tables(
      context,
      pages[page - 1] ?? [],
      claims.some((claim) => claim.group),
    ),
    links,
  ];
}
