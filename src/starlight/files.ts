import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fileHref } from '../site/links.ts';
import { mirrorHref, mirrorOf, siteFiles } from '../site/site.ts';
import type { MirroredPage, SiteFile, ViewContext } from '../site/types.ts';
import { joinRoute } from './address.ts';
import type { Site } from './site.ts';
import { splitPage, type PageFile } from './written.ts';

export function mirrorBody(page: PageFile, slug: string, context: ViewContext): string {
  return mirrorOf(
    splitPage(page).content,
    { file: page.file, slug, mdx: page.path.endsWith('.mdx') },
    context,
  );
}

export function headLinks(context: ViewContext, slug: string): ReturnType<Site['headLinks']> {
  const { address, report } = context;
  const feed = fileHref(context, 'feed.xml');
  return [
    { type: 'text/markdown', href: mirrorHref(address, slug), title: 'Markdown' },
    { type: 'application/atom+xml', href: feed, title: `${report.title}: verdict changes` },
  ].map((attrs) => ({ tag: 'link', attrs: { rel: 'alternate', ...attrs } }));
}

/** The pages that the docs collection holds and that get a mirror, the generated ones in their own order. */
function mirroredPages({ astro: { docs }, context, generated, mirrored }: Site): MirroredPage[] {
  if (!docs) return [];
  const written = docs.store.values().flatMap(({ id, data, filePath: file = '' }) => {
    const path = resolve(fileURLToPath(docs.root), file);
    if (!mirrored.has(path) || data.draft || id === '404') return [];
    const slug = id === 'index' ? '' : id;
    const { title, description = '' } = data as { title: string; description?: string };
    const markdown = () => mirrorBody({ path, file, source: readFileSync(path, 'utf8') }, slug, context);
    return { slug, title, description, markdown };
  });
  const isOwn = (slug: string) => docs.store.get(slug || 'index')?.data.verdicts === 'generated';
  const isFirst = ({ slug }: MirroredPage) => Number(slug === context.address.prefix);
  written.sort((a, b) => (a.slug < b.slug ? -1 : 1));
  return [...[...generated.values()].filter(({ slug }) => isOwn(slug)), ...written].sort(
    (a, b) => isFirst(b) - isFirst(a),
  );
}

/** Every file of the site that is not a page. Each gives way to a file that the site already has. */
export function filesOf(site: Site): SiteFile[] {
  const { prefix } = site.context.address;
  const files = siteFiles(site.context, mirroredPages(site), site.project.dirs.results);
  if (!prefix) {
    return [
      ...files,
      { path: 'favicon.svg', copyOf: fileURLToPath(new URL('./favicon.svg', import.meta.url)) },
    ];
  }
  // Agents look for this one at the root.
  const index = files.find(({ path }) => path === joinRoute(prefix, 'llms.txt'));
  return index ? [...files, { ...index, path: 'llms.txt' }] : files;
}

/** Sites often have these of their own, so keeping theirs needs no warning. */
const commonFiles = new Set(['llms.txt', 'llms-full.txt', 'favicon.svg']);

/** Writes straight to the output, since a route for each file would cost a request through Astro. */
export function writeSiteFiles(folder: string, site: Site): void {
  for (const file of filesOf(site)) {
    const path = join(folder, file.path);
    if (existsSync(path)) {
      if (!commonFiles.has(file.path)) console.warn(`The site has its own ${file.path}, which is kept.`);
      continue;
    }
    mkdirSync(dirname(path), { recursive: true });
    if ('copyOf' in file) copyFileSync(file.copyOf, path);
    else for (const part of file.parts?.() ?? [file.text()]) appendFileSync(path, part);
  }
}
