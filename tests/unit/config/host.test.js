import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findHost } from '../../../src/config/host.ts';
import { loadProject } from '../../../src/config/load.ts';
import { checkPages } from '../../../src/prose/project.ts';
import { makeFolder } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';

const config = (options, astro = '') => `import verdicts from 'starlight-verdicts';
// verdicts({ root: 'old' })
export default { ${astro} integrations: [starlight({
  locales: { root: { label: 'English' } }, plugins: [verdicts(${options})] })] };`;

test.each([
  ['.', '', '.'],
  ['.', "{ root: 'proof' }", 'proof'],
  ['docs', '{ prefix: "a",\n root: ".." }', '.'],
  ['apps/docs', "{ root: fileURLToPath(new URL('../..', import.meta.url)) }", '.'],
  ['docs', "{ root: resolve(here, '../proof/..') }", '.'],
])('a site in %s with the options %s publishes %s, and no other folder', (site, options, project) => {
  const root = makeFolder({ [`${site}/astro.config.mjs`]: config(options) });
  expect(findHost(join(root, project))?.root).toBe(join(root, site));
  expect(findHost(join(root, 'other'))).toBeUndefined();
});

test('the pages of a site elsewhere are checked, from either folder', async () => {
  const project = makeProject(
    {},
    {
      'docs/astro.config.mjs': config("{ root: '..' }", "srcDir: './site',"),
      'docs/site/content/docs/a.md': '---\ntitle: A\n---\n\n:verdict[absent]\n',
    },
  );
  for (const folder of ['.', 'docs']) {
    const problems = await checkPages(await loadProject(join(project.root, folder)), await project.report());
    expect(problems).toMatchObject([{ file: 'docs/site/content/docs/a.md', line: 5 }]);
  }
});
