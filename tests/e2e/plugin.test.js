import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseOptions } from '../../src/starlight/options.ts';
import { verdicts } from '../support/cli.js';
import { runInPool } from '../support/command-pool.js';
import { makeProject } from '../support/project.js';
import { brokenLinks, filesUnder, linkPackages, page, starterSite, textOf } from '../support/site.js';

const prose = 'At 10:30 sums are :verdict[sums].\n\n:::claim{id=sums}\n## Abacus\n\nAbacus prose.\n:::';

async function makeHost(files, packages) {
  const project = makeProject({}, { ...starterSite(), ...files });
  project.claims([{ id: 'sums', title: 'Sums', evidence: { target: 'unit' } }]);
  linkPackages(project.root, packages);
  await project.record({ adds: 'pass' });
  return project;
}

const configWith = ({ imports = '', astro = '', starlight }) => `
import starlight from '@astrojs/starlight';
import verdicts, { verdictsSidebarGroup } from 'starlight-verdicts';
${imports}
export default { ${astro} integrations: [starlight({ title: 'Acme', ${starlight} })] };`;

async function astroBuild(cwd, more) {
  // The test runner sets these, and Astro reads them.
  const env = { ...process.env, NODE_ENV: undefined, BASE_URL: undefined, MODE: undefined, ...more };
  const entry = new URL('../support/astro-command.js', import.meta.url).href;
  const { exitCode, stdout, stderr } = await runInPool(entry, { cwd, args: [], env });
  return { exitCode, all: stdout + stderr };
}

async function built(root) {
  const { exitCode, all } = await astroBuild(root);
  expect(exitCode, all).toBe(0);
  return filesUnder(join(root, 'dist'));
}

const withDirectives = {
  'src/content/docs/guides/plain.md': page('Plain', `${prose}\n\n## State :verdict[sums]\n\n::overview`),
  'src/content/docs/guides/rich.mdx': page('Rich', `${prose}\n\n## State :verdict[sums]\n\n::overview`),
};

function expectExpanded(site, locale = '') {
  for (const name of [`${locale}guides/plain`, `${locale}guides/rich`]) {
    const html = site[`${name}/index.html`];
    expect(textOf(html)).toMatch(/At 10:30 sums are\W+passed.*Abacus prose.*1 passed/is);
    expect(html).toContain('href="#abacus"');
    expect(html).not.toContain('&lt;');
    expect(site[`${name}.md`]).toMatch(/sums are\W+passed/i);
  }
}

/** The pages did not change between two builds, so Astro would have taken them from its cache. */
function expectFailedNow(site, locale = '') {
  for (const name of [`${locale}guides/plain`, `${locale}guides/rich`])
    expect(textOf(site[`${name}/index.html`])).toMatch(/sums are\W+failed/i);
  expect(Object.keys(site).filter((path) => /abacus/i.test(site[path]))).toEqual([]);
}

describe('a host site with Sätteri, and much of its own', () => {
  let project, site;

  beforeAll(async () => {
    project = await makeHost(
      {
        'astro.config.mjs': configWith({
          imports: "import validator from 'starlight-links-validator';",
          astro: "base: '/docs',",
          starlight: `
            locales: { root: { label: 'English', lang: 'en' }, fr: { label: 'Français' } },
            components: { Footer: './src/Footer.astro' },
            sidebar: [{ ...verdictsSidebarGroup, label: 'Proof' }, 'guides/example'],
            plugins: [...(process.env.VALIDATE ? [validator()] : []), verdicts({ prefix: '/project/proof/' })]`,
        }),
        ...withDirectives,
        'src/Footer.astro': '<p>Our own footer</p>',
        'src/pages/llms.txt.js': "export const GET = () => new Response('Our own index');",
        'src/content/docs/project/proof/data.md': page('Our data', 'Ours.'),
        'src/content/docs/guides/table.md': page(
          'Table',
          '| A | B |\n| - | - |\n| x | Passed |\n\n`:verdict[quoted]`',
        ),
        'src/content/docs/guides/links.md': page(
          'Links',
          `${prose}\n\n::overview\n\n[One](/docs/project/proof/) [Two](/docs/project/proof/more/#part) [Three](/docs/project/proof/status.json)`,
        ),
        'content/more.md': page('More', '## Part\n\n:verdict{target=unit scenario=adds}'),
        'public/favicon.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
      },
      ['starlight-links-validator'],
    );
    site = await built(project.root);
  });

  test('expands directives', () => expectExpanded(site));

  test('keeps its pages, routes, sidebar, locales and overrides', () => {
    expect(site['llms.txt']).toBe('Our own index');
    expect(site['project/proof/llms.txt']).toContain('(/docs/project/proof/more.md)');
    expect(textOf(site['project/proof/data/index.html'])).toContain('Our data Ours.');
    expect(site['project/proof/index.html']).toMatch(/>Proof<.*>Overview<.*>Example guide</s);
    expect(textOf(site['project/proof/index.html'])).toMatch(/1 passed.*View as Markdown Our own footer/);
    expect(textOf(site['fr/project/proof/evidence/unit/index.html'])).toContain('adds');
    const main = /<main.*<\/main>/s.exec(site['fr/project/proof/index.html'])[0];
    expect(main).toContain('href="/docs/fr/project/proof/evidence/unit/');
    expect(main).not.toMatch(/href="\/docs\/project\/proof\/(?:[^".]*\/)?["?#]/);
    expect(textOf(site['guides/table/index.html'])).not.toContain('View as Markdown');
    expect(site['guides/table.md']).toBeUndefined();
    expect(brokenLinks(site, '/docs/')).toEqual([]);
  });

  test('follows a new result', async () => {
    await project.record({ adds: 'fail' });
    expectFailedNow(await built(project.root));
  });

  // The validator empties Astro's cache, so it is on in this build alone.
  test('has its links to status pages checked', async () => {
    project.write({
      'src/content/docs/guides/extra.md': page('Extra', '[Gone](/docs/project/proof/#nowhere)'),
    });
    const { exitCode, all } = await astroBuild(project.root, { VALIDATE: '1' });
    expect([exitCode, all]).toEqual([1, expect.stringContaining('invalid hash')]);
    expect(all).toContain('1 invalid link');
  });

  test('has the prose guard on the pages that use a directive', async () => {
    project.write({ 'src/content/docs/guides/extra.md': page('Extra', ':verdict[sumz]\n\n- Passed') });
    const { exitCode, stderr } = await verdicts(project.root, ['build']);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/extra\.md:5: .*"sumz"/);
    expect(stderr).toContain('extra.md:7: "Passed" is a typed status');
    expect(stderr).not.toContain('table.md');
  });
});

describe('a host site with unified, no root locale and typed collections', () => {
  const { 'src/content.config.ts': collections } = starterSite();
  const inEnglish = Object.entries(withDirectives).map(([path, text]) => [
    path.replace('docs/', 'docs/en/'),
    text,
  ]);
  let project, site;

  beforeAll(async () => {
    project = await makeHost(
      {
        ...Object.fromEntries(inEnglish),
        'astro.config.mjs': configWith({
          imports: "import { unified } from '@astrojs/markdown-remark';",
          astro: 'markdown: { processor: unified() },',
          starlight: `defaultLocale: 'en', locales: { en: { label: 'English' }, de: { label: 'Deutsch' } },
        plugins: [verdicts({ mirrors: 'all' })]`,
        }),
        'src/content.config.ts': `
      import { claimsLoader, targetsLoader } from 'starlight-verdicts/loaders';
      import { claimSchema, targetSchema } from 'starlight-verdicts/schemas';
      ${collections}
      collections.targets = defineCollection({ loader: targetsLoader(), schema: targetSchema });
      collections.claims = defineCollection({ loader: claimsLoader(), schema: claimSchema });`,
        'src/pages/own.json.js': `import { getEntry } from 'astro:content';
      export const GET = async () =>
        Response.json([(await getEntry('claims', 'sums')).data.verdict, (await getEntry('targets', 'unit')).data.counts.scenarios]);`,
      },
      ['@astrojs/markdown-remark'],
    );
    site = await built(project.root);
  });

  test('expands directives', () => expectExpanded(site, 'en/'));

  test('gets the pages under its default locale, after Starlight’s automatic sidebar', () => {
    expect(site['en/status/index.html']).toMatch(/>Plain<.*>Status<.*>Overview</s);
    expect(JSON.parse(site['own.json'])).toEqual(['passed', { passed: 1, failed: 0, blocked: 0 }]);
    expect(site['de/status/index.html']).toContain('href="/de/status/capabilities/"');
    expect(site['de/status/index.html']).not.toMatch(/<a [^>]*href="\/en\/status\/[^".]*"/);
    expect(site['llms.txt']).toContain('(/en/status.md)');
    expect(site['guides/example.md']).toContain('A guide.');
  });

  test('follows a new result', async () => {
    await project.record({ adds: 'fail' });
    expectFailedNow(await built(project.root), 'en/');
  });
});

test('a collection without the loader gets its remedy', async () => {
  const file = 'src/content.config.ts';
  const { root } = await makeHost({
    [file]: starterSite()[file].replace('verdictsLoader(docsLoader())', 'docsLoader()'),
  });
  const { exitCode, stderr } = await verdicts(root, ['build']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('verdictsLoader(docsLoader())')]);
});

test('a misspelt option gets its remedy', () => {
  expect(() => parseOptions({ prefx: 'a' })).toThrow('Did you mean "prefix"?');
});
