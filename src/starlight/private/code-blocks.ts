import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as ExpressiveCode from '@astrojs/starlight/expressive-code';
import type { HastPluginDefinition } from 'satteri';
import type { SiteAddress, SiteFile } from '../../site/types.ts';
import { requireAstro } from '../astro-project.ts';
import { peerFolder } from '../standalone/scaffold.ts';

export interface Highlighter {
  plugins: HastPluginDefinition[];
  /** The style sheet and the script that a page with a code block links to. */
  files: SiteFile[];
}

/**
 * Starlight's highlighting of code blocks, outside an Astro build. With its languages it is too large for the shell,
 * so it is loaded from the installed Starlight. That exports no way to it but an Astro integration, whose one hook
 * is called here with what it reads of a config. Tested by "gets the same pages from the shell" in build.test.js.
 */
export async function loadHighlighter({ base }: SiteAddress, useTranslations: unknown): Promise<Highlighter> {
  requireAstro('a page with a code block');
  const folder = peerFolder('@astrojs/starlight');
  const load = (path: string) => import(pathToFileURL(join(folder, 'dist', path)).href);
  const { starlightExpressiveCode } = await load('integrations/expressive-code/index.js');
  const { createAstroRenderer } = (await load('expressive-code.js')) as typeof ExpressiveCode;

  const highlighter: Highlighter = { plugins: [], files: [] };
  const customCreateAstroRenderer: typeof createAstroRenderer = async (options) => {
    const renderer = await createAstroRenderer(options);
    for (const [route, text] of [...renderer.hashedStyles, ...renderer.hashedScripts])
      highlighter.files.push({ path: route.slice(1), text: () => text });
    return renderer;
  };
  // Starlight's own folder has no `ec.config.mjs` that could be picked up.
  const root = pathToFileURL(`${folder}/`);
  const processor = { name: 'satteri', options: { hastPlugins: highlighter.plugins } };
  const config = { root, srcDir: root, base, integrations: [], markdown: { processor } };
  const [{ hooks }] = starlightExpressiveCode({
    astroConfig: config,
    starlightConfig: { defaultLocale: { lang: 'en' }, expressiveCode: { customCreateAstroRenderer } },
    useTranslations,
  });
  await hooks['astro:config:setup']({
    command: 'build',
    config,
    logger: console,
    updateConfig() {},
    addWatchFile() {},
  });
  return highlighter;
}
