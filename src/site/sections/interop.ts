import type { TableRow } from 'mdast';
import { scenariosById } from '../../judge/lookup.ts';
import type { InteropRow } from '../../model/interop.ts';
import type { TargetReport } from '../../model/report.ts';
import { verdictOf } from '../../model/verdict.ts';
import { aside, code, footnote, heading, joined, paragraph, section } from '../document/nodes.ts';
import type { Blocks, Inline } from '../document/nodes.ts';
import { scenarioHref, scenarioLink } from '../evidence/layout.ts';
import { unknown } from '../evidence/provenance.ts';
import { targetHref } from '../links.ts';
import { publishedTargets } from '../lookup.ts';
import { changeMark } from '../parts/changed.ts';
import { ownText, plainText } from '../parts/own-text.ts';
import { pageLink } from '../parts/page-link.ts';
import { pagesOf, showStart, type Pages } from '../parts/paging.ts';
import { asOf, stamp, webLink } from '../parts/stamp.ts';
import { cell, row, table } from '../parts/table.ts';
import { shortTally } from '../parts/tally.ts';
import { caveatTags, subjectTitle, targetLink, withVersion } from '../parts/target.ts';
import { filterable, verdictBlock } from '../parts/verdict.ts';
import { brief, someOf } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';
import { gapPages } from './gaps.ts';

export const hasPeers = ({ interop }: TargetReport): boolean => interop !== undefined;

function whereItRan({ run, platform }: TargetReport): Inline {
  if (!run) return unknown('not run');
  return [
    brief(run.platform ?? platform ?? '') || unknown(),
    run.system && aside(stamp(`ran on ${brief(run.system)}`)),
    run.ci && aside(stamp(webLink(run.ci, 'CI job'))),
  ];
}

/** The subject's name and tested version. If no name is known, the site's title is used. */
function subjectOf({ report }: ViewContext, target: TargetReport): string {
  const { subject, name, run, version } = target;
  const ofSite = !report.subjects && report.title.replace(/\s*\bstatus$/i, '');
  const title = (subject.title === name && (run?.subject?.name ?? ofSite)) || subjectTitle(target);
  return version ? withVersion(brief(title), version) : `${brief(title)}, version unknown`;
}

function peerRow(context: ViewContext, target: TargetReport, pairing: InteropRow): TableRow {
  const { peer, title, where, appliesTo, scenarios, counts } = pairing;
  const [id] = scenarios;
  const only = scenarios.length === 1 && id !== undefined ? scenariosById(target).get(id) : undefined;
  const named = (each: string) => scenarioLink(context, target.id, each);
  const checked = [
    // A title that came with a result is its text, and no Markdown.
    title === undefined ? brief(id ?? '') : title === only?.title ? brief(title) : ownText(title),
    only
      ? title && aside(code(brief(only.id)))
      : id !== undefined && aside(someOf(scenarios, named, targetHref(context, target.id))),
  ];
  const result = [
    verdictBlock({ ...pairing, retry: only?.retry }, scenarioHref(context, target.id, id)),
    scenarios.length > 1 && aside(shortTally(counts)),
    only && changeMark(context, { target: target.id, scenario: only.id }),
    only?.note && aside(['Note: ', ownText(only.note)]),
  ];
  return row(
    peer ? [brief(peer.name), aside(`version ${brief(peer.version ?? 'unknown')}`)] : unknown('not named'),
    [
      cell(checked),
      cell(where ? [ownText(where), aside(whereItRan(target))] : whereItRan(target)),
      cell(
        appliesTo
          ? [ownText(appliesTo), aside(`tested on ${subjectOf(context, target)}`)]
          : subjectOf(context, target),
      ),
      cell(result, { class: `vd-${pairing.verdict}` }),
    ],
    { ...filterable([pairing]), 'data-text': `${target.title} ${target.subject.title}` },
  );
}

const peerTargets = (context: ViewContext) => publishedTargets(context.report).filter(hasPeers);

/** What each foreign program checked, by area. */
export function interopPages(context: ViewContext, targets = peerTargets(context)): Pages {
  const all = targets.flatMap((target) => (target.interop ?? []).map((pairing) => ({ target, pairing })));
  if (all.length === 0) return [() => paragraph('No check against a foreign program is recorded.')];
  const sources = targets.map((target) =>
    footnote(
      `Results for ${subjectOf(context, target)}: `,
      joined([targetLink(context, target), asOf(context, [target])], ', '),
      caveatTags(target),
    ),
  );
  const heads = ['Peer', 'What is checked', 'Where it runs', 'Applies to', 'Result'];
  return pagesOf(all, (page) => {
    const areas = Map.groupBy(page, ({ pairing }) => pairing.group ?? '');
    const sections = [...areas].map(([area, members]) => {
      const rows = members.map(({ target, pairing }) => peerRow(context, target, pairing));
      return section(
        areas.size > 1 && heading(2, brief(area) || 'Other'),
        table('interop', area || 'Peers', heads, rows),
      );
    });
    return [sources, sections];
  });
}

/** What is blocked among the scenarios with peers, and the claims on them or in their areas. */
export function interopGaps(context: ViewContext): Blocks {
  const targets = peerTargets(context);
  const rows = targets.flatMap(({ interop = [] }) => interop);
  const ids = new Set(rows.flatMap(({ scenarios }) => scenarios));
  const areas = new Set(rows.flatMap(({ group }) => group ?? []));
  const onPage = (target: TargetReport) => {
    // A row that the run holds nothing for is a gap too.
    const unmet = (target.interop ?? []).filter(({ scenarios }) => scenarios.length === 0);
    const standIns = unmet.map((each) => ({
      id: plainText(each.title ?? ''),
      scored: true,
      checks: [],
      ...verdictOf(each),
    }));
    return { ...target, scenarios: [...target.scenarios.filter(({ id }) => ids.has(id)), ...standIns] };
  };
  const claims = context.report.claims.filter(
    ({ group, cells }) =>
      areas.has(group ?? '') || cells.some(({ items }) => items.some(({ scenario }) => ids.has(scenario))),
  );
  const pages = gapPages(context, targets.map(onPage), claims);
  return showStart(pages, pageLink(context, 'gaps'));
}
