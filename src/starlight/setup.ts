import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { HookParameters } from '@astrojs/starlight/types';
import type { AstroIntegration } from 'astro';
import { parseFrontmatter } from 'astro/markdown';
import { loadProject } from '../config/load.ts';
import { pageHref } from '../site/links.ts';
import { ownFile } from '../util/own-file.ts';
import { InputError } from '../util/problem.ts';
import { addressOf, joinRoute, localeFolder } from './address.ts';
import { serveSite } from './dev-server.ts';
import { addDirectives } from './directives.ts';
import { everyPage } from './entries.ts';
import { filesOf, writeSiteFiles } from './files.ts';
import type { StatusLocales } from './locale-middleware.ts';
import { parseOptions, type VerdictsOptions } from './options.ts';
import { distantComponents } from './private/component-paths.ts';
import { relativeScripts } from './private/relative-scripts.ts';
import { restarter } from './private/restart.ts';
import { shared } from './shared.ts';
import { sidebarWith } from './sidebar.ts';
import { loadSite, type Site } from './site.ts';

type Hook = HookParameters<'config:setup'>;

/** Adds our components, styles and script to Starlight. They hold nothing of a project. */
export function addLayout({
  config,
  astroConfig,
  updateConfig,
  addRouteMiddleware,
  addIntegration,
}: Hook): void {
  // The link to the mirror wraps EditLink, which few plugins override. A site's own Footer may not show that.
  const slot = config.components?.Footer ? 'Footer' : 'EditLink';
  const wrapped = config.components?.[slot] ?? `@astrojs/starlight/components/${slot}.astro`;
  updateConfig({
    components: { ...config.components, [slot]: ownFile('starlight/components/MirrorLink.astro') },
    customCss: [ownFile('site/assets/verdicts.css'), ...(config.customCss ?? [])],
  });
  addRouteMiddleware({ entrypoint: ownFile('starlight/route-middleware.ts'), order: 'pre' });
  const root = fileURLToPath(astroConfig.root);
  const alias = { 'starlight-verdicts:wrapped': wrapped.startsWith('.') ? resolve(root, wrapped) : wrapped };
  addIntegration({
    name: 'starlight-verdicts:layout',
    hooks: {
      'astro:config:setup'({ injectScript, updateConfig }) {
        injectScript('page', `import ${JSON.stringify(ownFile('site/assets/filter.ts'))};`);
        // Express, which the MCP suite uses, has an older `cookie` than Astro, and npm may hoist that one.
        updateConfig({
          vite: { resolve: { alias, noExternal: ['cookie'] }, plugins: [distantComponents()] },
        });
      },
    },
  });
}

interface Loaded {
  site: Site;
  reload(): Promise<Site>;
  prefix: string;
}

const noLoader = {
  message: 'the `docs` collection does not load the status pages',
  hint: 'In content.config.ts, make its loader `verdictsLoader(docsLoader())`, from "starlight-verdicts/loaders".',
};

function integration({ site, reload }: Loaded): AstroIntegration {
  let restart: ReturnType<typeof restarter>;
  return {
    name: 'starlight-verdicts',
    hooks: {
      'astro:config:setup'(hook) {
        restart = restarter(hook);
        addDirectives(hook.config.markdown, site);
        const define = { VERDICTS_EVERY_PAGE: JSON.stringify(everyPage(site)) };
        hook.updateConfig({ vite: { define, plugins: [site.context.changes && relativeScripts()] } });
      },
      'astro:routes:resolved'({ routes }) {
        for (const { origin, pathname } of routes) {
          if (origin !== 'internal' && pathname) site.astro.routes.add(pathname.replace(/^\/|\/$/g, ''));
        }
      },
      'astro:server:setup'({ server, logger }) {
        serveSite(server, site, { reload, restart: () => restart(server), logger });
      },
      'astro:build:start'() {
        if (!site.entries) throw new InputError(noLoader);
      },
      'astro:build:generated': ({ dir }) => writeSiteFiles(filesOf(site), fileURLToPath(dir)),
    },
  };
}

function localeLinks(
  { context: { address }, generated, content, slugOf }: Site,
  config: Hook['config'],
): AstroIntegration {
  const written = content.pages.values().map(({ path, name }) => slugOf(path, name));
  const settings: StatusLocales = {
    base: address.base,
    locales: Object.keys(config.locales ?? {}).filter((locale) => locale !== 'root'),
    home: pageHref({ ...address, trailingSlash: 'always' }, localeFolder(config) ?? ''),
    pages: [...generated.keys(), ...written].map((slug) => pageHref(address, slug)),
  };
  return {
    name: 'starlight-verdicts:locales',
    hooks: {
      'astro:config:setup'({ addMiddleware, updateConfig }) {
        addMiddleware({ entrypoint: ownFile('starlight/locale-middleware.ts'), order: 'pre' });
        updateConfig({ vite: { define: { VERDICTS_LOCALES: JSON.stringify(settings) } } });
      },
    },
  };
}

/** Adds a loaded site's pages and files to Starlight, and the layout that they need. */
export function addSite(hook: Hook, loaded: Loaded): void {
  const { config } = hook;
  const site = (shared.site = loaded.site);
  site.astro.isLinkChecked = config.plugins?.some(({ name }) => name === 'starlight-links-validator');
  addLayout(hook);
  hook.updateConfig({
    sidebar: sidebarWith(config.sidebar, site, loaded.prefix),
    markdown: {
      ...config.markdown,
      processedDirs: [...(config.markdown?.processedDirs ?? []), site.content.folder],
    },
  });
  hook.addIntegration(integration(loaded));
  if (config.locales) hook.addIntegration(localeLinks(site, config));
}

/** The plugin's work in the user's own Astro site. */
export async function setup(hook: Hook, options: VerdictsOptions): Promise<void> {
  const { astroConfig, config } = hook;
  const { prefix, root, mirrors } = parseOptions(options);
  const reload = async () =>
    loadSite(shared.request.project ?? (await loadProject(resolve(fileURLToPath(astroConfig.root), root))), {
      source: fileURLToPath(astroConfig.srcDir),
      address: addressOf(astroConfig, joinRoute(localeFolder(config), prefix)),
      mirrorAll: mirrors === 'all',
      isDev: hook.command === 'dev',
      parseFrontmatter,
    });
  addSite(hook, { site: await reload(), reload, prefix });
}
