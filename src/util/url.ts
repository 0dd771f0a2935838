/** A cache for speed. Only the scheme and host can make a URL unparsable, and a million links may share them. */
let lastValidStart = '';

/** The one test of what may become a link: an http or https URL. Others, such as `javascript:` ones, stay text. */
export function isWebUrl(url: string | undefined): url is string {
  if (url === undefined || url.length > 2000 || /[\s\p{Cc}]/u.test(url)) return false;
  const start = /^https?:\/\/[^/?#]+/i.exec(url)?.[0];
  if (start === undefined || (start !== lastValidStart && !URL.canParse(start))) return false;
  lastValidStart = start;
  return true;
}
