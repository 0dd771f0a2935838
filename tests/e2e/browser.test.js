import { join, posix } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { anchor } from '../../src/site/links.ts';
import { launchBrowser, openTab } from '../support/browser.js';
import { brokenLinks, buildSite, page, serveFolder } from '../support/site.js';
import { nodesOf, parseMarkdown, scenario, showcase, store } from '../support/views.js';

const base = '/status/';
const epoch = { SOURCE_DATE_EPOCH: '1780000000' };
const written = {
  'content/guide.md': page(
    'Guide',
    'It is :verdict[files].\n\n## Results\n\n::matrix{target=api}\n\n::requires{id=ready}\n\n:::claim{id=files}\nHidden.\n:::',
  ),
  'content/tabs.mdx': page(
    'More',
    "import { Aside } from '@astrojs/starlight/components';\n\n<Aside>See :count{target=api}.</Aside>\n\n::overview",
  ),
};

function makeSite(settings) {
  const project = showcase({ site: `https://acme.example${base}`, ...settings }, written);
  const cases = Array.from({ length: 1200 }, (_, index) =>
    scenario(`Bulk > case ${index}`, 'success', { group: 'Bulk' }),
  );
  store(project, 'old', [scenario('login', 'failure'), ...cases], { startedAt: '2026-03-05T00:00:00.000Z' });
  return project;
}

let project, files, server, browser;
beforeAll(async () => {
  files = await buildSite((project = makeSite()).root, [], epoch);
  [server, browser] = await Promise.all([serveFolder(join(project.root, 'dist'), base), launchBrowser()]);
});
afterAll(() => Promise.all([browser?.close(), server?.close()]));

/** Each test also fails on a request to another host, a failed request, a script error or a dialog. */
async function open(path, options, url = server.url) {
  const { tab, troubles } = await openTab(browser, url, options);
  onTestFinished(async () => {
    await tab.close();
    expect(troubles).toEqual([]);
  });
  await tab.goto(path);
  return tab;
}

const visibleRows = (tab) => tab.locator('tr[data-v]:visible > th').allTextContents();
const pagePaths = () =>
  Object.keys(files)
    .filter((path) => path.endsWith('index.html'))
    .map((path) => path.replace('index.html', ''));

/** The links of the mirrors and of llms.txt that lead nowhere. */
function brokenInMirrors(site) {
  const links = Object.entries(site)
    .filter(([path]) => /\.md$|^llms/.test(path))
    .flatMap(([, text]) =>
      nodesOf(parseMarkdown(text)).flatMap(({ url }) => url?.replace('https://acme.example', '') ?? []),
    );
  expect(links.length).toBeGreaterThan(100);
  return brokenLinks(
    { ...site, 'links.html': [...new Set(links)].map((url) => `<a href="${url}">`).join('') },
    base,
  );
}

test('every page has a mirror, and no link or anchor is broken', () => {
  expect(brokenInMirrors(files)).toEqual([]);
  for (const path of pagePaths()) {
    const href = `${base}${path.slice(0, -1) || 'index'}.md`;
    expect(files[`${path}index.html`]).toMatch(new RegExp(`<link [^>]*type="text/markdown" href="${href}"`));
    expect(files[`${path}index.html`]).toContain(`<a href="${href}"`);
    expect(files['llms.txt']).toContain(`(https://acme.example${href})`);
    expect(Buffer.byteLength(files[`${path}index.html`])).toBeLessThan(300_000);
  }
  const [, script] = Object.entries(files).find(
    ([path, text]) => path.endsWith('.js') && text.includes('vd-filter'),
  );
  expect(script.length).toBeLessThan(15_000);
});

test('two builds of one input give the same site', async () => {
  const again = await buildSite(project.root, ['--out', 'again'], epoch);
  const paths = Object.keys({ ...files, ...again }).filter((path) => !path.startsWith('pagefind/'));
  expect(paths.filter((path) => files[path] !== again[path])).toEqual([]);
});

test('with no trailing slash, no link is broken and a long list can still be searched', async () => {
  const other = makeSite({ trailingSlash: 'never' });
  const site = await buildSite(other.root);
  expect(brokenInMirrors(site)).toEqual([]);
  expect(site['index.html']).toContain(`href="${base}evidence/rival"`);
  const { url, close } = await serveFolder(join(other.root, 'dist'), base);
  onTestFinished(close);
  const tab = await open('evidence/old/2?verdict=failed', {}, url);
  await tab.getByRole('button', { name: 'Search the other pages' }).click();
  await tab.getByRole('link', { name: '1 on page 1' }).click();
  await tab.locator('#s-login').waitFor();
});

describe('the filter', () => {
  test('narrows by text, verdict and difference, and keeps each in the address', async () => {
    const tab = await open('compatibility/');
    await tab.getByLabel('Filter by text').fill('LOG out');
    expect(await visibleRows(tab)).toEqual(['logout', 'logout']);
    expect(await tab.locator('.vd-area:visible > th').allTextContents()).toEqual(['Accounts', 'Accounts']);
    await tab.getByLabel('Filter by text').fill('');
    await tab.getByLabel('Filter by verdict').selectOption('failed');
    expect(await visibleRows(tab)).toHaveLength(2);
    await tab.getByLabel('Only differences').check();
    expect(await visibleRows(tab)).toEqual(['upload']);
    expect(new URL(tab.url()).search).toBe('?verdict=failed&differences=1');

    await tab.reload();
    expect(await visibleRows(tab)).toEqual(['upload']);
    expect(await tab.getByLabel('Only differences').isChecked()).toBe(true);
    expect(await tab.locator('main h2:visible').allTextContents()).toEqual(['Acme API']);
    expect(await tab.locator('.vd-filter output').textContent()).toMatch(/^1 of \d+ rows$/);
  });

  test('finds a case on another page of a long list', async () => {
    const tab = await open('evidence/old/');
    await tab.getByLabel('Filter by text').fill('bulk 1199');
    await tab.keyboard.press('Enter');
    await tab.getByRole('link', { name: /^1 on page/ }).click();
    await tab.getByText('1 of').and(tab.locator('output')).waitFor();
    expect(await tab.locator('.vd-rows li:visible').allInnerTexts()).toEqual(['case 1199']);
  });
});

test('a cell leads to its evidence, and that to the stored file', async () => {
  const tab = await open('compatibility/');
  await tab
    .getByRole('row', { name: /^upload/ })
    .getByRole('link', { name: 'passed' })
    .first()
    .click();
  await tab.waitForURL('**/evidence/api@linux/#s-upload');
  const details = tab.locator('details:has(#s-upload)[open]');
  expect(await details.innerText()).toContain('Suite’s status: SUCCESS');
  expect(await details.getByRole('link', { name: 'Spec' }).getAttribute('href')).toBe(
    'https://spec.example/upload',
  );
  const href = await details.getByRole('link', { name: 'upload/checks.json' }).getAttribute('href');
  expect(files[posix.relative(base, href)]).toBe('[]\n');
});

test('a link to a scenario still works after it has moved to another page', async () => {
  const id = anchor('s', 'Bulk > case 1199');
  const tab = await open(`evidence/old/#${id}`);
  await tab.waitForURL(new RegExp(`/evidence/old/\\d+/#${id}$`));
  expect(await tab.locator(':target').innerText()).toBe('case 1199');
});

test('the keyboard alone filters, follows a cell and closes a scenario', async () => {
  const tab = await open('compatibility/');
  async function tabTo(selector) {
    const isThere = () => tab.evaluate((wanted) => document.activeElement.matches(wanted), selector);
    for (let presses = 0; presses < 80 && !(await isThere()); presses++) await tab.keyboard.press('Tab');
    expect(await isThere()).toBe(true);
  }
  await tabTo('[name=q]');
  await tab.keyboard.type('upload');
  await tabTo('[name=differences]');
  await tab.keyboard.press('Space');
  expect(await visibleRows(tab)).toEqual(['upload']);
  await tabTo('a.vd-failed');
  await tab.keyboard.press('Enter');
  await tab.waitForURL('**/evidence/api@windows/#s-upload');
  expect(await tab.getByText('Got 500.').isVisible()).toBe(true);
  await tabTo('summary:has(#s-upload)');
  await tab.keyboard.press('Enter');
  expect(await tab.getByText('Got 500.').isVisible()).toBe(false);
});

test('the site’s search leads to a scenario', async () => {
  const tab = await open('');
  await tab.locator('site-search > button').click();
  await tab.locator('.pagefind-ui__search-input').fill('dns-rebinding-protection');
  await tab.locator('.pagefind-ui__result-link[href$="#s-dns-rebinding-protection"]').first().click();
  await tab.locator('details[open] #s-dns-rebinding-protection').waitFor();
});

test('with JavaScript off, every row and reason shows, and no dead control does', async () => {
  const tab = await open('compatibility/?verdict=failed', { javaScriptEnabled: false });
  expect(await tab.locator('tr[data-v]:visible').count()).toBe(await tab.locator('tr[data-v]').count());
  expect(await tab.getByText('Needs a proxy.').first().isVisible()).toBe(true);
  expect(await tab.locator('.vd-filter').count()).toBe(0);
});

test('a matrix keeps its header and first column in view', async () => {
  const wide = await open('compatibility/');
  await wide.getByRole('rowheader', { name: 'prompts-list' }).scrollIntoViewIfNeeded();
  const header = await wide
    .getByRole('columnheader', { name: /^2025-11-25/ })
    .first()
    .boundingBox();
  expect(Math.round(header.y)).toBe(64);

  const narrow = await open('comparison/', { viewport: { width: 390, height: 800 } });
  const first = narrow.getByRole('rowheader', { name: 'upload' });
  const before = await first.boundingBox();
  const frame = narrow.locator('.vd-matrix');
  await frame.evaluate((element) => element.scrollTo(100, 0));
  expect(await frame.evaluate((element) => element.scrollLeft)).toBe(100);
  expect((await first.boundingBox()).x).toBe(before.x);
});

test.each([
  ['light', 1440],
  ['dark', 1440],
  ['light', 390],
  ['dark', 390],
])('axe finds no violation, and nothing overflows, in the %s theme at %i px', async (colorScheme, width) => {
  const tab = await open('', { colorScheme, viewport: { width, height: 900 } });
  const found = [];
  // The other evidence pages repeat what these have.
  const isChecked = (path) => !path.startsWith('evidence/') || /windows|rival/.test(path);
  for (const path of pagePaths().filter(isChecked)) {
    await tab.goto(`./${path}`);
    await tab.evaluate(axe.source);
    const faults = await tab.evaluate(async () => {
      for (const details of document.querySelectorAll('.vd details')) details.open = true;
      const { violations } = await window.axe.run({ resultTypes: ['violations'] });
      const clipped = [document.documentElement, ...document.querySelectorAll('.vd-table')].filter(
        (frame) => frame.scrollWidth > frame.clientWidth && getComputedStyle(frame).overflowX !== 'auto',
      );
      return [
        ...violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html }) => `${id}: ${html}`)),
        ...clipped.map(({ className }) => `overflows: ${className}`),
      ];
    });
    expect(await tab.locator('html').getAttribute('data-theme')).toBe(colorScheme);
    found.push(...faults.map((fault) => `/${path} ${fault}`));
  }
  expect(found).toEqual([]);
});
