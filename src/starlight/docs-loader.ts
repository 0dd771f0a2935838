import { join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { glob, type Loader, type LoaderContext } from 'astro/loaders';
import type { GeneratedPage } from '../site/types.ts';
import { generatedData, writtenData } from './entries.ts';
import { announceAnchors } from './private/link-validator.ts';
import { keepingEntries } from './private/shared-collection.ts';
import { currentSite } from './shared.ts';
import type { Site } from './site.ts';

type Data = Record<string, unknown>;

/** Parses a written page as usual, then adds its links. */
function parsing(context: LoaderContext, site: Site, adjust = (data: Data) => data): LoaderContext {
  return {
    ...context,
    async parseData(entry) {
      const data = adjust(await context.parseData(entry)) as typeof entry.data;
      return site.mirrored.has(resolve(entry.filePath ?? '')) ? writtenData(data, entry.id, site) : data;
    },
  };
}

async function loadWritten(context: LoaderContext, site: Site): Promise<void> {
  const { folder, pattern, pages } = site.content;
  if (pages.size === 0) return;
  const loader = glob({
    base: pathToFileURL(folder),
    pattern,
    generateId: ({ entry, data }) => site.slugOf(entry, data.slug) || 'index',
  });
  // The plugin lists these pages itself, so Starlight's automatic sidebar leaves them out.
  const own = parsing(context, site, (data) => ({
    ...data,
    sidebar: { hidden: true, attrs: {} },
    verdicts: 'written',
  }));
  await loader.load(keepingEntries(own));
}

async function loadGenerated(context: LoaderContext, site: Site, page: GeneratedPage): Promise<void> {
  const id = page.slug || 'index';
  const written = context.store.get(id);
  if ((written && !written.data.draft) || site.astro.routes.has(page.slug)) return;
  const path = join(site.content.folder, `${page.name}.md`);
  // Long pages are rendered only when Astro writes them, to keep them out of its store and bundle.
  // That needs the Report in memory, which an adapter or a worker thread does not have.
  const { adapter, experimental } = context.config;
  const body = page.wide && !adapter && !experimental.parallelPrerender ? undefined : page.render();
  context.store.set({
    id,
    data: { ...generatedData(page, site), ...(!body && { verdictsDeferred: true }) },
    body: '',
    filePath: relative(fileURLToPath(context.config.root), path).replaceAll('\\', '/'),
    rendered: { html: body?.html ?? '', metadata: { headings: body?.headings ?? [] } },
  });
  if (site.astro.isLinkChecked) await announceAnchors(context, page.slug, path, (body ?? page.render()).html);
}

/**
 * Adds the status pages, generated and written, to Starlight's `docs` collection.
 * @param docs The loader of the site's own pages, usually `docsLoader()`.
 */
export function verdictsLoader(docs?: Loader): Loader {
  return {
    ...docs,
    name: 'starlight-verdicts-loader',
    async load(context) {
      const site = currentSite();
      const { store, config } = context;
      for (const { id, data } of store.values()) if (data.verdicts) store.delete(id);
      await docs?.load(parsing(context, site));
      await loadWritten(context, site);
      for (const page of site.generated.values()) await loadGenerated(context, site, page);
      const root = fileURLToPath(config.root);
      site.entries = () =>
        store
          .values()
          .map(({ id, data, filePath }) => ({ id, data, path: filePath && resolve(root, filePath) }));
    },
  };
}
