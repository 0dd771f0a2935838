import { cpSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadProject } from '../../../src/config/load.ts';
import { ingest } from '../../../src/record/ingest.ts';
import { recordRun } from '../../../src/record/record.ts';
import { loadHistory } from '../../../src/report/history.ts';
import { expiredRuns } from '../../../src/store/prune.ts';
import { makeProject, scenariosOf } from '../../support/project.js';
import { verdictsOf } from '../suites/reading.js';

const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000);
const zoned = (hours) => hoursAgo(hours).toISOString();
/** What a runner in a zone `offset` hours east of UTC writes. */
const zoneless = (hours, offset = 0) => zoned(hours - offset).slice(0, 19);

function setUp() {
  const project = makeProject();
  let count = 0;
  function write({ name = 't', fails, stamp = '', written = 0 }) {
    const file = `reports/${++count}.xml`;
    const testcase = `<testcase name="${name}">${fails ? '<failure/>' : ''}</testcase>`;
    project.write({ [file]: `<testsuite id="${count}" timestamp="${stamp}">${testcase}</testsuite>` });
    utimesSync(join(project.root, file), hoursAgo(written), hoursAgo(written));
    return join(project.root, file);
  }
  return {
    ...project,
    async ingest(files, flags = {}) {
      const loaded = await loadProject(project.root);
      return ingest(loaded, loaded.targets[0], [files].flat().map(write), flags);
    },
    async run(result, startedAt = new Date().toISOString()) {
      const loaded = await loadProject(project.root);
      const provenance = { origin: 'run', resultFormat: 'junit', timeSource: 'clock', startedAt };
      return recordRun(
        loaded,
        loaded.targets[0],
        { facts: { scenarios: scenariosOf({ t: result }) } },
        provenance,
      );
    },
    target: async () => (await project.report()).targets[0],
    expired: () => expiredRuns(join(project.root, 'results'), { id: 'unit' }, { keep: 1 }, []),
  };
}

describe('an older pass does not hide a newer failure, in whichever order they are ingested', () => {
  const pairs = [
    ['zoned times', { stamp: zoned(2) }, { stamp: zoned(1) }],
    ['no time in the files', { written: 900 }, { written: 1 }],
    ['no time in the files, an hour apart', { written: 2 }, { written: 1 }],
    ['one zone', { stamp: zoneless(2) }, { stamp: zoneless(1) }],
    [
      'Tokyo, then Los Angeles',
      { stamp: zoneless(2, 9), written: 2 },
      { stamp: zoneless(1, -8), written: 1 },
    ],
    ['two zones, copied days later', { stamp: zoneless(100, 9) }, { stamp: zoneless(99, -8) }],
    ['a zoneless time and a zoned one', { stamp: zoneless(2) }, { stamp: zoned(1) }],
    ['a clock that is years ahead', { stamp: zoned(-20_000) }, { stamp: zoned(1) }],
  ];
  test.each(pairs)('with %s', async (_name, pass, failure) => {
    const both = [pass, { ...failure, fails: true }];
    for (const order of [both, both.toReversed()]) {
      const project = setUp();
      for (const file of order) await project.ingest(file);
      expect((await project.target()).verdict).toBe('failed');
    }
  });
});

test.each([
  ['zoned times', { stamp: zoned(2) }, { stamp: zoned(1) }],
  ['no time in the files', { written: 1 }, {}],
  ['zoneless times east of UTC', { stamp: zoneless(1, 9), written: 1 }, { stamp: zoneless(0, 9) }],
  ['zoneless times west of UTC', { stamp: zoneless(1, -8), written: 1 }, { stamp: zoneless(0, -8) }],
  ['zoneless times that are days apart', { stamp: zoneless(200) }, { stamp: zoneless(100) }],
])('a newer pass replaces a failure, with %s', async (_name, failure, pass) => {
  const project = setUp();
  await project.ingest({ ...failure, fails: true });
  await project.ingest(pass);
  expect((await project.target()).verdict).toBe('passed');
});

test('runs in no known order both count, outlast `prune`, and are settled by --time', async () => {
  const project = setUp();
  await project.ingest([{ fails: true }, { name: 'gone' }]);
  await project.ingest({ written: 3 });
  const { scenarios, run } = await project.target();
  expect([verdictsOf(scenarios), run.notices]).toEqual([
    { t: 'failed' },
    [expect.stringContaining('--time')],
  ]);
  expect(await project.expired()).toEqual([]);
  await project.ingest({ written: 3 }, { time: new Date().toISOString() });
  expect((await project.target()).verdict).toBe('passed');
});

test('a run dated in the future gives way to the next one, which `prune` keeps', async () => {
  const project = setUp();
  const future = await project.run('pass', zoned(-24));
  await project.run('pass');
  await project.ingest({ stamp: zoned(50) });
  const last = await project.run('fail');
  expect(await project.target()).toMatchObject({ verdict: 'failed', run: { startedAt: last.run.startedAt } });
  expect(await project.expired()).toContain(future.folder);
  expect(await project.expired()).not.toContain(last.folder);
});

test('`prune` keeps the newest real run behind one from the future that was copied in', async () => {
  const [here, elsewhere] = [setUp(), setUp()];
  await here.run('fail');
  await elsewhere.run('pass', zoned(-24));
  cpSync(join(elsewhere.root, 'results'), join(here.root, 'results'), { recursive: true });
  expect([await here.causes(), await here.expired()]).toEqual([['stale'], []]);
});

test.each([
  ['its stated time', { stamp: '2021-01-01T00:00:00Z' }, { stamp: zoned(0) }],
  ['its modification time', { written: 100 }, {}],
])('a file that is left over, by %s, passes nothing', async (_name, old, recent) => {
  const project = setUp();
  await project.ingest([{ ...old, name: 'deleted' }, recent]);
  expect(verdictsOf((await project.target()).scenarios)).toEqual({ deleted: 'inconclusive', t: 'passed' });
  expect(await project.causes()).toEqual(['incomplete']);
});

describe('ingests of one batch', () => {
  const batch = 'b1';

  test('are one run, although other jobs recorded them', async () => {
    const [here, elsewhere] = [setUp(), setUp()];
    await here.ingest({ name: 'before' });
    await elsewhere.ingest({ name: 'a', fails: true }, { batch, exitCode: 1 });
    await here.ingest({ name: 'b' }, { batch, exitCode: 0 });
    cpSync(join(elsewhere.root, 'results'), join(here.root, 'results'), { recursive: true });
    const report = await here.report();
    expect(verdictsOf(report.targets[0].scenarios)).toEqual({ a: 'failed', b: 'passed' });
    expect(await here.expired()).toHaveLength(1);
    const [{ points }] = await loadHistory(await loadProject(here.root), report);
    expect(points.map(({ counts }) => counts.passed + counts.failed)).toEqual([1, 2]);
  });

  test('are incomplete if one shard crashed, whatever failed in another', async () => {
    const project = setUp();
    await project.ingest({ name: 'a' }, { batch, exitCode: 1 });
    await project.ingest({ name: 'b', fails: true }, { batch, exitCode: 1 });
    expect(await project.causes()).toContain('incomplete');
  });

  test('need each numbered shard, and take the last ingest of each', async () => {
    const project = setUp();
    const shard = (number) => ({ batch, shard: { number, of: 2 } });
    await project.ingest({ name: 'a' }, shard(1));
    expect(await project.causes()).toEqual(['incomplete']);
    await project.ingest({ name: 'b', fails: true }, shard(2));
    expect(await project.causes()).toEqual(['unexpected-failure']);
    await project.ingest({ name: 'b' }, shard(2));
    expect(verdictsOf((await project.target()).scenarios)).toEqual({ a: 'passed', b: 'passed' });
  });
});
