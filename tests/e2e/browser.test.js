import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import axe from 'axe-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { anchor } from '../../src/site/links.ts';
import { accentStyles } from '../../src/site/theme.ts';
import { launchBrowser, openTab } from '../support/browser.js';
import { spawnVerdicts } from '../support/cli.js';
import { brokenLinks, buildSite, filesUnder, page, serveFolder } from '../support/site.js';
import { nodesOf, parseMarkdown, scenario, showcase, store } from '../support/views.js';

const base = '/status/';
const epoch = { SOURCE_DATE_EPOCH: '1780000000' };
const guide = page(
  'Guide',
  'It is :verdict[files].\n\n## Results\n\n::matrix{target=api}\n\n::requires{id=ready}\n\n:::claim{id=files}\nHidden.\n:::',
);
const tabs = page(
  'More',
  "import { Aside } from '@astrojs/starlight/components';\n\n<Aside>See :count{target=api}.</Aside>\n\n::overview",
);

/** Three pages of cases. In the second run, 12 of them fail. */
function shopCases(failing) {
  const outcome = (index) =>
    failing && index % 100 === 7 ? 'failure' : index % 80 === 3 ? 'untested' : 'success';
  const cases = Array.from({ length: 1200 }, (_, index) =>
    scenario(
      `Bulk > case ${index}`,
      outcome(index),
      { group: 'Bulk' },
      index % 80 === 3 ? { code: 'missing-fixture' } : {},
    ),
  );
  const checks = ['rounds-half-up', 'keeps-currency'].map((id) => ({ id, outcome: 'success', raw: 'ok' }));
  return [...cases, scenario('cart > taxes', 'success', { group: 'cart' }), { id: 'prices', checks }];
}

function makeSite(settings, pages) {
  const project = showcase({}, { 'content/guide.md': guide, ...pages });
  const read = (file) => parse(readFileSync(join(project.root, file), 'utf8'));
  const config = read('verdicts.yaml');
  project.configure({
    ...{ ...config, site: `https://acme.example${base}`, subjects: { store: { title: 'Webstore' } } },
    ...{
      targets: { ...config.targets, shop: { format: 'junit', title: 'Shop', subject: 'store' } },
      ...settings,
    },
  });
  const bulk = { id: 'bulk', title: 'Bulk orders', evidence: { target: 'shop', scenarios: 'Bulk*99' } };
  project.claims([...read('content/claims.yaml'), bulk]);
  store(project, 'shop', shopCases(false));
  store(project, 'shop', shopCases(true), { startedAt: '2026-03-05T00:00:00.000Z' });
  return project;
}

// `other` has MDX, and so takes Astro's full build. It has no trailing slashes.
let project, files, server, other, browser, shared;
beforeAll(async () => {
  project = makeSite({ colors: { accent: '#ffd400', accentDark: '#0000aa' } });
  const { root } = makeSite({ trailingSlash: 'never' }, { 'content/tabs.mdx': tabs });
  const serve = (folder) => serveFolder(join(folder, 'dist'), base);
  let otherFiles;
  [files, otherFiles, server, other, browser] = await Promise.all([
    ...[buildSite(project.root, [], epoch), buildSite(root)],
    ...[serve(project.root), serve(root), launchBrowser()],
  ]);
  other.files = otherFiles;
  shared = await openTab(browser, [server.url, other.url]);
});
afterAll(() => Promise.all([browser?.close(), server?.close(), other?.close()]));

/** Each test also fails on a request to another host, a failed request, a script error or a dialog. */
async function open(path, { url = server.url, missing, width = 1440, javaScriptEnabled = true } = {}) {
  // Tests share one tab, since a new one costs more than most of them do.
  const { tab, troubles } = javaScriptEnabled ? shared : await openTab(browser, url, { javaScriptEnabled });
  onTestFinished(() => expect(troubles.splice(0).filter((trouble) => !missing?.test(trouble))).toEqual([]));
  await tab.setViewportSize({ width, height: 900 });
  await tab.goto('about:blank');
  await tab.goto(url + path, { waitUntil: missing ? 'commit' : 'load' });
  if (javaScriptEnabled) await matricesDrawn(tab, path);
  return tab;
}

const matricesDrawn = (tab, path) => /^compa|^guide/.test(path) && tab.locator('.vd-explore').waitFor();

/** What the filter says once it has read all that it will. */
const filterResult = (tab) => tab.locator('.vd-filter output', { hasText: /rows?$/ }).textContent();

const eventually = (read, message) => expect.poll(read, { message, timeout: 20_000 });
const trimmedTexts = (cells) => cells.map(({ textContent }) => textContent.trim());
const scenarioRows = ':is(tr[data-v], .vd-matrix tbody tr:not(.vd-area, .vd-total))';
const visibleRows = (tab) => tab.locator(`${scenarioRows}:visible > th`).evaluateAll(trimmedTexts);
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
    expect(files[posix.relative(base, href)]).toContain(`[llms.txt](https://acme.example${base}llms.txt)`);
    expect(files['llms.txt']).toContain(`(https://acme.example${href})`);
    expect(Buffer.byteLength(files[`${path}index.html`])).toBeLessThan(300_000);
  }
  const [, script] = Object.entries(files).find(
    ([path, text]) => path.endsWith('.js') && text.includes('vd-filter'),
  );
  expect(script.length).toBeLessThan(25_000);
});

test('two builds of one input give the same site', async () => {
  // In a new process, since the first build's may have kept something.
  await spawnVerdicts(project.root, ['build', '--out', 'again'], { env: epoch, reject: true });
  const again = filesUnder(join(project.root, 'again'));
  const paths = Object.keys({ ...files, ...again }).filter((path) => !path.startsWith('pagefind/'));
  expect(paths.filter((path) => files[path] !== again[path])).toEqual([]);
});

test('with no trailing slash, no link is broken, and the filter and the search reach every page', async () => {
  expect(brokenInMirrors(other.files)).toEqual([]);
  expect(other.files['index.html']).toContain(`href="${base}evidence/rival"`);
  const tab = await open('evidence/shop/2?verdict=failed', { url: other.url });
  expect(await filterResult(tab)).toBe('12 of 1,202 rows');
  await tab.goto(`${other.url}tabs?ask=case 1199`);
  await tab.locator('.vd-hits a[href*="/evidence/shop/3#"]').click();
  expect(await tab.locator('li:target').innerText()).toBe('case 1199');
});

describe('the filter', () => {
  test('narrows by text, verdict and difference, and keeps each in the address', async () => {
    const tab = await open('compatibility/');
    await tab.getByLabel('Filter by text').fill('LOG out');
    expect(await visibleRows(tab)).toEqual(['logout', 'logout']);
    expect(await tab.locator('.vd-area:visible > th').evaluateAll(trimmedTexts)).toEqual([
      'Accounts 1 of 2 shown',
      'Accounts 1 of 2 shown',
    ]);
    await tab.getByLabel('Filter by text').fill('');
    await tab.getByLabel('Filter by verdict').selectOption('failed');
    expect(await visibleRows(tab)).toEqual(expect.arrayContaining(['upload', 'Bulk > case 7']));
    expect(await visibleRows(tab)).toHaveLength(14);
    await tab.getByLabel('Only differences').check();
    expect(await visibleRows(tab)).toEqual(['upload']);
    expect(new URL(tab.url()).search).toBe('?verdict=failed&differences=1');

    await tab.reload();
    await matricesDrawn(tab, 'compatibility');
    expect(await visibleRows(tab)).toEqual(['upload']);
    expect(await tab.getByLabel('Only differences').isChecked()).toBe(true);
    expect(await tab.locator('main h2:visible').allTextContents()).toEqual(['Acme API']);
    expect(await tab.locator('.vd-filter output').textContent()).toMatch(/^1 of [\d,]+ rows$/);
  });

  test('finds a case on any page of a long list, by its id as the site prints it', async () => {
    const tab = await open('evidence/shop/');
    for (const [query, name] of [
      ['bulk 1199', 'case 1199'],
      ['cart > taxes', 'taxes'],
    ]) {
      await tab.getByLabel('Filter by text').fill(query);
      expect(await filterResult(tab)).toBe('1 of 1,202 rows');
      expect(await tab.locator('.vd-rows li:visible').allInnerTexts()).toEqual([name]);
    }
    await tab.getByLabel('Filter by text').fill('bulk');
    await tab.getByRole('button', { name: 'Show more' }).click();
    await tab.getByText('1,200 of 1,202 rows').waitFor();
    expect(await tab.locator('h3:visible', { hasText: 'Passed' }).count()).toBe(1);
    await tab.getByLabel('Filter by text').fill('');
    expect(await tab.locator('.vd-paged:visible').count()).toBe(1);
    expect(await tab.locator('.vd-pager:visible').count()).toBe(2);
  });

  test('knows a row’s reason, subject and area, and offers the search when it finds nothing', async () => {
    const tab = await open('gaps/?q=a');
    for (const query of ['missing fixture', 'missing-fixture', 'webstore', 'case 1123']) {
      await tab.getByLabel('Filter by text').fill(query);
      expect(await visibleRows(tab), query).toContainEqual(expect.stringMatching(/^Bulk > case 3,/));
      expect(await visibleRows(tab), query).not.toContain('resume');
    }
    await tab.getByLabel('Filter by text').fill('files');
    expect(await visibleRows(tab)).toEqual(['resume']);
    await tab.getByLabel('Filter by text').fill('taxes');
    await tab.getByRole('button', { name: 'Search the whole site' }).click();
    await tab.locator('.vd-hits').getByText('cart > taxes').waitFor();
  });

  test('follows the address on Back and Forward, and gives way to a link to a row that it hides', async () => {
    const tab = await open('capabilities/');
    await tab.goto(`${server.url}capabilities/?verdict=failed`);
    await tab.getByRole('link', { name: 'Core', exact: true }).click();
    await tab.getByLabel('Filter by verdict').selectOption('passed');
    const state = async () => [
      new URL(tab.url()).search,
      await tab.locator('tr[data-v]:visible').first().getAttribute('data-v'),
    ];
    await tab.evaluate(() => history.back());
    await eventually(state).toEqual(['?verdict=failed', 'failed']);
    expect(await tab.getByLabel('Filter by verdict').inputValue()).toBe('failed');
    await tab.evaluate(() => history.forward());
    await eventually(state).toEqual(['?verdict=passed', 'passed']);
    await tab.evaluate(() => (location.hash = 'c-files'));
    await tab.locator('#c-files').waitFor();
    expect(new URL(tab.url()).search).toBe('');
  });
});

test('each count opens a list of that many rows', async () => {
  const tab = await open('');
  const counts = new Map();
  for (const path of ['', 'capabilities/', 'evidence/shop/', 'history/']) {
    await tab.goto(server.url + path);
    const links = await tab
      .locator('.vd a[href*="?"]')
      .evaluateAll((all) => all.map((a) => [a.href, a.textContent]));
    for (const [href, words] of links)
      if (/shop|capabilities|claim=accounts/.test(href) && /\d/.test(words)) counts.set(href, words);
  }
  expect([...counts.values()]).toEqual(expect.arrayContaining(['12 scenarios', '12 failed', 'and 2 more']));
  for (const [href, words] of [...counts].sort()) {
    // Checks are listed with their scenarios, and one scenario has two.
    const named = (words.startsWith('and') ? 10 : 0) - Number(href.includes('check=passed'));
    const size = Number(/[\d,]+/.exec(words)[0].replace(',', '')) + named;
    // Within one list only the address changes, as on Back, which spares loading its pages again.
    if (new URL(tab.url()).pathname !== new URL(href).pathname) await tab.goto(href);
    else
      await tab.evaluate(
        (url) => (history.replaceState(null, '', url), dispatchEvent(new Event('popstate'))),
        href,
      );
    if (size > 1000) await tab.locator('.vd-paged ~ p > button').dispatchEvent('click');
    await eventually(() => filterResult(tab), href).toMatch(new RegExp(`^${size.toLocaleString('en')} of`));
  }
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

describe('a permalink', () => {
  const id = anchor('s', 'Bulk > case 1199');
  const permalink = () => `${server.url}evidence/shop/#${id}`;

  test.each([
    ['names no page', 'evidence/shop/'],
    ['names a page that the scenario has left', 'evidence/shop/2/'],
    ['names a page that is gone', 'evidence/shop/15/'],
  ])('that %s leads to the scenario, and leaves a lasting address', async (_, path) => {
    const tab = await open(`${path}#${id}`, { missing: /\/15\// });
    await tab.getByText('Page 3 of 3').first().waitFor();
    expect(await tab.locator(':target').innerText()).toBe('case 1199');
    await eventually(() => tab.evaluate(() => location.href)).toBe(permalink());
  });

  test('to a scenario that is gone says so', async () => {
    const tab = await open('evidence/shop/#s-renamed');
    await tab.getByText('not in the current run').waitFor();
  });

  test('can be copied, as can a page’s Markdown and a badge’s', async () => {
    const tab = await open('evidence/shop/3/');
    /** Pastes as a user does, which needs no permission. */
    async function copied(control) {
      await control.click();
      await tab.locator('.vd-toast', { hasText: /^(Link|Markdown) copied/ }).waitFor();
      await tab.evaluate(() =>
        document.body.appendChild(Object.assign(document.createElement('textarea'), { id: 'paste' })).focus(),
      );
      await tab.keyboard.press('Control+V');
      return tab.locator('#paste').inputValue();
    }
    expect(await copied(tab.locator(`[id="${id}"] .vd-permalink`))).toBe(permalink());
    await tab.goto(`${server.url}data/`);
    expect(await copied(tab.getByRole('button', { name: 'Copy page as Markdown' }))).toBe(files['data.md']);
    await tab.reload();
    expect(await copied(tab.getByRole('row', { name: /^Shop/ }).getByRole('button'))).toBe(
      '[![Shop](https://acme.example/status/badges/targets/shop.svg)](https://acme.example/status/)',
    );
  });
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

test('one search finds any scenario, check or claim by any part of its id, and the prose too', async () => {
  const tab = await open('');
  const field = tab.locator('.pagefind-ui__search-input');
  const first = tab.locator('.vd-hits a').first();
  await tab.locator('site-search > button').click();
  for (const [query, hit] of [
    ['case 110', 'Bulk > case 110passed · Shop'],
    ['ASE 1107', 'Bulk > case 1107failed · Shop'],
    ['cart > taxes', 'cart > taxespassed · Shop'],
    ['nds-half', 'prices:rounds-half-uppassed · Shop'],
    ['bulk orders', 'bulkpassed · Capabilities · Bulk orders'],
    ['windows upload', 'uploadfailed · Acme API (windows)'],
  ]) {
    await field.fill(query);
    await eventually(() => first.textContent()).toBe(hit);
  }
  await field.fill('case');
  await tab.getByRole('button', { name: 'Show more test results' }).click();
  await eventually(() => tab.locator('.vd-hits a:visible').count()).toBe(108);
  await field.fill('certificate');
  await tab.locator('.pagefind-ui__result-link[href*="/conformance/"]').first().waitFor();
  await field.fill('rebinding-prot');
  await tab.locator('.vd-hits a[href$="#s-dns-rebinding-protection"]').first().click();
  await tab.locator('details[open] #s-dns-rebinding-protection').waitFor();
});

test('?ask= opens the search, which answers a question in ordinary words', async () => {
  const tab = await open('gaps/?ask=does the server support images?');
  await tab
    .locator('.vd-hits a', { hasText: /^tools-call-imageblocked \(not run\)/ })
    .first()
    .waitFor();
  expect(await tab.getByText(/^No results/).isVisible()).toBe(false);
});

test('with JavaScript off, every row and reason shows, and no dead control does', async () => {
  const tab = await open('compatibility/?verdict=failed', { javaScriptEnabled: false });
  expect(await visibleRows(tab)).toEqual(await tab.locator(`${scenarioRows} > th`).evaluateAll(trimmedTexts));
  expect(await visibleRows(tab)).toContain('login');
  expect(await tab.getByText('Needs a proxy.').first().isVisible()).toBe(true);
  expect(await tab.locator('.vd-filter').count()).toBe(0);
});

test('a matrix keeps its header and first column in view', async () => {
  const wide = await open('compatibility/');
  await wide.getByRole('rowheader', { name: 'prompts-list' }).scrollIntoViewIfNeeded();
  const header = await wide
    .getByRole('columnheader', { name: /2025-11-25/ })
    .first()
    .boundingBox();
  expect(Math.round(header.y)).toBe(64);

  const narrow = await open('comparison/', { width: 390 });
  const first = narrow.getByRole('rowheader', { name: 'upload' });
  const before = await first.boundingBox();
  const frame = narrow.locator('.vd-matrix');
  await frame.evaluate((element) => element.scrollTo(40, 0));
  expect(await frame.evaluate((element) => element.scrollLeft)).toBe(40);
  expect((await first.boundingBox()).x).toBe(before.x);
});

test.each([
  ['compatibility/', /2025-11-25/, 'header.header'],
  ['capabilities/', /linux/, 'header.header'],
  ['conformance/', /Scored scenarios/, 'mobile-starlight-toc summary'],
])('on a phone, the column heads of %s stay just below the site’s bar', async (path, name, bar) => {
  const tab = await open(path, { width: 390 });
  const head = tab.getByRole('columnheader', { name }).first();
  await head.evaluate((cell) => scrollBy(0, cell.getBoundingClientRect().top));
  const { y, height } = await tab.locator(bar).boundingBox();
  await eventually(async () => Math.abs((await head.boundingBox()).y - y - height)).toBeLessThan(2);
});

test('links are readable whatever the accent', async () => {
  const tab = await open('data/');
  const styles = ['#ffffff', '#000000', '#00ff00', '#00ffff', '#ff0000', '#0000ff'].map((accent) =>
    accentStyles({ accent, accentDark: accent }),
  );
  const contrasts = await tab.evaluate((sheets) => {
    const canvas = document.createElement('canvas').getContext('2d');
    /** As WCAG defines it, of the colour that is really drawn. */
    function luminance(colour) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
      const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) =>
        value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    }
    const style = (selector) => getComputedStyle(document.querySelector(selector));
    return sheets.flatMap((textContent) => {
      document.head.append(Object.assign(document.createElement('style'), { textContent }));
      return ['light', 'dark'].map((theme) => {
        document.documentElement.dataset.theme = theme;
        const [link, panel] = [style('.vd li > a').color, style('.vd thead th').backgroundColor].map(
          luminance,
        );
        return Math.max(link / panel, panel / link);
      });
    });
  }, styles);
  expect(new Set(contrasts).size).toBeGreaterThan(8);
  expect(Math.min(...contrasts)).toBeGreaterThan(4.5);
});

/** Runs in the page. `rules` are those of axe to run, or else all. */
async function faultsOfPage({ theme, rules }) {
  document.documentElement.dataset.theme = theme;
  for (const details of document.querySelectorAll('.vd details')) details.open = true;
  const ownParts = { exclude: ['.pagefind-ui__search-input', '.pagefind-ui__drawer'] };
  const { violations } = await window.axe.run(ownParts, { resultTypes: ['violations'], runOnly: rules });
  const clipped = [document.documentElement, ...document.querySelectorAll('.vd-table')].filter(
    (frame) => frame.scrollWidth > frame.clientWidth && getComputedStyle(frame).overflowX !== 'auto',
  );
  const broken = [];
  for (const cell of document.querySelectorAll('.vd-table, .site-title')) {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const { 0: word, index } of texts.currentNode.data.matchAll(/(?<!\S)[a-z]{2,14}\b(?!\w)/gi)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + word.length);
        if (range.getClientRects().length > 1) broken.push(`breaks the word: ${word}`);
      }
    }
  }
  return [
    ...violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html }) => `${id}: ${html}`)),
    ...clipped.map(({ className }) => `overflows: ${className}`),
    ...broken,
  ];
}

test('axe finds no violation, nothing overflows and no table breaks a word, in either theme and at 390 px', async () => {
  // A theme changes only colours, and a width only the layout, so each page gets the other rules once.
  const views = [
    { width: 1440, theme: 'light' },
    {
      width: 390,
      theme: 'dark',
      rules: [
        'color-contrast',
        'link-in-text-block',
        'scrollable-region-focusable',
        'button-name',
        'link-name',
      ],
    },
  ];
  // The other evidence pages, and later pages of lists, repeat what these have.
  const isChecked = (path) => !/^evidence\/|\/\d+\/$/.test(path) || /windows|rival/.test(path);
  const found = [];
  async function check(tab, paths, url) {
    for (const path of paths) {
      await tab.goto(url + path);
      await matricesDrawn(tab, path);
      if (path.includes('ask')) await tab.locator('.vd-hits a').first().waitFor();
      await tab.evaluate(axe.source);
      for (const view of views) {
        await tab.setViewportSize({ width: view.width, height: 900 });
        found.push(
          ...(await tab.evaluate(faultsOfPage, view)).map((fault) => `/${path} ${view.theme} ${fault}`),
        );
      }
    }
  }
  await check(
    await open('data/'),
    [...pagePaths().filter(isChecked), 'data/?ask=upload', 'history/?run=none'],
    server.url,
  );
  await check(await open('data', { url: other.url }), ['tabs'], other.url);
  expect(found).toEqual([]);
});
