import { stripVTControlCharacters } from 'node:util';

const controls = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text without ANSI codes, control characters or direction overrides. Line feeds and tabs stay. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(controls, '');
}

const cut = (line: string, maxLength: number) =>
  line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line;

/** Printable text on one line, cut to a length. */
export function oneLine(text: string, maxLength = Infinity): string {
  return cut(printable(text).replace(/\s+/g, ' ').trim(), maxLength);
}

/** The same with all whitespace kept visible, since that may be how two values in a message differ. */
export function messageLine(text: string, maxLength = Infinity): string {
  const start = printable(text.slice(0, maxLength * 4)).trim();
  return cut(start.replaceAll('\n', '↵').replaceAll('\t', '⇥'), maxLength);
}
