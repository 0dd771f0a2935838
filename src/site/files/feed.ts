import { atCommit } from '../../model/run.ts';
import { sha256 } from '../../util/names.ts';
import { transition } from '../changes/words.ts';
import { escapeText } from '../document/html.ts';
import { changeCount, changedRuns, changesHref, changeSummary, interfaceLine } from '../history/events.ts';
import { absolute, fileHref, generatedHref, targetHref } from '../links.ts';
import { minute, timeOf } from '../parts/stamp.ts';
import { withVersion } from '../parts/target.ts';
import { brief, namedInSummary, number, tallyText } from '../parts/words.ts';
import type { ViewContext } from '../types.ts';

const mostEntries = 50;

const element = (name: string, text: string) => `<${name}>${escapeText(text)}</${name}>`;

/** An Atom feed with an entry for each run that changed a verdict. */
export function feedXml(context: ViewContext): string {
  const { report, address } = context;
  const linkTo = (rel: string, href: string) =>
    `<link rel="${rel}" href="${escapeText(absolute(address, href))}"/>`;
  const id = (...parts: string[]) =>
    element(
      'id',
      `urn:sha256:${sha256([address.origin ?? report.title, address.base, ...parts].join('\n'))}`,
    );
  const entries = changedRuns(context)
    .slice(0, mostEntries)
    .map(({ target, point }) => {
      const lines = point.changes
        .slice(0, namedInSummary)
        .map((change) => `${brief(change.scenario ?? '')}: ${transition(change)}`);
      const more = changeCount(point) - lines.length;
      const text = [
        ...(point.incomplete ? [brief(point.incomplete.detail)] : []),
        ...point.interface.map(interfaceLine),
        ...lines,
        ...(more > 0
          ? [`and ${number(more)} more: ${absolute(address, changesHref(context, target.id, point))}`]
          : []),
        `Scored scenarios in the run of ${timeOf(point, minute)}${atCommit(point, Infinity)}: ${tallyText(point.counts)}${point.stale ? ' (stale)' : ''}.`,
      ];
      return [
        '<entry>',
        id(target.id, point.runId),
        element(
          'title',
          `${withVersion(target.title, point.version)}${atCommit(point)}. ${changeSummary(point)}`,
        ),
        element('updated', point.startedAt),
        linkTo('alternate', targetHref(context, target.id)),
        element('content', text.join('\n')),
        '</entry>',
      ].join('');
    });
  // The newest run dates the feed, so that two builds of one input are the same.
  const updated =
    report.targets
      .flatMap(({ run }) => run?.startedAt ?? [])
      .sort()
      .at(-1) ?? new Date(0).toISOString();
  return [
    '<?xml version="1.0" encoding="utf-8"?>',
    '<feed xmlns="http://www.w3.org/2005/Atom">',
    id(),
    element('title', `${report.title}: verdict changes`),
    element('updated', updated),
    `<author>${element('name', report.title)}</author>`,
    linkTo('self', fileHref(context, 'feed.xml')),
    linkTo('alternate', generatedHref(context, 'index')),
    ...entries,
    '</feed>\n',
  ].join('\n');
}
