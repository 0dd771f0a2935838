import { realpathSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { VitePlugin } from '../shared.ts';

/** Where the Astro and Starlight that were installed with this package are, by name. */
export const peerFolders = new Map(
  ['astro', '@astrojs/starlight'].map((name) => [
    name,
    realpathSync(dirname(findPackageJSON(name, import.meta.url) ?? '')),
  ]),
);

/**
 * Leaves two packages out of the server bundle, by their full path: Sätteri has a native part that cannot be
 * bundled, and zod is large and already loaded.
 */
export function externalsByPath(): VitePlugin {
  return {
    name: 'starlight-verdicts:externals',
    apply: 'build',
    applyToEnvironment: ({ name }) => name !== 'client',
    resolveId: {
      order: 'pre',
      filter: { id: /^(?:satteri|zod)(?:\/|$)/ },
      async handler(id, importer) {
        const resolved = await this.resolve(id, importer);
        return resolved && { id: pathToFileURL(resolved.id).href, external: true };
      },
    },
  };
}
