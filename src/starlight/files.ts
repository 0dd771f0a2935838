import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { mirrorOf, siteFiles } from '../site/site.ts';
import type { MirroredPage, SiteFile } from '../site/types.ts';
import { pathFrom } from '../util/paths.ts';
import { joinRoute } from './address.ts';
import type { Site } from './site.ts';
import { sitemapFiles } from './standalone/sitemap.ts';
import { writeNew } from './writer.ts';
import { resolveLink } from './written-links.ts';
import { splitPage, type PageFile } from './written.ts';

export function mirrorBody(
  page: PageFile,
  slug: string,
  site: Pick<Site, 'context' | 'parseFrontmatter'>,
  resolve?: (link: string) => string,
): string {
  const written = { file: page.file, slug, mdx: page.path.endsWith('.mdx'), resolve };
  return mirrorOf(splitPage(page, site).content, written, site.context);
}

/** The published pages that get a mirror, the generated ones in their own order. */
function mirroredPages(site: Site): MirroredPage[] {
  const { context, generated, mirrored } = site;
  const entries = site.entries?.() ?? [];
  const written = entries.flatMap(({ id, data, path }) => {
    if (!path || !mirrored.has(path) || data.draft || id === '404') return [];
    const slug = id === 'index' ? '' : id;
    const { title, description = '' } = data as { title: string; description?: string };
    const file = pathFrom(site.project.root, path);
    const markdown = () =>
      mirrorBody({ path, file, source: readFileSync(path, 'utf8') }, slug, site, (link) =>
        resolveLink(site, path, link),
      );
    return { slug, title, description, markdown };
  });
  const own = new Set(entries.filter(({ data }) => data.verdicts === 'generated').map(({ id }) => id));
  const isOwn = (slug: string) => own.has(slug || 'index');
  const isFirst = ({ slug }: MirroredPage) => Number(slug === context.address.prefix);
  written.sort((a, b) => (a.slug < b.slug ? -1 : 1));
  return [...[...generated.values()].filter(({ slug }) => isOwn(slug)), ...written].sort(
    (a, b) => isFirst(b) - isFirst(a),
  );
}

/** Every file of the site that is not a page. Each gives way to a file that the site already has. */
export function filesOf(site: Site): SiteFile[] {
  const { address } = site.context;
  const pages = mirroredPages(site);
  const files = siteFiles(site.context, pages, site.project.dirs.results);
  if (site.branding) {
    files.push(
      ...site.branding.files,
      ...sitemapFiles(
        address,
        pages.map(({ slug }) => slug),
      ),
    );
  }
  if (!address.prefix) {
    return [
      ...files,
      { path: 'favicon.svg', copyOf: fileURLToPath(new URL('./favicon.svg', import.meta.url)) },
    ];
  }
  // Agents look for this one at the root.
  const index = files.find(({ path }) => path === joinRoute(address.prefix, 'llms.txt'));
  return index ? [...files, { ...index, path: 'llms.txt' }] : files;
}

/** Adds the files that are not pages to a built site. A route for each would cost a request through Astro. */
export async function writeSiteFiles(files: Iterable<SiteFile>, folder: string): Promise<void> {
  for (const file of files) {
    writeNew(folder, file);
    // Ctrl-C is only noticed between turns of the event loop.
    await setImmediate();
  }
}
