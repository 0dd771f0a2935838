import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import { escape } from 'html-escaper';
import { globSync } from 'tinyglobby';
import { isClaimCell, isRegression } from '../model/changes.ts';
import { headline, idOf } from '../site/changes/words.ts';
import { pageHref } from '../site/links.ts';
import { brief } from '../site/parts/words.ts';
import type { SiteAddress } from '../site/types.ts';
import type { Site } from './site.ts';

/** The banner's HTML, which is empty unless the build is a preview. */
export function previewBanner({ context: { address, changes }, changesSlug }: Site): string {
  if (!changes) return '';
  const lost = changes.results.filter(
    (change) => isRegression(change) && !isClaimCell(change) && !change.check,
  );
  const [first, ...others] = new Set(lost.map(idOf));
  const which = first ? `: <code>${escape(brief(first))}</code>${others.length > 0 ? ' and more' : ''}` : '';
  const link = `<a href="${escape(pageHref(address, changesSlug))}">See what changed</a>`;
  return `This is a preview, not the published site. Against ${escape(changes.base)}, ${escape(headline(changes))}${which}. ${link}.`;
}

type Move = (url: string) => string;

const moveMatches = (text: string, pattern: RegExp, move: Move) =>
  text.replace(pattern, (_whole, before: string, url: string) => before + move(url));

const tag = /<[a-z][\w-]*(?:\s+[^\s"'<>=]+(?:=(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)+/gi;
// Astro's islands have `component-url`, and its redirects `content="0;url=…"`.
const linkAttribute = /(\s(?:(?:href|src|poster|action|[\w-]+-url)=["']?|content="\d+; ?url=))([^\s"'<>]+)/g;
const sourceSet = /(\ssrcset=")([^"]*)/g;
const languagePicker = /()(<starlight-lang-select.*?<\/starlight-lang-select>)/gs;
const styleElement = /()(<style.*?<\/style>)/gs;

function moveInCss(css: string, move: Move): string {
  return moveMatches(css, /(url\(["']?)([^\s"')]+)/g, move);
}

function moveInHtml(html: string, move: Move): string {
  const inTag = (opening: string) =>
    moveMatches(moveMatches(opening, linkAttribute, move), sourceSet, (urls) =>
      urls.replace(/[^\s,]+/g, move),
    );
  const inPicker = (picker: string) => moveMatches(picker, /(<option value=")([^"]*)/g, move);
  const withStyles = moveMatches(html, styleElement, (css) => moveInCss(css, move));
  return moveMatches(withStyles.replace(tag, inTag), languagePicker, inPicker);
}

/** Code keeps its text, such as a badge's published address. */
function moveInMarkdown(text: string, move: Move): string {
  const codeOrLink = /(?<![\\`])(`+).*?\1|(\]\(<?|^\[[^\]\n]+\]: <?)([^\s)>]+)/gms;
  return text.replace(codeOrLink, (whole, fence, before: string, url: string) =>
    fence ? whole : before + move(url),
  );
}

const movers: Record<string, (text: string, move: Move) => string> = {
  '.html': moveInHtml,
  '.css': moveInCss,
  '.md': moveInMarkdown,
  '.txt': moveInMarkdown,
  '.xml': (text, move) => moveMatches(text, /(href=(?:"|&quot;)|<loc>)([^\s"<&]+)/g, move),
};

/**
 * Makes a preview of a site that was built for its published address: each link to that site is rewritten to lead
 * within `folder`, and to work under any path. `url` is where the preview will be, if that is known.
 */
export function relocate(folder: string, { origin, base }: SiteAddress, url?: string): void {
  /** The part of a link after the base path, if it leads into the site. */
  function within(link: string): string | undefined {
    const isAbsolute = origin !== undefined && link.startsWith(`${origin}/`);
    const [, path = '', rest] = /^([^?#]*)(.*)$/.exec(isAbsolute ? link.slice(origin.length) : link) ?? [];
    if (!/^\/(?!\/)/.test(path) || !`${path}/`.startsWith(base)) return undefined;
    const inSite = path.slice(base.length);
    // The same host may serve other things under the same path. A 404 page links to itself as `404/`.
    const isOurs = !isAbsolute || existsSync(join(folder, unescape(inSite))) || /(?:^|\/)404\/$/.test(inSite);
    return isOurs ? inSite + rest : undefined;
  }

  const home = url?.replace(/\/?$/, '/');
  for (const file of globSync(['**/*.{html,css,md}', '**/llms*.txt', '**/{feed,sitemap-*}.xml'], {
    cwd: folder,
  })) {
    const up = `${posix.relative(posix.dirname(`/${file}`), '/') || '.'}/`;
    // These are read away from their own address: a 404 page at every depth, and the others by programs.
    const isDetached = file === '404.html' || /\.(?:txt|xml)$/.test(file);
    const prefix = (isDetached && home) || up;
    const move = (link: string) => {
      const rest = within(link);
      return rest === undefined ? link : prefix + rest;
    };
    const path = join(folder, file);
    writeFileSync(path, movers[posix.extname(file)]?.(readFileSync(path, 'utf8'), move) ?? '');
  }
}
