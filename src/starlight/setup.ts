import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { HookParameters } from '@astrojs/starlight/types';
import { addressOf, joinRoute, localeFolder } from './address.ts';
import { integration } from './integration.ts';
import { parseOptions, type VerdictsOptions } from './options.ts';
import { ownFile } from '../util/own-file.ts';
import { shared } from './shared.ts';
import { sidebarWith } from './sidebar.ts';
import { loadSite } from './site.ts';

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

  // The mirror's link joins a component that few plugins want, unless the site's own footer may lack it.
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
