import type { Tally } from '../../model/verdict.ts';
import { messageLine, oneLine, printable } from '../../util/printable.ts';
import { joined, link, span, type Inline } from '../document/nodes.ts';

export const number = (value: number): string => String(value).replace(/\B(?=(?:\d{3})+$)/g, ',');

/** A figure with its unit, such as "1 scenario" or "1,200 checks". */
export const count = (value: number, unit: string): string =>
  `${number(value)} ${unit}${value === 1 ? '' : 's'}`;

export const total = ({ passed, failed, blocked }: Tally): number => passed + failed + blocked;

export const tallyText = ({ passed, failed, blocked }: Tally): string =>
  `${number(passed)} passed, ${number(failed)} failed, ${number(blocked)} blocked`;

export const tallyOf = (counts: Tally, unit: string): string =>
  `${tallyText(counts)} of ${count(total(counts), unit)}`;

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The one cut of long text: a page shows this many characters of a message, a name or a note. */
const longestText = 4000;

/** Any text on one line. */
export function brief(text: string, length = longestText): string {
  if (text.length <= length && /^[!-~]+(?: [!-~]+)*$/.test(text)) return text;
  // Colour codes are removed first, so more than `length` characters are read.
  const start = text.slice(0, length * 4);
  const line = oneLine(start, length);
  return start.length < text.length && !line.endsWith('…') ? `${line}…` : line;
}

/** A test's message on one line, with every space that it has. */
export const inlineMessage = (text: string): Inline => span('vd-message', messageLine(text, longestText));

/** A message with its line breaks. */
export function excerpt(text: string): string {
  const start = printable(text.slice(0, longestText)).trimEnd().replace(/^\n+/, '');
  return text.length > longestText ? `${start}…` : start;
}

export function withFullStop(text: string): string {
  return /[.!?…]["”)]?$/.test(text) ? text : `${text}.`;
}

export const allOf = <Item>(items: readonly Item[], show: (item: Item) => Inline): Inline =>
  joined(items.map(show), ', ');

/** How many results a summary names before it links to their list. */
export const namedInSummary = 10;

/** "and 40 more", as a link to the whole list. */
export const andMore = (left: number, href: string): Inline =>
  left > 0 && link(href, `and ${number(left)} more`);

/** The first of `all` results, for a sentence. `href` is their whole list. */
export function someOf<Item>(
  items: readonly Item[],
  show: (item: Item) => Inline,
  href: string,
  all = items.length,
): Inline {
  const shown = items.slice(0, namedInSummary);
  const more = andMore(all - shown.length, href);
  const names = shown.map((each, index) =>
    span(undefined, [
      show(each),
      index < shown.length - 1 && span('vd-comma', ','),
      (more || index < shown.length - 1) && ' ',
    ]),
  );
  return span('vd-names', [names, more]);
}
