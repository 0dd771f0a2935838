import { stripVTControlCharacters } from 'node:util';

const controls = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text without ANSI codes, control characters or direction overrides. Line feeds and tabs stay. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(controls, '');
}

/** Printable text on one line, cut to a length. */
export function oneLine(text: string, maxLength = Infinity): string {
  const line = printable(text).replace(/\s+/g, ' ').trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line;
}

/** A message on one line with all its whitespace kept in sight, since that may be how two values differ. */
export function messageLine(text: string, maxLength = Infinity): string {
  const line = printable(text.slice(0, maxLength * 4))
    .trim()
    .replaceAll('\n', '↵')
    .replaceAll('\t', '⇥');
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line;
}
