import { printable } from '../../util/printable.ts';

const unusual = /[^\n -~]/;

/** Text that HTML, Markdown and XML can all hold. */
export function safeText(text: string): string {
  if (!unusual.test(text)) return text;
  return printable(text)
    .toWellFormed()
    .replace(/[\ufffe\uffff]/g, '');
}

/** Only a URL's start can make it invalid, and a million links may share one. */
let lastValidStart = '';

/** Only http and https URLs become links. Others, such as `javascript:` ones, stay text. */
export function isWebUrl(url: string | undefined): url is string {
  if (url === undefined || url.length > 2000 || /[\s\p{Cc}]/u.test(url)) return false;
  const start = /^https?:\/\/[^/?#]+/i.exec(url)?.[0];
  if (start === undefined || (start !== lastValidStart && !URL.canParse(start))) return false;
  lastValidStart = start;
  return true;
}
