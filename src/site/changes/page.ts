import type { ResultChange } from '../../model/changes.ts';
import { claimHref } from '../claims/evidence.ts';
import { bullets, code, heading, paragraph, strong } from '../document/nodes.ts';
import { scenarioHref } from '../evidence/layout.ts';
import { pagesOf, type Pages } from '../parts/paging.ts';
import { brief } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { changeSections } from './document.ts';
import { gateText, headline } from './words.ts';

/** In a preview, what differs from the base. */
export function changePages(context: ViewContext): Pages {
  const { changes } = context;
  if (!changes) return [() => paragraph('This build was not compared with a base.')];
  const hrefOf = ({ claim, target, scenario }: ResultChange) =>
    claim === undefined ? target && scenarioHref(context, target, scenario) : claimHref(context, claim);
  const all = changeSections(changes, { link: hrefOf }).flatMap(({ title, rows }) =>
    rows.map((render) => ({ title, render })),
  );
  return pagesOf(all, (page) => [
    paragraph('Against ', code(brief(changes.base)), ': ', strong(headline(changes)), '.'),
    paragraph(gateText(changes)),
    [...Map.groupBy(page, ({ title }) => title)].map(([title, rows]) => [
      heading(2, title),
      bullets(rows.map(({ render }) => render())),
    ]),
  ]);
}
