import { beforeAll, describe, expect, test } from 'vitest';
import { diffReports } from '../../../src/judge/diff.ts';
import { makeProject } from '../../support/project.js';
import { render, scenario, showcase, store } from '../../support/views.js';

const names = ({ pages }) => pages.map(({ name }) => name);

describe('a project with something for every page', () => {
  let site;
  beforeAll(async () => void (site = await render(showcase())));

  test('has them all', () => {
    expect(names(site).filter((name) => !name.startsWith('evidence/'))).toEqual([
      ...['index', 'capabilities', 'compatibility', 'comparison', 'interoperability', 'gaps', 'conformance'],
      ...['baseline', 'history', 'data'],
    ]);
  });

  test.each([
    [
      'index',
      'Acme API | Acme API (linux): 60%: 3 passed, 1 failed, 1 blocked of 5 scenarios — 4 tested, 3 passed; 1 skipped · freshness unknown;',
    ],
    ['index', '2026-03-04 (when recorded; time of the run unknown), commit unknown'],
    ['index', 'freshness unknown · not witnessed · report-only'],
    ['index', 'The gate is red — Targets with no run: 2.'],
    ['index', 'Acme API (linux). Scenarios: 1 fixed — upload: failed → passed'],
    ['capabilities', 'passed — except logout'],
    ['capabilities', 'blocked — not built: Nobody has asked. · declared, not measured'],
    [
      'capabilities',
      'Production ready failed — except logout — This label is not earned.\nIt would require these to pass:\nUploads: failed\nAlready met:\nAccounts: passed',
    ],
    ['compatibility', 'upload | passed · flaky | failed · in the baseline'],
    ['compatibility', 'logout | passed on retry · flaky | passed on retry · flaky'],
    ['compatibility', 'resume | blocked — skipped: Needs a proxy. — Note: Shipped since.'],
    ['compatibility', 'Accounts | 100%: 2 passed | 100%: 2 passed'],
    [
      'compatibility',
      'ping | blocked — not run: No run of server@2025-11-25 is recorded. | not in this version',
    ],
    ['comparison', 'upload | passed · flaky | failed · in the baseline | passed'],
    ['interoperability', 'curl — version 8.1 | A handshake — tls | linux | peers, version unknown | passed'],
    [
      'gaps',
      'Skipped\nThe runner skipped it. Remedy: Remove the cause of the skip, or explain it in the baseline.',
    ],
    ['gaps', 'resume | Acme API (linux), Acme API (windows), Rival API | Needs a proxy.'],
    [
      'conformance',
      'This suite can fail: 1 passed, 1 failed, 0 blocked of 2 scenarios on old, as of 2026-03-04',
    ],
    ['conformance', 'Rival API — It is report-only'],
    ['conformance', 'Accounts covers its evidence except logout.'],
    ['conformance', 'verdicts ingest api@linux RESULTS'],
    ['baseline', 'upload | Expected to fail | failed · as expected | Known bug: Paths are too long.'],
    ['baseline', 'login | Expected to fail | passed · does not hold: it passed in the last run'],
    [
      'history',
      'Flaky. These passed only on a retry, or changed verdict between runs of the same sources, settings and suite: logout, upload.',
    ],
    [
      'evidence/api@windows',
      'Subject version | unknown\nCommit | unknown\nSuite | unknown\nPlatform | unknown',
    ],
    ['evidence/api@windows', 'Expected by the baseline: Paths are too long.'],
    ['evidence/api@windows', 'This is the last of 2 attempts. Before it, these failed:\ntest: Too slow.'],
    [
      'evidence/api@windows',
      'Scenarios | 3 with no failure, 2 with a failure | 2 passed, 2 failed, 1 blocked',
    ],
    [
      'evidence/api@windows',
      'The suite reported no failure | blocked (skipped) — The runner skipped it. | 1 scenario: resume',
    ],
    ['evidence/rival', 'This run was not witnessed.'],
    ['evidence/old', 'This is a control. It runs the suite of api@linux, api@windows'],
    ['evidence/server@2025-11-25', 'No run is recorded.'],
  ])('%s says: %s', (name, words) => expect(site.text(name)).toContain(words));

  test('puts failures first, and scored scenarios before unscored ones', () => {
    const sections = (name) => site.file(`${name}.md`).match(/^### .*?(?= ·)/gm);
    expect(sections('evidence/api@windows')).toEqual(['### Failed', '### Blocked, skipped', '### Passed']);
    expect(sections('evidence/server@2025-11-25')).toEqual([
      '### Blocked, not run',
      '### Not scored: blocked, not run',
    ]);
  });

  test('keeps the control out of the overview, the matrices and the badges', () => {
    for (const name of ['index', 'compatibility', 'comparison', 'data'])
      expect(site.html(name)).not.toMatch(/\/old[/.]/);
  });

  test('offers a stored file with its digest', () => {
    const { sha256 } = site.report.targets[0].run.evidence.find(({ path }) => path === 'upload/checks.json');
    expect(site.file('evidence/api@linux.md')).toContain(
      `(/status/runs/api@linux/upload/checks.json), SHA-256 \`${sha256}\``,
    );
    expect(site.files.get('runs/api@linux/upload/checks.json').copyOf).toContain(
      site.report.targets[0].run.id,
    );
  });
});

test('a page with nothing to show is absent, and so is such a section', async () => {
  const project = makeProject();
  await project.record({ a: 'pass' });
  const site = await render(project);
  expect(names(site)).toEqual(['index', 'compatibility', 'conformance', 'data', 'evidence/unit']);
  expect(site.file('index.md').match(/^## .*/gm)).toEqual(['## What was tested', '## For maintainers']);
  expect(site.text('index')).toContain('The gate is green — No result is unexpected.');
  expect(site.text('evidence/unit')).toContain('The two agree on every scenario.');
});

test('a server that lacks fixtures does not read as broken, and its green gate does not read as all passed', async () => {
  const project = makeProject({
    targets: { unit: { format: 'junit', allowBlocked: ['missing-fixture', 'capability-not-declared'] } },
  });
  const lacks = (code) => ({ test: { outcome: 'untested', code } });
  await project.record({ a: 'pass', b: lacks('missing-fixture'), c: lacks('capability-not-declared') });
  const site = await render(project);
  expect(site.text('index')).toContain(
    '1 tested, 1 passed; 2 need fixtures or features that it doesn’t offer',
  );
  expect(site.text('index')).toContain('The gate is green — Not everything passed');
  expect(site.text('evidence/unit')).toContain(
    'The gate allows results that are blocked as “missing fixture” or “capability not declared”.',
  );
});

test('a stale pass reads blocked everywhere, with its last result', async () => {
  const project = makeProject({ maxAge: '1d' });
  project.claims([{ id: 'all', title: 'All', evidence: { target: 'unit' } }]);
  store(project, 'unit', [scenario('a', 'success')]);
  const site = await render(project);
  expect(site.text('index')).toContain(
    '0 passed, 0 failed, 1 blocked of 1 scenario — 1 passed when last run, and is now stale',
  );
  expect(site.text('compatibility')).toContain('a | blocked — stale: Last passed on 2026-03-04.');
  expect(site.text('evidence/unit')).toContain(
    'This evidence is stale. This run is older than the limit of 1 day.',
  );
  expect(site.text('evidence/unit')).toContain('The suite reported no failure | blocked (stale)');
  for (const { name } of site.pages)
    expect(site.html(name).replace(/<div class="vd-legend".*?<\/div>/, '')).not.toContain('vd-passed');
  expect(JSON.parse(site.file('badges/targets/unit.json'))).toMatchObject({
    message: 'blocked: stale',
    color: 'lightgrey',
  });
});

test('a warning is explained, whether it counts or not', async () => {
  const project = makeProject({
    targets: { strict: { format: 'junit' }, lax: { format: 'junit', warnings: 'advisory' } },
  });
  for (const target of ['strict', 'lax'])
    await project.record({ a: { must: 'pass', should: 'warn', note: 'info' } }, { target });
  const site = await render(project);
  expect(site.text('evidence/strict')).toContain(
    'failed (advisory) — The suite gave a warning, which this target counts as a failure.',
  );
  expect(site.text('evidence/strict')).toContain('1 warn → 1 failed (advisory)\n1 info → 1 not counted');
  expect(site.text('evidence/lax')).toContain(
    'failed (advisory) should — Left out of its scenario’s verdict',
  );
  expect(site.text('conformance')).toContain(
    'a:should — strict | failed (advisory) — It keeps its scenario from passing.',
  );
});

test('a control that did not fail is not said to show anything', async () => {
  const project = makeProject({
    targets: { unit: { format: 'junit' }, old: { format: 'junit', control: 'unit' } },
  });
  await project.record({ a: 'pass' }, { target: 'old' });
  const text = (await render(project)).text('conformance');
  expect(text).toContain('It does not show that the suite can fail.');
  expect(text).not.toContain('This suite can fail');
});

test('a scenario that one run lacks is not said to be outside a version', async () => {
  const project = makeProject({ targets: { unit: { format: 'junit', protocol: ['1', '2'] } } });
  await project.record({ a: 'pass', b: 'pass' }, { target: 'unit@1' });
  await project.record({ a: 'pass' }, { target: 'unit@2' });
  expect((await render(project)).text('compatibility')).toContain('b | passed | not in this run');
});

test('a preview has a changes page, and marks changed cells', async () => {
  const project = makeProject({ targets: { unit: { format: 'junit', platform: ['linux', 'macos'] } } });
  project.claims([{ id: 'all', title: 'All', evidence: { target: 'unit' } }]);
  for (const target of ['unit@linux', 'unit@macos']) await project.record({ a: 'pass' }, { target });
  const base = await project.report();
  await project.record({ a: 'fail', b: 'pass' }, { target: 'unit@linux' });
  const site = await render(project, { changes: diffReports(base, await project.report(), 'main') });
  expect(site.text('compatibility')).toContain(
    'a | failed · was passed | passed\nb | passed · new | not in this run',
  );
  expect(site.text('capabilities')).toMatch(
    /\| failed · was passed \| failed · was passed — .* \| passed — 1 scenario/,
  );
  expect(site.file('changes.md')).toContain('[`a`](/status/evidence/unit@linux/#s-a)');
});

test('a platform that never ran, or crashed, is a blocked column', async () => {
  const project = makeProject({
    targets: { api: { format: 'junit', platform: ['linux', 'macos', 'windows'] } },
  });
  store(project, 'api@linux', [scenario('login', 'success')]);
  store(project, 'api@macos', [], { blocked: { code: 'timed-out', detail: 'It hung.' } });
  project.claims([{ id: 'mac', title: 'Mac', evidence: { target: 'api@macos' } }]);
  const site = await render(project);
  expect(site.text('compatibility')).toContain(
    'login | passed | blocked — timed out: It hung. | blocked — not run: No run of api@windows is recorded.',
  );
  expect(site.report.claims[0].reason.detail).toBe('It hung.');
});

test('a claim on a run with nothing scored says so, and counts no scenario', async () => {
  const project = makeProject();
  store(project, 'unit', [scenario('login', 'success', { scored: false })]);
  project.claims([{ id: 'all', title: 'All', evidence: { target: 'unit' } }]);
  const text = (await render(project)).text('capabilities');
  expect(text).toContain('blocked — no result: The run holds no scored scenario.');
  expect(text).not.toContain('1 scenario');
});

test('the history does not pass off the time of an ingest, or a changed checkout, as the run’s', async () => {
  const project = makeProject();
  await project.record({ login: 'pass' }, { commit: 'abcdef0123', dirty: true });
  await project.record({ login: 'fail' }, { timeSource: 'ingest' });
  const site = await render(project);
  expect(site.text('history')).toContain('commit abcdef0 with uncommitted changes');
  for (const text of [site.text('history'), site.file('feed.xml')])
    expect(text).toContain('UTC (when recorded;');
});
