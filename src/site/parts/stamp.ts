import type { TargetReport } from '../../model/report.ts';
import type { Provenance } from '../../model/run.ts';
import { isWebUrl } from '../../util/url.ts';
import { code, joined, link, phrasing, span, type Inline, type Span } from '../document/nodes.ts';
import type { ViewContext } from '../types.ts';
import { brief } from './words.ts';

/** Marks a run's date, commit or digest. `sync --check` ignores these, since they change with every run. */
export const stamp = (...content: Inline[]): Span => ({
  type: 'span',
  data: { stamp: true, attributes: { class: 'vd-stamp' } },
  children: phrasing(content),
});

export const day = (time: string): string => time.slice(0, 10);
export const minute = (time: string): string => `${day(time)} ${time.slice(11, 16)} UTC`;

export const webLink = (url: string | undefined, words: Inline): Inline =>
  isWebUrl(url) ? link(url, words) : words;

/** The commit of an imported run is in another repository, so it is given none. */
export function commitLink(
  { repository }: Pick<ViewContext, 'repository'>,
  commit: string,
  length = 7,
): Inline {
  if (!/^[\da-f]{7,64}$/i.test(commit)) return code(brief(commit));
  const home = repository?.replace(/(?:\.git)?\/*$/, '');
  return webLink(home && `${home}/commit/${commit}`, code(commit.slice(0, length)));
}

type Dated = Pick<Provenance, 'startedAt' | 'timeSource' | 'commit' | 'dirty' | 'imported'>;

/** A run's day or minute, with a note if only the time of its ingest is known. */
export function timeOf({ startedAt, timeSource }: Dated, form: typeof day): string {
  return form(startedAt) + (timeSource === 'ingest' ? ' (when recorded; time of the run unknown)' : '');
}

export function commitOf(context: ViewContext, { commit, dirty, imported }: Dated): Inline {
  return [
    commit ? ['commit ', commitLink(imported ? {} : context, commit)] : 'commit unknown',
    dirty && ' with uncommitted changes',
  ];
}

/** The date and commit of a target's current run. */
export function runStamp(context: ViewContext, { run }: TargetReport): Inline {
  return run ? stamp(timeOf(run, day), ', ', span('vd-commit', commitOf(context, run))) : 'no run recorded';
}

/** "as of …" for several targets. More than two different runs are given as a range of dates. */
export function asOf(context: ViewContext, targets: readonly TargetReport[]): Inline {
  const runs = new Map<string, TargetReport>();
  for (const target of targets) {
    const { run } = target;
    if (run)
      runs.set([day(run.startedAt), run.commit, run.dirty, run.timeSource === 'ingest'].join(), target);
  }
  const sorted = [...runs].sort(([a], [b]) => (a < b ? -1 : 1));
  const [first, last] = [sorted[0], sorted.at(-1)].map((entry) => entry && day(entry[0]));
  const several = first === last ? `several runs on ${first}` : `runs from ${first} to ${last}`;
  const each = sorted.slice(0, 2).map(([, target]) => runStamp(context, target));
  return sorted.length > 0 && ['as of ', stamp(sorted.length > 2 ? several : joined(each, ' and '))];
}
