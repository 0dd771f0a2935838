import type { StarlightUserConfig } from '@astrojs/starlight/types';
import type { AstroConfig } from 'astro';
import type { SiteAddress } from '../site/types.ts';
import type { Request } from './shared.ts';

export function joinRoute(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('/');
}

/** Astro's two settings for a site that is published at `url`. */
export function siteAndBase(url: string): { site: string; base: string } {
  const { origin, pathname } = new URL(url);
  return { site: origin, base: pathname.replace(/(.)\/$/, '$1') };
}

/** What a request changes in the Astro config. A preview is built for the published address, and then moved. */
export function requestedConfig({ site, base }: Request) {
  // A relative link needs a page whose address is its folder.
  if (base !== undefined)
    return { trailingSlash: 'always' as const, build: { format: 'directory' as const } };
  return site ? siteAndBase(site) : {};
}

/** The folder of the default language, on a site that keeps none at its root. */
export function localeFolder({ locales, defaultLocale }: StarlightUserConfig): string | undefined {
  const locale = defaultLocale ?? (locales?.root ? 'root' : Object.keys(locales ?? {})[0]);
  return locales && locale !== 'root' ? locale : undefined;
}

type AddressConfig = Pick<AstroConfig, 'site' | 'base' | 'trailingSlash'> & { build: { format: string } };

export function addressOf(astro: AddressConfig, prefix: string): SiteAddress {
  const { site, base, trailingSlash, build } = astro;
  const hasSlash = trailingSlash === 'ignore' ? build.format === 'directory' : trailingSlash === 'always';
  return {
    origin: site && new URL(site).origin,
    base: `/${base}/`.replace(/\/+/g, '/'),
    prefix,
    trailingSlash: hasSlash ? 'always' : 'never',
  };
}
