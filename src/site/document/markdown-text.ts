import { safeText } from './safe.ts';

/** What could start markup, a directive, an MDX expression, math or an entity. */
const markup = /[\\`*[\]<>|~{}$]|(?<![a-z\d])_|_(?![a-z\d])|&(?=[#a-z])|:(?=[^\s\d])|#(?=\s|$)|!$/gi;

function flat(text: string): string {
  return safeText(text).replace(/\s*[\n\t\u2028\u2029]\s*/g, ' ');
}

/** GFM links an address even when it is escaped, and leaves it alone only in code. */
const address = /https?:\/\/|www\.|[\w.+-]@[\w-]+\.[\w.-]*[a-z]/i;

/** Text as it is, where GFM makes no links. */
export const escapeWords = (text: string): string => flat(text).replace(markup, '\\$&');

export function escapeMarkdown(value: string, inTable = false): string {
  const text = flat(value);
  if (!address.test(text)) return text.replace(markup, '\\$&');
  return text.replace(/\S+/g, (word) => (address.test(word) ? codeSpan(word, inTable) : escapeWords(word)));
}

/** Keeps a paragraph from being read as a list, heading, rule or indented code. */
export function escapeLineStart(line: string): string {
  return line
    .trim()
    .replace(/^[-+=#:]/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2');
}

/** A run of backticks longer than any in the text. */
export function fenceFor(text: string, shortest: number): string {
  let length = shortest;
  if (text.includes('`')) for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

export function codeSpan(value: string, inTable: boolean): string {
  const text = flat(value).trim();
  if (!text) return '';
  // Parsers disagree on whether a pipe after a backslash ends the cell, so such pipes go between spans.
  if (inTable && text.includes('\\|')) {
    return text.replace(/\||[^|\s]+/g, (part) => (part === '|' ? '\\|' : codeSpan(part, false)));
  }
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + (inTable ? text.replaceAll('|', '\\|') : text) + padding + fence;
}

export function destination(url: string): string {
  return url.replace(/[\s<>()|\\`]/g, (mark) =>
    mark === '(' ? '%28' : mark === ')' ? '%29' : encodeURIComponent(mark),
  );
}
