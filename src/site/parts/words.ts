import { oneLine, printable } from '../../util/printable.ts';
import type { Tally } from '../../model/verdict.ts';
import { joined, type Inline } from '../document/nodes.ts';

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

/** The start of any text, on one line. */
export function brief(text: string, length = 200): string {
  // Colour codes take room that they give back.
  const start = text.slice(0, length * 4);
  if (start.length <= length && /^[!-~]+(?: [!-~]+)*$/.test(start)) return start;
  const line = oneLine(start, length);
  return start.length < text.length && !line.endsWith('…') ? `${line}…` : line;
}

/** The start of a message, with its lines. */
export function excerpt(text: string, length: number): string {
  const start = printable(text.slice(0, length)).trimEnd().replace(/^\n+/, '');
  return text.length > length ? `${start}…` : start;
}

export function withFullStop(text: string): string {
  return /[.!?…]["”)]?$/.test(text) ? text : `${text}.`;
}

/** The first of some items for a sentence, and how many more there are. */
export function someOf<Item>(
  items: readonly Item[],
  show: (item: Item) => Inline,
  most = 8,
  all = items.length,
) {
  const shown = items.slice(0, most);
  return [joined(shown.map(show), ', '), all > shown.length && ` and ${number(all - shown.length)} more`];
}
