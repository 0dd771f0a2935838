import { printable } from '../../util/printable.ts';

const unusual = /[^\n -~]/;

/** Text that HTML, Markdown and XML can all hold. */
export function safeText(text: string): string {
  if (!unusual.test(text)) return text;
  return printable(text)
    .toWellFormed()
    .replace(/[\ufffe\uffff]/g, '');
}

/** Only http and https URLs become links. Others, such as `javascript:` ones, stay text. */
export function isWebUrl(url: string | undefined): url is string {
  return (
    url !== undefined && url.length <= 2000 && /^https?:\/\/[^\s\p{Cc}]+$/iu.test(url) && URL.canParse(url)
  );
}
