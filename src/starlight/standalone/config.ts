import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import starlight from '@astrojs/starlight';
import type { AstroUserConfig } from 'astro';
import { passthroughImageService } from 'astro/config';
import { configFile, type Config } from '../../model/config.ts';
import { InputError } from '../../util/problem.ts';
import type { Project } from '../../model/project.ts';
import { loadProject } from '../../config/load.ts';
import { siteAndBase } from '../address.ts';
import { ownFile } from '../../util/own-file.ts';
import { verdicts } from '../plugin.ts';
import { shared } from '../shared.ts';
import { verdictsSidebarItems } from '../sidebar.ts';
import { readPages } from '../written.ts';
import { externalsByPath, peerFolders } from './packages.ts';

function accentStyles({ accent, accentDark }: Config['colors']): string {
  const mix = (colour: string, other: string, share: number) =>
    `color-mix(in oklab, ${colour} ${share}%, ${other})`;
  const theme = (name: string, low: string, mid: string, high: string) =>
    `:root[data-theme='${name}']{--sl-color-accent-low:${low};--sl-color-accent:${mid};--sl-color-accent-high:${high}}`;
  // Links take the middle shade in the light theme, and the high one in the dark.
  const dark = accentDark ?? (accent && mix(accent, 'white', 40));
  return [
    accent && theme('light', mix(accent, 'white', 15), accent, mix(accent, 'black', 60)),
    dark && theme('dark', mix(dark, 'black', 35), mix(dark, 'black', 70), dark),
  ].join('');
}

function logoOf({ root, config: { logo } }: Project): { src: string } | undefined {
  if (!logo) return undefined;
  const src = resolve(root, logo);
  if (existsSync(src)) return { src };
  throw new InputError({
    file: configFile,
    message: `logo: there is no file "${logo}"`,
    hint: 'Give its path from the folder of this file.',
  });
}

/** The Astro config of a project that has none. `scratch` is the Astro project's root. */
export async function standaloneConfig(
  root: string,
  scratch: string,
  isDev: boolean,
): Promise<AstroUserConfig> {
  const project = shared.request.project ?? (await loadProject(root));
  const { title, description, site, trailingSlash, colors } = project.config;
  // Code highlighting and MDX take a third of a small build, so they are left out where no page needs them.
  const pages = readPages(root, project.dirs.content, '**/*.{md,mdx}');
  const hasMdx = isDev || pages.some(({ path }) => path.endsWith('.mdx'));
  const hasCode = hasMdx || pages.some(({ source }) => /```|~~~/.test(source));
  const logo = logoOf(project);
  const styles = accentStyles(colors);
  return {
    ...(site && siteAndBase(site)),
    trailingSlash,
    publicDir: project.dirs.public,
    cacheDir: './cache',
    prefetch: false,
    devToolbar: { enabled: false },
    image: { service: passthroughImageService() },
    markdown: { syntaxHighlight: hasCode ? undefined : false },
    integrations: [
      starlight({
        title,
        description,
        logo,
        // It puts the root's path in single quotes, unescaped. Without it, Astro highlights the code.
        expressiveCode: hasCode && !scratch.includes("'"),
        head: styles ? [{ tag: 'style', content: styles }] : [],
        sidebar: [verdictsSidebarItems],
        plugins: [verdicts({ prefix: '', root })],
      }),
      // Starlight adds these two unless it finds their names.
      ...(hasMdx ? [] : [{ name: '@astrojs/mdx', hooks: {} }]),
      ...((site ?? shared.request.site) ? [] : [{ name: '@astrojs/sitemap', hooks: {} }]),
    ],
    vite: {
      cacheDir: join(scratch, 'cache/vite'),
      plugins: [externalsByPath()],
      server: {
        fs: {
          allow: [
            scratch,
            project.dirs.content,
            logo?.src ?? [],
            ownFile('.'),
            ...peerFolders.values(),
          ].flat(),
        },
      },
      css: { postcss: {} },
      // An import that a build left external would be looked up in the packages of the project under test.
      resolve: { noExternal: isDev ? [/astro/] : true, tsconfigPaths: false, dedupe: ['@astrojs/starlight'] },
    },
  };
}
