import { printable } from '../../util/printable.ts';

/** For a character class: what needs no care outside ASCII. That is nearly all letters, punctuation and signs. */
export const safeLetters = '\\u00a1-\\u2027\\u2070-\\ud7ff';

const unusual = new RegExp(`[^\\n -~${safeLetters}]`);

/** Text that HTML, Markdown and XML can all hold. */
export function safeText(text: string): string {
  if (!unusual.test(text)) return text;
  return printable(text)
    .toWellFormed()
    .replace(/[\ufffe\uffff]/g, '');
}
