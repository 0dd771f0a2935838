import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import starlight from '@astrojs/starlight';
import type { HookParameters } from '@astrojs/starlight/types';
import type { AstroUserConfig } from 'astro';
import { passthroughImageService } from 'astro/config';
import { ownFile } from '../../util/own-file.ts';
import { relativeScripts } from '../private/relative-scripts.ts';
import { titleMark, type VitePlugin } from '../shared.ts';
import { verdictsSidebarItems } from '../sidebar.ts';
import type { Site } from '../site.ts';
import { peerFolder, peers } from './scaffold.ts';

interface Settings {
  /** The Astro project's root. */
  scratch: string;
  /** Absent for the shell, which serves every site. */
  site?: Site;
  isDev?: boolean;
  setup(hook: HookParameters<'config:setup'>): void;
  plugins: VitePlugin[];
}

/** Sätteri has a native part that cannot be bundled. In a full build, zod is large and already loaded. */
function externals(): VitePlugin {
  return {
    name: 'starlight-verdicts:externals',
    apply: 'build',
    applyToEnvironment: ({ name }) => name !== 'client',
    resolveId: {
      order: 'pre',
      filter: { id: /^(?:satteri|zod)(?:\/|$)/ },
      async handler(id, importer) {
        // The shell lies in this package, and finds Sätteri by name. A full build runs in the project under test.
        if (this.environment.name === 'ssr') return id === 'satteri' ? { id, external: true } : undefined;
        const resolved = await this.resolve(id, importer);
        return resolved && { id: pathToFileURL(resolved.id).href, external: true };
      },
    },
  };
}

/** The Astro config of a project that has none. The shell and the full build both come from it. */
export function standaloneConfig({ scratch, site, isDev, setup, plugins }: Settings): AstroUserConfig {
  const address = site?.context.address;
  return {
    ...(address && { base: address.base.replace(/(.)\/$/, '$1'), trailingSlash: address.trailingSlash }),
    publicDir: site?.project.dirs.public,
    cacheDir: './cache',
    prefetch: false,
    devToolbar: { enabled: false },
    image: { service: passthroughImageService() },
    integrations: [
      starlight({
        title: titleMark,
        // Expressive Code puts the root's path in single quotes, unescaped. Without it, Astro highlights the code.
        expressiveCode: site !== undefined && !scratch.includes("'"),
        disable404Route: !site,
        components: { SiteTitle: ownFile('starlight/components/SiteTitle.astro') },
        routeMiddleware: ownFile('starlight/standalone/route-middleware.ts'),
        sidebar: site ? [verdictsSidebarItems] : [],
        plugins: [{ name: 'starlight-verdicts', hooks: { 'config:setup': setup } }],
      }),
    ],
    vite: {
      cacheDir: join(scratch, 'cache/vite'),
      plugins: [externals(), !isDev && relativeScripts(), ...plugins],
      server: {
        fs: { allow: [scratch, site?.content.folder ?? [], ownFile('.'), peers.map(peerFolder)].flat() },
      },
      css: { postcss: {} },
      // An import that a build left external would be looked up in the packages of the project under test.
      resolve: { noExternal: isDev ? [/astro/] : true, tsconfigPaths: false, dedupe: ['@astrojs/starlight'] },
    },
  };
}
