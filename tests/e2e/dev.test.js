import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort } from '../../src/process/subject.ts';
import { launchBrowser, openTab } from '../support/browser.js';
import { spawnVerdicts } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { page, textOf } from '../support/site.js';

const settings = { site: 'https://acme.example/status/', sources: ['src/**'] };
const sums = { id: 'sums', title: 'Sums', evidence: { target: 'unit' } };
let project, server, address, browser, settingsFile;
let log = '';

const get = async (path) => (await fetch(address + path)).text();
const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 200 });
const shown = (path) => eventually(async () => textOf(await get(path)));

beforeAll(async () => {
  project = makeProject(settings, {
    'content/plain.md': page('Plain', 'Sums are :verdict[sums].\n\n![Dot](./dot.svg)'),
    'content/dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>',
    'src/sums.c': 'first',
    'content/rich.mdx': page('Rich', 'Sums are :verdict[sums].'),
  });
  settingsFile = join(project.root, 'verdicts.yml');
  renameSync(join(project.root, 'verdicts.yaml'), settingsFile);
  project.claims([sums]);
  await project.record({ adds: 'pass' });
  browser = await launchBrowser();
  const port = await freePort();
  address = `http://127.0.0.1:${port}/status/`;
  const env = { VITEST: undefined };
  server = spawnVerdicts(project.root, ['dev', '--host', '127.0.0.1', '--port', String(port)], { env });
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (data) => (log += data));
});

afterAll(async () => {
  await browser.close();
  server.kill();
  await server;
  expect(readdirSync(join(project.root, '.verdicts')).filter((name) => name.startsWith('dev-'))).toEqual([]);
});

test('a new run changes generated pages, written pages and files', async () => {
  for (const path of ['plain/', 'rich/']) await shown(path).toMatch(/Sums are\W+passed/i);
  await project.record({ adds: 'fail' });
  for (const path of ['plain/', 'rich/']) await shown(path).toMatch(/Sums are\W+failed/i);
  await shown('evidence/unit/').toContain('1 failed');
  expect(await get('plain.md')).toMatch(/Sums are\W+failed/i);
  expect(JSON.parse(await get('status.json')).claims[0].verdict).toBe('failed');
});

test('the last of several runs in quick succession is the one that is shown', async () => {
  for (let count = 2; count <= 5; count++) {
    await project.record(Object.fromEntries(Array.from({ length: count }, (_, id) => [`t${id}`, 'pass'])));
    await setTimeout(170);
  }
  await shown('evidence/unit/').toContain('5 passed');
  await shown('rich/').toMatch(/Sums are\W+passed/i);
});

test('a browser gets every script, style and image', async () => {
  const { tab, troubles } = await openTab(browser, new URL('/', address).href);
  await tab.goto(`${address}plain/`);
  await tab.waitForFunction(() => customElements.get('starlight-theme-select'));
  expect(
    await tab.getByAltText('Dot').evaluate((image) => image.decode().then(() => image.naturalWidth)),
  ).toBe(8);
  expect(troubles).toEqual([]);
  await tab.close();
});

test('an edit to a source makes passes stale', async () => {
  project.write({ 'src/sums.c': 'second' });
  await shown('plain/').toMatch(/Sums are\W+blocked.*stale/i);
});

test('claims, settings and pages are followed', async () => {
  project.claims([{ ...sums, title: 'Long addition' }]);
  writeFileSync(settingsFile, `title: Renamed\n${readFileSync(settingsFile)}`);
  project.write({ 'content/new.md': page('Brand new', 'First words.') });
  await shown('new/').toContain('First words.');
  await shown('capabilities/').toContain('Long addition');
  await eventually(() => get('')).toContain('| Renamed</title>');
  project.write({ 'content/new.md': page('Brand new', 'Second words.') });
  await shown('new/').toContain('Second words.');
  expect(await get('new.md')).toContain('Second words.');
  expect(await get('')).toContain('Brand new');
});

test('a mistake is shown in place of the site, which goes on once it is mended', async () => {
  const { tab } = await openTab(browser, new URL('/', address).href);
  await tab.goto(`${address}new/`);
  project.write({ 'content/new.md': page('Brand new', '- Supported') });
  await tab.getByText('content/new.md:5: "Supported" is a typed status').waitFor();

  // No page or file goes on showing the old results.
  await project.record({ adds: 'fail' });
  writeFileSync(settingsFile, `titel: Acme\n${readFileSync(settingsFile)}`);
  await eventually(() => log).toContain('unknown key "titel"');
  await tab.getByText('unknown key "titel"').waitFor();
  for (const path of ['', 'plain/', 'status.json']) expect((await fetch(address + path)).status).toBe(500);

  project.write({ 'content/new.md': page('Brand new', 'Sums are :verdict[sums].') });
  project.claims([{ ...sums, title: 'Mended' }]);
  writeFileSync(settingsFile, readFileSync(settingsFile, 'utf8').replace('titel: Acme\n', ''));
  await tab.getByText(/Sums are\W+failed/i).waitFor();
  await shown('capabilities/').toContain('Mended');
});
