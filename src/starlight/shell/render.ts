import { cpSync, existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { MarkdownHeading } from 'astro';
import { mirrorPath, pageHref } from '../../site/links.ts';
import { satteriPlugin } from '../directives.ts';
import { everyPage, generatedData, writtenData } from '../entries.ts';
import { filesOf, writeSiteFiles } from '../files.ts';
import { loadHighlighter, type Highlighter } from '../private/code-blocks.ts';
import { statusSidebar } from '../sidebar.ts';
import type { Entry, Site } from '../site.ts';
import type { StandaloneSite } from '../standalone/site.ts';
import { writeNew } from '../writer.ts';
import { checkedFrontmatter, splitPage } from '../written.ts';
import type { Shell } from './open.ts';
import type { PageWriter } from './page-writer.ts';

interface Page extends Entry {
  render(): { html: string; headings: MarkdownHeading[] };
}

/** The pages of `content/` and the files that they need, or nothing if one of them needs Astro to compile it. */
async function writtenPages(shell: Shell, site: Site) {
  if (site.content.pages.keys().some((path) => path.endsWith('.mdx'))) return undefined;
  const pages: Page[] = [];
  let highlighter: Highlighter | undefined;
  for (const page of site.content.pages.values()) {
    const { path, name } = page;
    const { frontmatter, content } = splitPage(page, site);
    const { frontmatterSchema } = await shell.loadSchema();
    const { hero } = checkedFrontmatter(frontmatterSchema, frontmatter, page.file);
    if (hero?.image && !('html' in hero.image)) return undefined;
    const { renderMarkdown, useTranslations } = await shell.loadMarkdown();
    const highlighting = async () =>
      (highlighter ??= await loadHighlighter(site.context.address, useTranslations)).plugins;
    const body = await renderMarkdown({ path, content, frontmatter }, satteriPlugin(site), highlighting);
    if (!body) return undefined;
    const id = site.slugOf(path, name) || 'index';
    pages.push({ id, path, data: writtenData(frontmatter, id, site), render: () => body });
  }
  return { pages, files: highlighter?.files ?? [] };
}

function generatedPages(site: Site): Page[] {
  return [...site.generated.values()].map((page) => ({
    id: page.slug || 'index',
    data: generatedData(page, site),
    render: page.render,
  }));
}

/**
 * Writes the site into `out` with the shell, as Astro's full build would. Returns false, with nothing written, if a
 * page needs that build.
 */
export async function renderSite(
  shell: Shell,
  writer: PageWriter,
  site: StandaloneSite,
  out: string,
): Promise<boolean> {
  const written = await writtenPages(shell, site);
  if (!written) return false;
  const { address } = site.context;
  const pages = [...written.pages, ...generatedPages(site)];
  site.entries = () => pages;
  const { public: publicFolder } = site.project.dirs;
  if (existsSync(publicFolder)) cpSync(publicFolder, out, { recursive: true, dereference: true });
  cpSync(shell.assets, join(out, '_astro'), { recursive: true });
  for (const file of written.files) writeNew(out, file);

  const sidebar = statusSidebar(site, (name) => decodeURI(pageHref(address, name)));
  writer.send({ out, layout: { branding: site.branding, everyPage: everyPage(site), sidebar } });
  const files = new Map(filesOf(site).map((file) => [file.path, file]));
  function write({ id, data, render }: Omit<Page, 'data'> & Partial<Page>, isSearchable = false) {
    const slug = id === 'index' ? '' : id.normalize();
    const { html: body, headings } = render();
    // A mirror is written with its page, so that no large site holds them all.
    const mirror = files.get(mirrorPath(slug));
    if (mirror) writeNew(out, mirror);
    files.delete(mirrorPath(slug));
    return writer.write({
      path: id === '404' ? '404.html' : posix.join(slug, 'index.html'),
      frame: { href: pageHref(address, slug), frontmatter: data, headings, body },
      isSearchable,
    });
  }

  // Searchable pages go first, so that Pagefind works on them while the rest are rendered.
  const { searchable = [], rest = [] } = Object.groupBy(pages, ({ id, data }) =>
    data.pagefind === false || id === '404' ? 'rest' : 'searchable',
  );
  for (const page of searchable) await write(page, true);
  writer.send('index');
  for (const page of rest) await write(page);
  if (!pages.some(({ id }) => id === '404'))
    await write({ id: '404', render: () => ({ html: '', headings: [] }) });
  writer.send('end');
  await writeSiteFiles(files.values(), out);
  await writer.finish();
  return true;
}
