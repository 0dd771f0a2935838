import { requestedConfig, addressOf, siteAndBase } from '../address.ts';
import type { Project } from '../../model/project.ts';
import { shared } from '../shared.ts';
import { loadSite, type Site, type SiteSettings } from '../site.ts';
import { brandingOf } from './branding.ts';

/** Loads the site of a project that has no Astro config. */
export async function loadStandalone(
  project: Project,
  settings: Pick<SiteSettings, 'isDev' | 'parseFrontmatter'>,
): Promise<Site> {
  const { site: url, trailingSlash } = project.config;
  const { request } = shared;
  const astro = {
    ...{ base: '/', trailingSlash, build: { format: 'directory' as const } },
    ...(url && siteAndBase(url)),
    ...requestedConfig(request),
  };
  const address = addressOf(astro, request, '');
  const branding = brandingOf(project, address);
  return { ...(await loadSite(project, { ...settings, address, mirrorAll: false })), branding };
}
