import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { makeFolder, remove, writeFiles } from './inputs.js';
import { measure, repository } from './measure.js';

function programOf(folder, name) {
  const home = join(folder, 'node_modules', name);
  const { bin, version } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8'));
  return { path: join(home, bin[name] ?? bin), version };
}

/** Allure 3, installed apart from the project's dependencies. */
export async function allure() {
  const folder = join(repository, '.tools/allure');
  if (!existsSync(join(folder, 'node_modules/allure'))) {
    writeFiles(folder, { 'package.json': '{ "private": true }' });
    await execa('npm', ['install', '--ignore-scripts', 'allure@3'], { cwd: folder });
  }
  return programOf(folder, 'allure');
}

export const astro = programOf(repository, 'astro').path;

/** A Starlight site of one page, on the project's own Astro, and a function that builds it from nothing. */
export function starlightSite({ withPlugin = false } = {}) {
  const own = (path) => pathToFileURL(join(repository, 'lib', path)).href;
  const ifPlugin = (code) => (withPlugin ? code : '');
  const folder = makeFolder({
    'package.json': '{ "type": "module" }',
    'astro.config.mjs': `import starlight from '@astrojs/starlight';
      ${ifPlugin(`import verdicts from '${own('index.js')}';`)}
      const integrations = [starlight({ title: 'Docs', plugins: [${ifPlugin('verdicts()')}] })];
      export default { cacheDir: '.cache', integrations };`,
    'src/content.config.ts': `import { defineCollection } from 'astro:content';
      import { docsLoader } from '@astrojs/starlight/loaders';
      import { docsSchema } from '@astrojs/starlight/schema';
      ${ifPlugin(`import { verdictsLoader } from '${own('starlight/loaders.js')}';`)}
      const loader = ${ifPlugin('verdictsLoader')}(docsLoader());
      export const collections = { docs: defineCollection({ loader, schema: docsSchema() }) };`,
    'src/content/docs/index.md': '---\ntitle: Home\n---\n\nHello.\n',
  });
  symlinkSync(join(repository, 'node_modules'), join(folder, 'node_modules'));
  const build = () => {
    remove(folder, 'dist', '.astro', '.cache', '.verdicts');
    return measure(folder, [astro, 'build']);
  };
  return { folder, build };
}
