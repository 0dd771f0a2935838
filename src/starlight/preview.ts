import { readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { escape } from 'html-escaper';
import { globSync } from 'tinyglobby';
import { generatedHref } from '../site/links.ts';
import type { ViewContext } from '../site/types.ts';

/** The banner's HTML, which is empty unless the build is a preview. */
export function previewBanner(context: ViewContext): string {
  const { changes } = context;
  if (!changes) return '';
  const href = escape(generatedHref(context, 'changes'));
  return `This is a preview, not the published site. <a href="${href}">See what changed since ${escape(changes.base)}</a>.`;
}

const tag = /<[a-z][\w-]*(?:\s+[^\s"'<>=]+(?:=(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)+/gi;
const linkAttribute = /(\s(?:href|src|srcset|poster)=["']?)(\/(?!\/)[^\s"'<>]*)/g;
const markdownLink = /(\]\(<?)(\/(?!\/)[^\s)>]*)/g;

/** Rewrites the links within a built site, so that it works under any path. */
export function makeRelative(folder: string, base: string): void {
  // A 404 page is served at every depth, so no relative link would hold.
  for (const file of globSync(['**/*.{html,md}', '**/llms*.txt'], { cwd: folder, ignore: '404.html' })) {
    const up = `${posix.relative(posix.dirname(`/${file}`), '/') || '.'}/`;
    const relink = (whole: string, before: string, url: string) =>
      `${url}/`.startsWith(base) ? before + up + url.slice(base.length) : whole;
    const text = readFileSync(join(folder, file), 'utf8');
    writeFileSync(
      join(folder, file),
      file.endsWith('.html')
        ? text.replace(tag, (opening) => opening.replace(linkAttribute, relink))
        : text.replace(markdownLink, relink),
    );
  }
}
