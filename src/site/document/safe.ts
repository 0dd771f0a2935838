import { printable } from '../../util/printable.ts';

/** Most of the world's letters, and the usual punctuation, lie between these and need no care. */
const unusual = /[^\n -~¡-…]/;

/** Text that HTML, Markdown and XML can all hold. */
export function safeText(text: string): string {
  if (!unusual.test(text)) return text;
  return printable(text)
    .toWellFormed()
    .replace(/[\ufffe\uffff]/g, '');
}
