import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, makeFolder, verdicts, writeFiles } from '../support/cli.js';
import { config, runsOf, statusOf } from '../support/runs.js';
import { verdictsOf } from '../unit/suites/reading.js';

const report = (inner = '', time = '', name = 't') =>
  `<testsuite timestamp="${time}"><testcase name="${name}">${inner}</testcase></testsuite>`;

function project(files = {}, unit = {}) {
  const root = makeFolder({
    'verdicts.yaml': config({ unit: { format: 'junit', ...unit } }),
    'pass.xml': report(),
    'fail.xml': report('<failure/>'),
    ...files,
  });
  return {
    root,
    ingest: (...args) => verdicts(root, ['ingest', 'unit', ...args]),
    status: async () => (await statusOf(root)).unit,
  };
}

test('files, folders and globs make one run, and each file counts once', async () => {
  const { ingest, status } = project({
    'my reports/é/a.xml': report('', '', 'a'),
    'x/1/b.xml': report('', '', 'b'),
    'c [1].xml': report('', '', 'c'),
  });
  await ingest('my reports', 'x/**/*.xml', 'x', 'c [1].xml');
  const { scenarios, counts } = await status();
  expect([scenarios.map(({ id }) => id), counts.checks.passed]).toEqual([['a', 'b', 'c'], 3]);
});

test('what is unknown stays unknown, in a checkout too', async () => {
  const { root, ingest, status } = project();
  await commitAll(root);
  await ingest('pass.xml');
  const { run, freshness } = await status();
  expect([run.commit, run.dirty, run.platform, run.suite, run.command]).toEqual(Array(5).fill(undefined));
  expect([run.origin, run.timeSource, freshness.state]).toEqual(['ingest', 'ingest', 'unknown']);
});

test('provenance comes from flags, then from CI, and the commit tells when it is stale', async () => {
  const { root, ingest, status } = project({ 'code.txt': '1' }, { sources: 'code.txt' });
  const old = await commitAll(root);
  const head = await commitAll(writeFiles(root, { 'code.txt': '2' }));
  const env = { GITLAB_CI: 'true', CI_COMMIT_SHA: old, CI_JOB_URL: 'https://ci.example/1' };
  const flags = [
    '--time',
    '2026-03-01T11:00+01:00',
    '--suite-version',
    '8.1',
    '--subject-version',
    '2.0',
    '--platform',
    'macos',
    '--batch',
    'b',
  ];
  await verdicts(root, ['ingest', 'unit', 'pass.xml', ...flags], { env });
  expect(await status()).toMatchObject({
    reason: { code: 'stale' },
    run: {
      commit: old,
      ci: env.CI_JOB_URL,
      startedAt: '2026-03-01T10:00:00.000Z',
      timeSource: 'flag',
      suite: { version: '8.1' },
      subject: { version: '2.0' },
      platform: 'macos',
      batch: 'b',
    },
  });
  await ingest('pass.xml', '--commit', 'HEAD', '--exit-code', '3');
  const { run, scenarios } = await status();
  expect([run.commit, verdictsOf(scenarios)]).toEqual([head, { t: 'passed', '(run)': 'inconclusive' }]);
});

test('a repeat of the current run records nothing, and a repeat of an older one does', async () => {
  const { root, ingest, status } = project();
  const seen = [];
  for (const args of [
    ['pass.xml'],
    ['pass.xml'],
    ['fail.xml'],
    ['pass.xml'],
    ['pass.xml', '--platform', 'linux'],
  ]) {
    await ingest(...args);
    seen.push(`${runsOf(root, 'unit').length} ${(await status()).verdict}`);
  }
  expect(seen).toEqual(['1 passed', '1 passed', '2 failed', '3 passed', '4 passed']);
});

test('an old pass that is ingested late does not become current', async () => {
  const { ingest, status } = project({
    'new.xml': report('<error/>', '2026-03-02T00:00:00Z'),
    'old.xml': report('', '2026-03-01T00:00:00Z'),
  });
  await ingest('new.xml');
  expect((await ingest('old.xml')).stdout).toContain('A newer run stays the current one');
  expect((await status()).verdict).toBe('failed');
});

test('a pass with a wrong clock does not outrank later runs', async () => {
  const { ingest, status } = project({ 'ahead.xml': report('', '2999-01-01T00:00:00') });
  await ingest('ahead.xml');
  await ingest('fail.xml');
  expect((await status()).verdict).toBe('failed');
});

test('platforms are columns', async () => {
  const { root, ingest } = project({}, { platform: ['linux', 'windows'] });
  expect((await ingest('pass.xml')).stderr).toContain('unit@linux, unit@windows');
  expect((await verdicts(root, ['ingest', 'unit@linux', 'pass.xml', '--platform', 'win32'])).exitCode).toBe(
    2,
  );
  await ingest('pass.xml', '--platform', 'ubuntu-latest');
  await verdicts(root, ['ingest', 'unit@windows', 'fail.xml']);
  expect(verdictsOf(Object.values(await statusOf(root)))).toEqual({
    'unit@linux': 'passed',
    'unit@windows': 'failed',
  });
});

test.each([
  [['pass.xml', 'cut.xml'], /^cut\.xml:1:\d+: .*cut off/],
  [['absent.xml', 'none/*.xml'], /absent\.xml: no such file[^]*nothing matches/],
  [['pass.xml', '--time', '2026-03-01 10:00'], /with its zone/],
  [['pass.xml', '--time', '2999-03-01T10:00:00Z'], /in the future/],
  [['pass.xml', '--commit', 'nowhere'], /names no commit/],
])('%j is refused, and nothing is recorded', async (args, message) => {
  const { root, ingest } = project({ 'cut.xml': '<testsuite>' });
  const { exitCode, stderr } = await ingest(...args);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('    at ');
  expect([exitCode, existsSync(join(root, 'results'))]).toEqual([2, false]);
});

test('`read` needs no project, takes a mapping from a file, and stores nothing', async () => {
  const root = makeFolder({
    'r.json': '[{"k": "../x", "v": "yes"}, {"k": "CON", "v": "no"}]',
    'm.yaml': 'id: k\noutcome: v\noutcomes: { yes: passed, no: failed }',
  });
  const { stdout, exitCode } = await verdicts(root, [
    'read',
    'r.json',
    '--format',
    'json',
    '--mapping',
    'm.yaml',
    '--json',
  ]);
  expect([exitCode, verdictsOf(JSON.parse(stdout).targets[0].scenarios)]).toEqual([
    0,
    { '../x': 'passed', CON: 'failed' },
  ]);
  expect(readdirSync(root).sort()).toEqual(['m.yaml', 'r.json']);
  expect((await verdicts(root, ['read', 'r.json', '--format', 'json'])).stderr).toContain('--mapping');
});
