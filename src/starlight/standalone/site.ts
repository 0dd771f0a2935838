import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../model/project.ts';
import { decodeText } from '../../util/text.ts';
import { addressOf, requestedConfig, siteAndBase } from '../address.ts';
import { shared } from '../shared.ts';
import { loadSite, type Site, type SiteSettings } from '../site.ts';
import { brandingOf, type Branding } from './branding.ts';

export type StandaloneSite = Site & { branding: Branding };

/** The address that a `public/CNAME` file gives a site on GitHub Pages. */
function customDomain({ dirs }: Project): string | undefined {
  const path = join(dirs.public, 'CNAME');
  const [domain] = existsSync(path) ? decodeText(readFileSync(path)).trim().split(/\s/) : [];
  return domain && URL.parse(`https://${domain.replace(/^https?:\/\/|\/$/g, '')}/`)?.href;
}

/** Loads the site of a project that has no Astro config. */
export async function loadStandalone(
  project: Project,
  settings: Pick<SiteSettings, 'isDev' | 'parseFrontmatter'>,
): Promise<StandaloneSite> {
  const { site: url = customDomain(project), trailingSlash } = project.config;
  const astro = {
    ...{ base: '/', trailingSlash, build: { format: 'directory' as const } },
    ...(url && siteAndBase(url)),
    ...requestedConfig(shared.request),
  };
  const address = addressOf(astro, '');
  const branding = brandingOf(project, address);
  return { ...(await loadSite(project, { ...settings, address, mirrorAll: false })), branding };
}
