import type { ViteUserConfig } from 'astro';

/** The type of a plugin for Astro's own copy of Vite. */
export type VitePlugin = NonNullable<ViteUserConfig['plugins']>[number];
