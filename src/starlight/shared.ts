import type { ViteUserConfig } from 'astro';
import type { Project } from '../model/project.ts';
import type { CompareSources } from '../sources/compare.ts';
import type { Site } from './site.ts';
import type { Branding } from './standalone/branding.ts';

/** The type of a plugin for Astro's own copy of Vite. */
export type VitePlugin = NonNullable<ViteUserConfig['plugins']>[number];

/** What the command asks of the plugin, whoever wrote the Astro config. */
export interface Request {
  /** Already loaded, and not read again. */
  project?: Project;
  compareSources?: CompareSources;
  /** Makes the build a preview of the changes since this base. */
  base?: string;
  /** Where this build is published, in place of the configured address. */
  site?: string;
}

/** What the two config files of a generated Astro project export. */
export interface Scaffolded {
  config?(): unknown;
  collections: object;
}

/** Stands for a standalone site's title in Starlight's config, until a page is rendered. */
export const titleMark = 'starlight-verdicts:title';

interface Shared {
  request: Request;
  site?: Site;
  /** Set on the thread that lays out pages, which has no `site`. */
  branding?: Branding;
  scaffolded?: Scaffolded;
}

// Vite bundles its own copies of the loaders and components. They reach the one loaded Report through a
// global, which also keeps the Report out of the bundle.
const holder = globalThis as { [key: symbol]: Shared | undefined };

export const sharedKey = 'starlight-verdicts';

export const shared = (holder[Symbol.for(sharedKey)] ??= { request: {} });

export const currentBranding = (): Branding | undefined => shared.branding ?? shared.site?.branding;

export function currentSite(): Site {
  if (shared.site) return shared.site;
  throw new Error(
    'Add `verdicts()` from starlight-verdicts to the `plugins` of Starlight in the Astro config.',
  );
}
