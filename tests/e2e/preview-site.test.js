import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchBrowser, openTab } from '../support/browser.js';
import { commitAll } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import {
  brokenLinks,
  buildSite,
  linkPackages,
  page,
  serveFolder,
  starterSite,
  textOf,
} from '../support/site.js';

let browser;

beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

async function regress(project) {
  await project.record({ adds: 'pass' });
  await commitAll(project.root);
  await project.record({ adds: 'fail' });
}

async function visit(folder, base) {
  const server = await serveFolder(folder, base);
  onTestFinished(() => server.close());
  return { url: server.url, ...(await openTab(browser, server.url)) };
}

test('one preview build works under any path, search included, and asks no other host', async () => {
  const project = makeProject(
    { site: 'https://acme.example/status/', trailingSlash: 'never' },
    {
      'content/a/b.md': page('Deep', 'Abacus, [home](/status/), `<a href="/status/x">`.'),
      'content/changes.md': page('Changelog', 'Our releases.'),
    },
  );
  await regress(project);
  const site = await buildSite(project.root, ['--base', 'main']);

  for (const html of Object.keys(site).filter((path) => path.endsWith('.html'))) {
    expect(site[html]).toContain('<meta name="robots" content="noindex"');
    expect(textOf(site[html])).toMatch(/This is a preview.* 1 scenario regressed: adds /);
  }
  expect(brokenLinks(site, '/any/where/')).toEqual([]);
  expect(site['changes.md']).toContain('Our releases.');
  expect(site['preview-changes.md']).toContain('adds');
  expect(site['llms.txt']).toContain('(./preview-changes.md)');
  expect(site['a/b.md']).toContain('<a href="/status/x">');

  const { url, tab, troubles } = await visit(join(project.root, 'dist'), '/any/where/');
  await tab.goto(`${url}evidence/unit/`);
  await tab.getByRole('button', { name: 'Search' }).click();
  await tab.locator('.pagefind-ui__search-input').fill('abacus');
  await tab.locator('.pagefind-ui__result-link').first().click();
  await tab.waitForURL(`${url}a/b/`);
  await tab.getByRole('link', { name: 'See what changed' }).click();
  await tab.waitForURL(`${url}preview-changes/`);
  expect(troubles).toEqual([]);
});

test('no link leaves the preview of a plugin site that lies in a folder of the project', async () => {
  const docs = {
    ...starterSite(),
    'public/favicon.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
    'astro.config.mjs': `import starlight from '@astrojs/starlight';
      import verdicts from 'starlight-verdicts';
      const locales = { root: { label: 'English', lang: 'en' }, de: { label: 'Deutsch' } };
      export default {
        site: 'https://acme.example', base: '/docs', redirects: { '/old': '/docs/status/' },
        integrations: [starlight({ title: 'Acme', locales, plugins: [verdicts({ root: '..' })] })],
      };`,
    'src/content/docs/links.md': page(
      'Links',
      '::overview\n\n[One](/docs/status/) [Two](https://acme.example/docs/status/) [Blog](https://acme.example/blog/)',
    ),
  };
  const project = makeProject(
    {},
    {
      '.gitignore': 'node_modules',
      ...Object.fromEntries(Object.entries(docs).map(([path, text]) => [`docs/${path}`, text])),
    },
  );
  linkPackages(join(project.root, 'docs'));
  await regress(project);
  const home = 'https://acme.example/docs/pr/7/';
  const site = await buildSite(project.root, ['--base', 'main', '--site', home]);

  const leaving = Object.entries(site).flatMap(([path, text]) => {
    if (!/\.(?:html|md|txt|xml)$/.test(path)) return [];
    // The code for a badge is meant for the published site.
    const links = text
      .replace(path.endsWith('.html') ? /\]\(/g : /(`+).*?\1/gs, '')
      .matchAll(/(?:\s(?:href|src)="|<option value="(?=[./])|;url=|\]\(|<loc>)([^")<]*)/g);
    const urls = [...links].map(([, link]) => new URL(link, home + path).href);
    return urls.filter((url) => url.startsWith('https://acme.example/') && !url.startsWith(home));
  });
  expect(new Set(leaving)).toEqual(new Set(['https://acme.example/blog/']));
  expect(brokenLinks(site, '/docs/pr/7/')).toEqual([]);
  expect(site['status/changes.md']).toContain('adds');
  expect(site['404.html']).toContain(`href="${home}_astro/`);

  const { url, tab, troubles } = await visit(join(project.root, 'dist'), '/docs/pr/7/');
  await tab.goto(`${url}old/`);
  await tab.waitForURL(`${url}status/`);
  await tab.getByRole('banner').getByLabel('Select language').selectOption({ label: 'Deutsch' });
  await tab.waitForURL(`${url}de/status/`);
  await tab.getByRole('link', { name: 'See what changed' }).click();
  await tab.waitForURL(`${url}de/status/changes/`);
  expect(troubles).toEqual([]);
});
