import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser, openTab } from '../support/browser.js';
import { commitAll } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { brokenLinks, buildSite, page, serveFolder } from '../support/site.js';

test('one preview build works under any path, search included, and asks no other host', async () => {
  const project = makeProject(
    { site: 'https://acme.example/status/', trailingSlash: 'never' },
    { 'content/a/b.md': page('Deep', 'Abacus, [home](/status/).\n\n```html\n<a href="/status/x">\n```') },
  );
  await project.record({ adds: 'pass' });
  await commitAll(project.root);
  await project.record({ adds: 'fail' });
  const site = await buildSite(project.root, ['--base', 'main']);

  for (const html of Object.keys(site).filter((path) => path.endsWith('.html'))) {
    expect(site[html]).toContain('<meta name="robots" content="noindex"');
    expect(site[html]).toContain('This is a preview');
  }
  expect(brokenLinks(site, '/any/where/')).toEqual([]);
  expect(site['changes.md']).toContain('adds');
  expect(site['llms.txt']).toContain('(./changes.md)');
  expect(site['a/b.md']).toContain('<a href="/status/x">');

  const server = await serveFolder(join(project.root, 'dist'), '/any/where/');
  const browser = await launchBrowser();
  onTestFinished(() => Promise.all([browser.close(), server.close()]));
  const { tab, troubles } = await openTab(browser, server.url);
  await tab.goto(`${server.url}evidence/unit/`);
  await tab.getByRole('button', { name: 'Search' }).click();
  await tab.locator('.pagefind-ui__search-input').fill('abacus');
  await tab.locator('.pagefind-ui__result-link').first().click();
  await tab.waitForURL(`${server.url}a/b/`);
  await tab.getByRole('link', { name: 'See what changed' }).click();
  await tab.waitForURL(`${server.url}changes/`);
  expect(troubles).toEqual([]);
});
