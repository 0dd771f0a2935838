import { pathToFileURL } from 'node:url';
import { useTranslations } from '@astrojs/starlight/internal';
import type { MarkdownHeading } from 'astro';
import type { HastPluginDefinition, MdastPluginDefinition } from 'satteri';
import { satteriDirectivesRestoration, starlightSatteriPlugins } from 'starlight-verdicts:starlight-markdown';
import { createSatteriMarkdownProcessor } from 'starlight-verdicts:astro-markdown';

export { useTranslations };

interface Source {
  path: string;
  content: string;
  frontmatter: Record<string, unknown>;
}

/**
 * Renders a Markdown page as Starlight does, outside an Astro build. Starlight gives its asides and heading links
 * only to Astro's config, and exports no renderer, so the shell bundles them from their files (see
 * `markdown-modules.ts`). Gives nothing for a page with an image file, which Astro must compile.
 * Tested by "gets the same pages from the shell" in build.test.js.
 */
export async function renderMarkdown(
  { path, content, frontmatter }: Source,
  first: MdastPluginDefinition,
  highlighting: () => Promise<HastPluginDefinition[]>,
): Promise<{ html: string; headings: MarkdownHeading[] } | undefined> {
  const fileURL = pathToFileURL(path);
  const root = new URL('.', fileURL);
  const starlight = starlightSatteriPlugins({
    starlightConfig: { markdown: { headingLinks: true, processedDirs: ['.'] } },
    astroConfig: { root, srcDir: root },
    useTranslations,
    absolutePathToLang: () => 'en',
  });
  let hasCode = false;
  const findCode = { name: 'find-code', code: () => void (hasCode = true) };
  async function render(highlighters: HastPluginDefinition[]) {
    const processor = await createSatteriMarkdownProcessor({
      syntaxHighlight: false,
      features: { directive: true },
      mdastPlugins: [first, ...starlight.mdastPlugins, satteriDirectivesRestoration(), findCode],
      hastPlugins: [...starlight.hastPlugins, ...highlighters],
    });
    return processor.render(content, { fileURL, frontmatter: { ...frontmatter } });
  }
  const plain = await render([]);
  if (plain.metadata.localImagePaths.length > 0) return undefined;
  // Highlighting is slow to load, so it waits for a page that needs it.
  const { code, metadata } = hasCode ? await render(await highlighting()) : plain;
  return { html: code, headings: metadata.headings };
}
