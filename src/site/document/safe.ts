import { printable } from '../../util/printable.ts';

const unusual = /[^\n -~]/;

/** Text that HTML, Markdown and XML can all hold. */
export function safeText(text: string): string {
  if (!unusual.test(text)) return text;
  return printable(text)
    .toWellFormed()
    .replace(/[\ufffe\uffff]/g, '');
}
