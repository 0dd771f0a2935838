import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { pageHref } from '../site/links.ts';
import { isRelative } from '../site/pages/mirror.ts';
import { siteFiles } from '../site/site.ts';
import { pathFrom } from '../util/paths.ts';
import type { Site } from './site.ts';

/**
 * Turns a relative link of the page at `path` in `content/` into one from the site's root. A browser would resolve it
 * from the page's address, which leads elsewhere when that has no trailing slash, and knows no source files.
 */
export function resolveLink(site: Site, path: string, link: string): string {
  const { context, content, generated, project } = site;
  const { address } = context;
  const page = content.pages.get(path);
  if (!page || !isRelative(link)) return link;
  const slugOfFile = (file: string) =>
    site.slugOf(pathFrom(content.folder, file), content.pages.get(file)?.name);
  const isPage = (slug: string) =>
    generated.has(slug) || content.pages.keys().some((file) => slugOfFile(file) === slug);
  const [, target = '', rest = ''] = /^([^?#]*)(.*)$/s.exec(link) ?? [];

  // A link to a page's file, as it works on GitHub and in an editor.
  const ofFile = slugOfFile(resolve(dirname(path), unescape(target)));
  if (/\.mdx?$/.test(target) && isPage(ofFile)) return pageHref(address, ofFile) + rest;

  // Resolve as if the page's address ended in a slash, unless the link finds a page only without that slash.
  const own = slugOfFile(path);
  const [asFolder = link, asAddress = link] = [{ ...address, trailingSlash: 'always' as const }, address].map(
    (from) => URL.parse(target, `http://site${pageHref(from, own)}`)?.pathname,
  );
  const routeOf = (href: string) =>
    `${href}/`.startsWith(address.base)
      ? unescape(href.slice(address.base.length)).replace(/\/$/, '')
      : undefined;
  const route = [asFolder, asAddress].map(routeOf).find((each) => each !== undefined && isPage(each));
  if (route !== undefined) return pageHref(address, route) + rest;
  if (asFolder === asAddress) return asFolder + rest;
  const file = routeOf(asAddress);
  const isFile =
    file &&
    (existsSync(join(project.dirs.public, file)) ||
      siteFiles(context, [], project.dirs.results).some((each) => each.path === file));
  return (isFile ? asAddress : asFolder.replace(/(.)\/$/, '$1')) + rest;
}
