import { readFileSync } from 'node:fs';
import starlight from '@astrojs/starlight';
import { defineConfig } from 'astro/config';
import verdicts, { verdictsSidebarItems } from 'starlight-verdicts';
import { parse } from 'yaml';

const settings = parse(readFileSync(new URL('verdicts.yaml', import.meta.url), 'utf8'));
const address = URL.parse(settings.site ?? '');

export default defineConfig({
  srcDir: 'site',
  site: address?.origin,
  base: address?.pathname,
  trailingSlash: settings.trailingSlash ?? 'always',
  integrations: [
    starlight({
      title: settings.title ?? 'Status',
      description: settings.description,
      sidebar: [verdictsSidebarItems],
      plugins: [verdicts({ prefix: '' })],
    }),
    // Starlight adds a sitemap unless it finds this name, and without an address that only prints a warning.
    ...(address ? [] : [{ name: '@astrojs/sitemap', hooks: {} }]),
  ],
});
