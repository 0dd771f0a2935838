import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { makeFolder, remove, writeFiles } from './inputs.js';
import { measure, repository } from './measure.js';

const manifestOf = (folder, name) =>
  JSON.parse(readFileSync(join(folder, 'node_modules', name, 'package.json'), 'utf8'));

function programOf(folder, name) {
  const { bin, version } = manifestOf(folder, name);
  return { path: join(folder, 'node_modules', name, bin[name] ?? bin), version };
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

let installation;

/** A folder in which Starlight and the packed package are installed, as they are for a user. */
async function installStarlight() {
  const folder = makeFolder({ 'package.json': '{ "private": true, "type": "module" }' });
  const pack = await execa('npm', ['pack', '--silent', '--ignore-scripts', repository], { cwd: folder });
  const peers = ['astro', '@astrojs/starlight'].map(
    (name) => `${name}@${manifestOf(repository, name).version}`,
  );
  await execa('npm', ['install', '--ignore-scripts', ...peers, `./${pack.stdout}`], { cwd: folder });
  return folder;
}

/** A Starlight site of one page, and a function that builds it from nothing. */
export async function starlightSite({ withPlugin = false } = {}) {
  const parent = await (installation ??= installStarlight());
  const ifPlugin = (code) => (withPlugin ? code : '');
  const folder = writeFiles(mkdtempSync(join(parent, 'site-')), {
    'package.json': readFileSync(join(parent, 'package.json')),
    'astro.config.mjs': `import starlight from '@astrojs/starlight';
      ${ifPlugin("import verdicts from 'starlight-verdicts';")}
      const integrations = [starlight({ title: 'Docs', plugins: [${ifPlugin('verdicts()')}] })];
      export default { cacheDir: '.cache', integrations };`,
    'src/content.config.ts': `import { defineCollection } from 'astro:content';
      import { docsLoader } from '@astrojs/starlight/loaders';
      import { docsSchema } from '@astrojs/starlight/schema';
      ${ifPlugin("import { verdictsLoader } from 'starlight-verdicts/loaders';")}
      const loader = ${ifPlugin('verdictsLoader')}(docsLoader());
      export const collections = { docs: defineCollection({ loader, schema: docsSchema() }) };`,
    'src/content/docs/index.md': '---\ntitle: Home\n---\n\nHello.\n',
  });
  const build = () => {
    remove(folder, 'dist', '.astro', '.cache', '.verdicts');
    return measure(folder, [programOf(parent, 'astro').path, 'build']);
  };
  return { folder, build };
}
