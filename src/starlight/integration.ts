import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AstroIntegration } from 'astro';
import { InputError } from '../util/problem.ts';
import { serveFiles, watchSite } from './dev-server.ts';
import { addDirectives } from './directives.ts';
import { distantComponents } from './distant-components.ts';
import { writeSiteFiles } from './output.ts';
import { ownFile } from '../util/own-file.ts';
import { makeRelative, previewBanner, relativeScripts } from './preview.ts';
import type { Site } from './site.ts';

interface Wiring {
  site: Site;
  reload(): Promise<Site>;
  /** The component that the mirror's link is added to. */
  wrapped: string;
}

const noLoader = {
  message: 'the `docs` collection does not load the status pages',
  hint: 'In content.config.ts, make its loader `verdictsLoader(docsLoader())`, from "starlight-verdicts/loaders".',
};

export function integration({ site, reload, wrapped }: Wiring): AstroIntegration {
  const isPreview = site.context.changes !== undefined;
  let restartFile = '';
  return {
    name: 'starlight-verdicts',
    hooks: {
      'astro:config:setup'({ config, injectScript, updateConfig, addWatchFile }) {
        const root = fileURLToPath(config.root);
        restartFile = resolve(root, 'starlight-verdicts.restart');
        addWatchFile(restartFile);
        addDirectives(config.markdown, site);
        injectScript('page', `import ${JSON.stringify(ownFile('site/assets/filter.ts'))};`);
        const alias = {
          'starlight-verdicts:wrapped': wrapped.startsWith('.') ? resolve(root, wrapped) : wrapped,
        };
        const define = { VERDICTS_PREVIEW_BANNER: JSON.stringify(previewBanner(site.context)) };
        // The suite depends on an older `cookie` than Astro does, and npm may hoist that one.
        const noExternal = ['cookie'];
        updateConfig({
          vite: {
            resolve: { alias, noExternal },
            define,
            plugins: [distantComponents(), isPreview && relativeScripts()],
          },
        });
      },
      'astro:routes:resolved'({ routes }) {
        for (const { origin, pathname } of routes) {
          if (origin !== 'internal' && pathname) site.astro.routes.add(pathname.replace(/^\/|\/$/g, ''));
        }
      },
      'astro:server:setup'({ server, logger }) {
        serveFiles(server, site);
        watchSite(server, site, { reload, restartFile, logger });
      },
      'astro:build:start'() {
        if (!site.astro.docs) throw new InputError(noLoader);
      },
      'astro:build:generated'({ dir }) {
        writeSiteFiles(fileURLToPath(dir), site);
        if (isPreview) makeRelative(fileURLToPath(dir), site.context.address.base);
      },
    },
  };
}
