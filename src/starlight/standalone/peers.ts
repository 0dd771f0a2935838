import { realpathSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname } from 'node:path';

/** Where the Astro and Starlight that were installed with this package are, by name. */
export const peerFolders = new Map(
  ['astro', '@astrojs/starlight'].map((name) => [
    name,
    realpathSync(dirname(findPackageJSON(name, import.meta.url) ?? '')),
  ]),
);
