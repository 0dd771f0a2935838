import { docsSchema } from '@astrojs/starlight/schema';
import { defineCollection } from 'astro/content/config';
import { verdictsLoader } from '../docs-loader.ts';
import { addSite } from '../setup.ts';
import type { VitePlugin } from '../shared.ts';
import type { Site } from '../site.ts';
import { standaloneConfig } from './config.ts';
import { scaffold } from './scaffold.ts';

/** Makes `scratch` an Astro project that compiles the site from `load`, for `dev` or for Astro's full build. */
export function scaffoldSite(
  scratch: string,
  load: () => Promise<Site>,
  { isDev = false, plugins = [] }: { isDev?: boolean; plugins?: VitePlugin[] },
): void {
  scaffold(scratch, {
    collections: { docs: defineCollection({ loader: verdictsLoader(), schema: docsSchema() }) },
    async config() {
      const site = await load();
      return standaloneConfig({
        ...{ scratch, site, isDev, plugins },
        setup: (hook) => addSite(hook, { site, reload: load, prefix: '' }),
      });
    },
  });
}
