import { z } from 'zod';
import { text } from './fields.ts';

/** It starts with a number, so that releases can be put in order. */
export const releaseName = text.pipe(
  z.string().regex(/^v?\d[\w.+-]{0,63}$/, 'must be a version such as 1.4.0, v2.0.0-rc.1 or 2026.03'),
);

/** A word marks a pre-release, which is older than any number. `post`, in Python's versions, is newer. */
const rank = (part: string) => (/^\d/.test(part) ? Number(part) : part === 'post' ? 0.5 : -1);

function compareParts(a = '', b = ''): number {
  const [left = [], right = []] = [a, b].map((each): string[] => each.match(/\d+|[a-z]+/gi) ?? []);
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [one = '0', other = '0'] = [left[index], right[index]];
    const order = rank(one) - rank(other) || (rank(one) < 0 ? one.localeCompare(other, 'en') : 0);
    if (order !== 0) return order;
  }
  return 0;
}

/** Negative if `a` is older than `b`. `v1.2`, `1.2.0` and `1.2.0+build5` are the same release. */
export function compareReleases(a: string, b: string): number {
  const [left, right] = [a, b].map((release) => /^v?([\d.]*)([^+]*)/.exec(release));
  return compareParts(left?.[1], right?.[1]) || compareParts(left?.[2], right?.[2]);
}

export const isSameRelease = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && compareReleases(a, b) === 0;

export const sinceSchema = z
  .object({
    change: z.enum(['passes', 'regressed']),
    release: z
      .string()
      .optional()
      .describe('The first tested release with today’s verdict. Absent if the change is not yet released.'),
    previous: z
      .string()
      .optional()
      .describe('The last tested release with the other verdict. If absent, read "`release` or earlier".'),
    untested: z
      .array(z.string())
      .optional()
      .describe('Releases after `previous` that have no result for it.'),
  })
  .describe('When it began to pass, or stopped. It rests only on releases that were tested.');

export type Since = z.infer<typeof sinceSchema>;

/** Such as "since 12.0.0", "since 4.0.0 or earlier" or "regressed in 18.0.0". */
export function sinceText({ change, release, previous, untested }: Since): string {
  const words =
    change === 'regressed'
      ? `regressed ${release ? `in ${release}` : `after ${previous}`}`
      : release
        ? `since ${release}${previous ? '' : ' or earlier'}`
        : 'not yet released';
  return untested ? `${words} (not tested in ${untested.join(', ')})` : words;
}

/** `sinceText`, and what is known of the releases before. */
export function sinceDetail(since: Since): string {
  const { change, release, previous } = since;
  if (!previous) return sinceText(since);
  const gap = release
    ? `no release between ${previous} and ${release} was tested`
    : 'no later release was tested';
  return `${sinceText(since)}; it ${change === 'passes' ? 'did not pass' : 'passed'} in ${previous}, and ${gap}`;
}
