import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser, openTab } from '../support/browser.js';
import { makeProject } from '../support/project.js';
import { buildSite, serveFolder } from '../support/site.js';

const day = 24 * 60 * 60 * 1000;
const entry = { target: 'unit', scenario: 'b', expect: 'failed', class: 'known-bug', reason: 'Why.' };

async function validUntil(settings, expires) {
  const project = makeProject(settings);
  project.baseline([{ ...entry, expires }]);
  const { run } = await project.record({ a: 'pass', b: 'fail' });
  return { project, time: (await project.report()).validUntil, start: Date.parse(run.startedAt) };
}

test('a Report is valid until the first age limit or the end of the first entry’s last day', async () => {
  expect((await validUntil({})).time).toBeUndefined();
  expect((await validUntil({}, '2999-03-01')).time).toBe('2999-03-02T00:00:00.000Z');
  const { time, start } = await validUntil({ maxAge: '7d' }, '2999-03-01');
  expect(Date.parse(time)).toBe(start + 7 * day);
  // What has lapsed already is shown as such, and needs no warning.
  expect((await validUntil({ maxAge: '1s' }, '2001-03-01')).time).toBeUndefined();
});

test('a published page says when its verdicts have lapsed, and not before', async () => {
  const { project, time } = await validUntil({ maxAge: '7d' });
  const files = await buildSite(project.root);
  expect(JSON.parse(files['status.json']).validUntil).toBe(time);
  expect(files['llms.txt']).toContain(`lapse at ${time.slice(0, 10)}`);

  const [site, browser] = [await serveFolder(join(project.root, 'dist')), await launchBrowser()];
  onTestFinished(() => Promise.all([site.close(), browser.close()]));
  const { tab, troubles } = await openTab(browser, site.url);
  async function warningsAt(now, path) {
    await tab.clock.setFixedTime(now);
    await tab.goto(path);
    return tab.getByRole('alert').allInnerTexts();
  }
  expect(await warningsAt(Date.parse(time) - 1, '/')).toEqual([]);
  for (const path of ['/evidence/unit/', '/'])
    expect(await warningsAt(Date.parse(time), path)).toEqual([
      expect.stringContaining(`lapsed on ${time.slice(0, 10)}`),
    ]);
  expect(troubles).toEqual([]);
});
