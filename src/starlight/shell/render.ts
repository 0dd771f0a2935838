import { cpSync, existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { MarkdownHeading } from 'astro';
import { pageHref } from '../../site/links.ts';
import { satteriPlugin } from '../directives.ts';
import { everyPage, generatedData, writtenData } from '../entries.ts';
import { writeSiteFiles } from '../files.ts';
import { statusSidebar } from '../sidebar.ts';
import type { Entry, Site } from '../site.ts';
import { writingInto, type WriteNew } from '../writer.ts';
import { checkedFrontmatter, splitPage } from '../written.ts';
import type { Shell } from './open.ts';
import { pagefindIndex } from './search-index.ts';

interface Page extends Entry {
  render(): { html: string; headings: MarkdownHeading[] };
}

/** The pages of `content/`, or nothing if one of them needs Astro to compile it. */
async function writtenPages(shell: Shell, site: Site): Promise<Page[] | undefined> {
  const pages: Page[] = [];
  for (const page of site.content.pages.values()) {
    const { path, name } = page;
    const { frontmatter, content } = splitPage(page, site);
    const { hero } = checkedFrontmatter(shell.frontmatterSchema, frontmatter, page.file);
    if (path.endsWith('.mdx') || (hero?.image && !('html' in hero.image))) return undefined;
    const { renderMarkdown } = await shell.loadMarkdown();
    const body = await renderMarkdown(
      { path, content, frontmatter: { ...frontmatter } },
      satteriPlugin(site),
    );
    if (!body) return undefined;
    const id = site.slugOf(path, name) || 'index';
    pages.push({ id, path, data: writtenData(frontmatter, id, site), render: () => body });
  }
  return pages;
}

function generatedPages(site: Site): Page[] {
  return [...site.generated.values()].map((page) => ({
    id: page.slug || 'index',
    data: generatedData(page, site),
    render: page.render,
  }));
}

/** Stands for the body while the page around it is rendered, so that the long text is never copied or searched. */
const bodyMark = '<!--starlight-verdicts:body-->';

/**
 * Writes the site into `out` with the shell, as Astro's full build would. Returns false, with nothing written, if a
 * page needs that build.
 */
export async function renderSite(shell: Shell, site: Site, out: string): Promise<boolean> {
  const written = await writtenPages(shell, site);
  if (!written) return false;
  const { address } = site.context;
  const pages = [...written, ...generatedPages(site)];
  site.entries = () => pages;
  const index = pagefindIndex();
  const onEveryPage = everyPage(site);
  const sidebar = statusSidebar(site, (name) => decodeURI(pageHref(address, name)));

  async function write(writeNew: WriteNew, id: string, page?: Page): Promise<void> {
    const slug = id === 'index' ? '' : id.normalize();
    const { html: body, headings } = page?.render() ?? { html: '', headings: [] };
    const frame = {
      frontmatter: page?.data,
      headings,
      sidebar,
      body: bodyMark,
      everyPage: onEveryPage,
    };
    const html = (await shell.renderFrame(pageHref(address, slug), frame))
      .replaceAll('="/_astro/', () => `="${address.base}_astro/`)
      .replace(bodyMark, () => body);
    const path = id === '404' ? '404.html' : posix.join(slug, 'index.html');
    const isWritten = await writeNew({ path, text: () => html });
    if (isWritten && page?.data.pagefind !== false && id !== '404') index.add(path, html);
  }

  try {
    const { public: publicFolder } = site.project.dirs;
    if (existsSync(publicFolder)) cpSync(publicFolder, out, { recursive: true, dereference: true });
    cpSync(shell.assets, join(out, '_astro'), { recursive: true });
    // Searchable pages go first, so that Pagefind works on them while the rest are rendered.
    const { true: searchable = [], false: rest = [] } = Object.groupBy(
      pages,
      ({ data }) => `${data.pagefind !== false}`,
    );
    await writingInto(out, async (writeNew) => {
      for (const page of searchable) await write(writeNew, page.id, page);
      const indexed = index.write(join(out, 'pagefind'));
      for (const page of rest) await write(writeNew, page.id, page);
      if (!pages.some(({ id }) => id === '404')) await write(writeNew, '404');
      await writeSiteFiles(site, writeNew);
      await indexed;
    });
  } finally {
    await index.close();
  }
  return true;
}
