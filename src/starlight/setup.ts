import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { HookParameters } from '@astrojs/starlight/types';
import type { AstroIntegration } from 'astro';
import { ownFile } from '../util/own-file.ts';
import { InputError } from '../util/problem.ts';
import { addressOf, joinRoute, localeFolder } from './address.ts';
import { serveFiles, watchSite } from './dev-server.ts';
import { addDirectives } from './directives.ts';
import { writeSiteFiles } from './files.ts';
import { parseOptions, type VerdictsOptions } from './options.ts';
import { makeRelative, previewBanner } from './preview.ts';
import { distantComponents } from './private/component-paths.ts';
import { relativeScripts } from './private/relative-scripts.ts';
import { restarter } from './private/restart.ts';
import { shared } from './shared.ts';
import { sidebarWith } from './sidebar.ts';
import { loadSite, type Site } from './site.ts';

interface Wiring {
  site: Site;
  reload(): Promise<Site>;
  /** The component that the mirror's link is added to. */
  wrapped: string;
}

const noLoader = {
  message: 'the `docs` collection does not load the status pages',
  hint: 'In content.config.ts, make its loader `verdictsLoader(docsLoader())`, from "starlight-verdicts/loaders".',
};

function integration({ site, reload, wrapped }: Wiring): AstroIntegration {
  const isPreview = site.context.changes !== undefined;
  let restart: ReturnType<typeof restarter>;
  return {
    name: 'starlight-verdicts',
    hooks: {
      'astro:config:setup'(hook) {
        const { config, injectScript, updateConfig } = hook;
        const root = fileURLToPath(config.root);
        restart = restarter(hook);
        addDirectives(config.markdown, site);
        injectScript('page', `import ${JSON.stringify(ownFile('site/assets/filter.ts'))};`);
        const alias = {
          'starlight-verdicts:wrapped': wrapped.startsWith('.') ? resolve(root, wrapped) : wrapped,
        };
        const define = { VERDICTS_PREVIEW_BANNER: JSON.stringify(previewBanner(site.context)) };
        // The suite depends on an older `cookie` than Astro does, and npm may hoist that one.
        const noExternal = ['cookie'];
        updateConfig({
          vite: {
            resolve: { alias, noExternal },
            define,
            plugins: [distantComponents(), isPreview && relativeScripts()],
          },
        });
      },
      'astro:routes:resolved'({ routes }) {
        for (const { origin, pathname } of routes) {
          if (origin !== 'internal' && pathname) site.astro.routes.add(pathname.replace(/^\/|\/$/g, ''));
        }
      },
      'astro:server:setup'({ server, logger }) {
        serveFiles(server, site);
        watchSite(server, site, { reload, restart: () => restart(server), logger });
      },
      'astro:build:start'() {
        if (!site.astro.docs) throw new InputError(noLoader);
      },
      'astro:build:generated'({ dir }) {
        writeSiteFiles(fileURLToPath(dir), site);
        if (isPreview) makeRelative(fileURLToPath(dir), site.context.address.base);
      },
    },
  };
}

export async function setup(hook: HookParameters<'config:setup'>, options: VerdictsOptions): Promise<void> {
  const { astroConfig, config } = hook;
  const { prefix, root, mirrors } = parseOptions(options);
  const reload = () =>
    loadSite({
      root: resolve(fileURLToPath(astroConfig.root), root),
      source: fileURLToPath(astroConfig.srcDir),
      address: addressOf(astroConfig, shared.request, joinRoute(localeFolder(config), prefix)),
      mirrorAll: mirrors === 'all',
      isDev: hook.command === 'dev',
    });
  const site = (shared.site = await reload());
  site.astro.isLinkChecked = config.plugins?.some(({ name }) => name === 'starlight-links-validator');

  // The link to the mirror wraps EditLink, which few plugins override. A site's own Footer may not show that.
  const slot = config.components?.Footer ? 'Footer' : 'EditLink';
  const wrapped = config.components?.[slot] ?? `@astrojs/starlight/components/${slot}.astro`;
  hook.updateConfig({
    sidebar: sidebarWith(config.sidebar, site, prefix),
    components: { ...config.components, [slot]: ownFile('starlight/components/MirrorLink.astro') },
    customCss: [ownFile('site/assets/verdicts.css'), ...(config.customCss ?? [])],
    markdown: {
      ...config.markdown,
      processedDirs: [...(config.markdown?.processedDirs ?? []), site.content.folder],
    },
  });
  hook.addRouteMiddleware({ entrypoint: ownFile('starlight/route-middleware.ts'), order: 'pre' });
  hook.addIntegration(integration({ site, reload, wrapped }));
}
