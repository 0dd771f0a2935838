import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import axe from 'axe-core';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser, openTab } from '../support/browser.js';
import { makeFolder, repository, verdicts } from '../support/cli.js';
import { serveFolder, succeed } from '../support/site.js';

const example = join(repository, 'examples/ecosystem');
let root, report, server, browser;

beforeAll(async () => {
  root = makeFolder();
  const filter = (path) => !['results', 'dist', '.verdicts'].includes(basename(path));
  cpSync(example, root, { recursive: true, filter });
  symlinkSync(join(repository, 'node_modules'), join(root, 'node_modules'), 'junction');
  for (const folder of [join(root, 'micromark'), root]) {
    await succeed(folder, ['run']);
    await succeed(folder, ['build']);
  }
  report = JSON.parse(readFileSync(join(root, 'dist/status.json'), 'utf8'));
  [server, browser] = await Promise.all([serveFolder(join(root, 'dist')), launchBrowser()]);
});

afterAll(async () => {
  await browser?.close();
  server?.close();
});

async function open(path, options) {
  const opened = await openTab(browser, server.url, options);
  await opened.tab.goto(path);
  await opened.tab.locator('.vd-explore').waitFor();
  return opened;
}

const texts = (tab, selector) => tab.locator(selector).allTextContents();
const heads = (tab) => texts(tab, '.vd-matrix thead a:first-child');
const rows = (tab) => texts(tab, '.vd-across');

test('the example has at most 40 lines of YAML', () => {
  const files = globSync('**/*.yaml', { cwd: example, absolute: true, ignore: '**/dist' });
  const lines = files.flatMap((file) => readFileSync(file, 'utf8').trimEnd().split('\n'));
  expect(lines.length).toBeLessThanOrEqual(40);
});

test('each parser is judged by its newest release, on all examples', () => {
  const failures = report.subjects.map(({ id, version, totals }) => [id, version, totals.scenarios.failed]);
  expect(failures).toEqual([
    ['commonmark', '0.31.2', 0],
    ['markdown-it', '15.2.2', 0],
    ['marked', '18.4.5', 3],
    ['showdown', '2.1.0', 300],
    ['micromark', '4.0.3', 0],
  ]);
  expect(report.targets.map(({ counts }) => counts.scenarios.passed + counts.scenarios.failed)).toEqual(
    Array(7).fill(652),
  );
  expect(report.targets.filter(({ selfReported }) => selfReported).map(({ id }) => id)).toEqual([
    'micromark',
  ]);
  expect(report.claims[0].subjects[2]).toEqual({
    ...{ id: 'marked', verdict: 'passed' },
    since: { change: 'passes', release: '18.4.5', previous: '12.0.0' },
  });
});

test('--release picks a release of a list, and marks a target that has none', async () => {
  const command = `node -p "'1..1\\nok 1 - ' + process.env.VERDICTS_RELEASE"`;
  const targets = {
    own: { format: 'tap', command },
    listed: { format: 'tap', command, release: ['1.0', '2.0'] },
  };
  const project = makeFolder({
    'verdicts.yaml': JSON.stringify({ targets }),
    'old.tap': '1..1\nok 1 - old\n',
  });
  await succeed(project, ['run', '--release', 'v2.0']);
  await succeed(project, ['ingest', 'listed', 'old.tap', '--release', '1.0']);
  const status = JSON.parse((await succeed(project, ['status', '--json'])).stdout);
  expect(status.targets.map(({ version, scenarios }) => `${version}: ${scenarios[0].id}`)).toEqual([
    'v2.0: v2.0',
    '1.0: old',
    '2.0: 2.0',
  ]);
  expect((await verdicts(project, ['run', 'listed', '--release', '3.0'])).stderr).toContain(
    'no target here is for release 3.0',
  );
});

test('a reader opens an area, compares two columns, and can share or undo each step', async () => {
  const { tab, troubles } = await open('comparison/');
  expect((await texts(tab, '.vd-area button')).slice(0, 2)).toEqual(['Tabs', 'Backslash escapes']);
  expect(await rows(tab)).toEqual([]);
  await tab.getByRole('button', { name: 'Tabs', exact: true }).press('Enter');
  expect(await rows(tab)).toHaveLength(11);
  expect(await tab.evaluate(() => document.activeElement.ariaExpanded)).toBe('true');

  await tab.getByLabel('Fails in').selectOption('marked@18.4.5');
  await tab.getByLabel('Passes in').selectOption('commonmark');
  await tab.getByLabel('Order of the columns').selectOption('share');
  await tab.getByText('Pick columns').click();
  await tab.getByRole('checkbox', { name: 'Showdown' }).uncheck();
  await tab.reload();
  await tab.getByText('3 of 652 rows').waitFor();
  expect(await rows(tab)).toEqual(['example-32', 'example-33', 'example-503']);
  expect((await heads(tab)).slice(2)).toEqual([
    'micromark 4.0.3',
    'marked 18.4.5',
    'marked 12.0.0',
    'marked 4.0.0',
  ]);
  await tab.goBack();
  await expect.poll(() => heads(tab)).toContain('Showdown 2.1.0');

  await tab.getByRole('link', { name: 'example-33' }).click();
  const dialog = tab.getByRole('dialog', { name: 'example-33' });
  expect(await dialog.getByRole('row').count()).toBe(7);
  expect(await dialog.getByRole('link', { name: 'spec' }).getAttribute('href')).toBe(
    'https://spec.commonmark.org/0.31.2/#example-33',
  );
  await dialog.getByRole('row', { name: 'marked 18.4.5' }).getByRole('link').click();
  await tab.waitForURL('**/evidence/marked@18.4.5/#s-example-33');
  expect(troubles).toEqual([]);
});

test('on a phone, a column’s subject and a row’s name stay in view, and nothing is inaccessible', async () => {
  const { tab } = await open('comparison/?open=Tabs', {
    viewport: { width: 390, height: 800 },
    colorScheme: 'dark',
  });
  const frame = tab.locator('.vd-matrix');
  await frame.evaluate((node) => [node.scrollIntoView(), node.scrollTo(9999, 400)]);
  const [head, name] = [
    tab.getByRole('link', { name: 'micromark 4.0.3' }),
    tab.getByRole('link', { name: 'example-9' }),
  ];
  for (const each of [head, name]) {
    const isOnTop = (node) => {
      const [{ x, y }] = node.getClientRects();
      return node.contains(document.elementFromPoint(x + 4, y + 4));
    };
    await expect.poll(() => each.evaluate(isOnTop)).toBe(true);
  }
  expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await tab.evaluate(axe.source);
  const { violations } = await tab.evaluate(() => globalThis.axe.run('main'));
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
});
