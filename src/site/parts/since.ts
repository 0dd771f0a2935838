import { sinceDetail, sinceText, type Since } from '../../model/release.ts';
import type { TargetReport } from '../../model/report.ts';
import { isWebUrl } from '../../util/url.ts';
import {
  aside,
  footnote,
  link,
  separator,
  span,
  styled,
  type Blocks,
  type Inline,
} from '../document/nodes.ts';
import { subjectTitle } from './target.ts';

/** "since 12.0.0", below a verdict. Its tooltip says what was not tested. */
export function sinceLine(since: Since | undefined): Inline {
  return (
    since &&
    aside(styled(span(`vd-since vd-${since.change}`, sinceText(since)), { title: sinceDetail(since) }))
  );
}

/** What each "since" in a table rests on. */
export function testedReleases(targets: readonly TargetReport[]): Blocks {
  const lists = targets.flatMap((target) =>
    target.earlierReleases
      ? `${subjectTitle(target)} ${target.earlierReleases.concat(target.release ?? []).join(', ')}`
      : [],
  );
  return (
    lists.length > 0 &&
    footnote(
      `“Since” and “regressed in” rest on these releases: ${[...new Set(lists)].join('; ')}. `,
      'No release before or between them was tested.',
    )
  );
}

/** A link to where the specification states something, to follow its name. */
export function specLink(url: string | undefined): Inline {
  return isWebUrl(url) && [separator(' · '), styled(link(url, 'spec'), { class: 'vd-spec' })];
}
