import { beforeAll, expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { render } from '../../support/views.js';

let site;
beforeAll(async () => {
  const project = makeProject();
  project.claims([{ id: 'all', title: 'All', evidence: { target: 'unit' } }]);
  await project.record({ a: 'pass', b: 'pass' });
  await project.record({}, { blocked: { code: 'no-result', detail: 'It crashed.' } });
  await project.record({ a: 'pass', b: 'fail' }, { settings: 'other', commit: 'abcdef0123456789' });
  site = await render(project);
});

test('the badges of a stale run say so, although something failed', () => {
  const message = (path) => JSON.parse(site.file(`badges/${path}.json`)).message;
  expect([message('targets/unit'), message('claims/all')]).toEqual([
    expect.stringMatching(/^stale: .*1 failed/),
    'failed, stale',
  ]);
});

test('the history marks the current run as stale, and names the crash', () => {
  expect(site.text('history')).toMatch(/stale[^]*1 regressed[^]*The run is incomplete/);
});

test('the feed names the commit, and calls a failure after a crash a regression', () => {
  expect(site.file('feed.xml')).toMatch(
    /<title>unit at abcdef0\. Scenarios: 1 regressed<[^]*at abcdef0123456789[^]*It crashed\./,
  );
});
