import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { build, type AstroIntegration } from 'astro';
import { ownFile } from '../../util/own-file.ts';
import { prepareEnvironment } from '../astro-project.ts';
import { markdownModules } from '../private/markdown-modules.ts';
import { addLayout } from '../setup.ts';
import { standaloneConfig } from '../standalone/config.ts';
import { peerFolder, recordInputs, scaffold } from '../standalone/scaffold.ts';

/** Makes Astro compile one route that renders any page on demand, in place of a site. */
const onDemand: AstroIntegration = {
  name: 'starlight-verdicts:shell',
  hooks: {
    'astro:config:setup'({ injectRoute }) {
      injectRoute({ pattern: '/', entrypoint: ownFile('starlight/shell/page.astro'), prerender: false });
    },
    'astro:config:done'({ setAdapter }) {
      setAdapter({
        name: 'starlight-verdicts:shell',
        entrypointResolution: 'auto',
        serverEntrypoint: ownFile('starlight/shell/server.ts'),
        supportedAstroFeatures: { serverOutput: 'stable' },
      });
    },
  },
};

/**
 * Compiles the shell into `out`: Starlight's layout as a module in `server/`, and its scripts and styles in
 * `client/`. Returns the files of this package that went into it.
 */
export async function compileShell(out: string): Promise<string[]> {
  prepareEnvironment('build');
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'verdicts-shell-')));
  const inputs = new Set<string>();
  const config = standaloneConfig({
    scratch,
    setup: addLayout,
    plugins: [markdownModules(peerFolder('@astrojs/starlight')), recordInputs(inputs)],
  });
  try {
    scaffold(scratch, { config: () => config, collections: {} });
    await build({
      root: scratch,
      output: 'server',
      adapter: onDemand,
      logLevel: 'error',
      vite: { build: { license: { fileName: 'LICENSES.md' }, minify: true } },
    });
    rmSync(out, { recursive: true, force: true });
    // Starlight also indexed the empty site.
    cpSync(join(scratch, 'dist'), out, { recursive: true, filter: (path) => basename(path) !== 'pagefind' });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return [...inputs].sort();
}
