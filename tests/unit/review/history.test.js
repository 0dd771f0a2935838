import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadHistory } from '../../../src/report/history.ts';
import { loadProject } from '../../../src/config/load.ts';
import { ingest } from '../../../src/record/ingest.ts';
import { recordRun } from '../../../src/record/record.ts';
import { makeProject, scenariosOf } from '../../support/project.js';

const historyOf = async (project) =>
  (await loadHistory(await loadProject(project.root), await project.report()))[0];
const passes = ({ points }) => points.map(({ counts }) => counts.passed);

test('each point has its counts and what changed, vanished scenarios included', async () => {
  const project = makeProject();
  await project.record({ a: 'pass', b: 'pass' });
  await project.record({ a: 'pass', b: 'pass' });
  await project.record({ a: 'fail', c: 'pass' }, { commit: 'abc1234' });
  const { points, runCount } = await historyOf(project);
  expect(runCount).toBe(3);
  expect(points.map(({ changeCounts }) => changeCounts)).toEqual([
    {},
    {},
    { regressed: 1, vanished: 1, added: 1 },
  ]);
  expect(points[2]).toMatchObject({
    commit: 'abc1234',
    counts: { passed: 1, failed: 1, blocked: 0 },
    changes: [{ scenario: 'a' }, { scenario: 'b' }, { scenario: 'c' }],
  });
});

test('the window holds the newest runs, and its first point is still compared with the run before', async () => {
  const project = makeProject({ history: 2 });
  for (const a of ['fail', 'pass', 'fail', 'fail']) await project.record({ a });
  expect(await historyOf(project)).toMatchObject({
    runCount: 4,
    points: [{ changeCounts: { regressed: 1 } }, { changes: [] }],
  });
});

test('a stale current run has its passes as blocked, and an earlier one keeps them', async () => {
  const project = makeProject();
  await project.record({ a: 'pass' }, { settings: 'other' });
  await project.record({ a: 'pass', b: 'fail' }, { settings: 'other' });
  expect((await historyOf(project)).points).toMatchObject([
    { counts: { passed: 1 } },
    { stale: true, counts: { passed: 0, failed: 1, blocked: 1 } },
  ]);
});

test.each([30, 1])(
  'a run is compared with the results before a crash, in a window of %i',
  async (history) => {
    const project = makeProject({ history });
    await project.record({ a: 'pass', b: 'pass', c: 'fail' });
    await project.record({ c: 'pass' }, { exit: { code: 137 } });
    await project.record({}, { blocked: { code: 'no-result', detail: 'It crashed.' } });
    await historyOf(project);
    await project.record({ a: 'fail', b: 'pass', c: 'pass' });
    const { points } = await historyOf(project);
    expect(points.map(({ changeCounts, incomplete }) => [changeCounts, incomplete?.code])).toEqual(
      [
        [{}, undefined],
        [{ fixed: 1 }, 'inconclusive'],
        [{}, 'no-result'],
        [{ regressed: 1 }, undefined],
      ].slice(-history),
    );
  },
);

test('a change of interface is found across a run that saw none', async () => {
  const project = makeProject();
  const loaded = await loadProject(project.root);
  for (const tools of [['search'], undefined, ['find']]) {
    const offered = tools && { items: tools.map((name) => ({ kind: 'tool', name })) };
    const facts = { scenarios: scenariosOf(tools ? { a: 'pass' } : {}), interface: offered };
    const provenance = { origin: 'run', resultFormat: 'junit', timeSource: 'clock' };
    recordRun(loaded, loaded.targets[0], { facts }, { ...provenance, startedAt: new Date().toISOString() });
  }
  expect((await historyOf(project)).points.map((point) => point.interface)).toMatchObject([
    [],
    [],
    [
      { name: 'search', impact: 'breaking' },
      { name: 'find', impact: 'compatible' },
    ],
  ]);
});

test('a scenario that passed on a retry is flaky', async () => {
  const project = makeProject();
  const loaded = await loadProject(project.root);
  project.write({
    'r.xml': '<testsuite><testcase name="a"><flakyFailure/></testcase><testcase name="b"/></testsuite>',
  });
  await ingest(loaded, loaded.targets[0], [join(project.root, 'r.xml')], {});
  expect((await historyOf(project)).flaky).toEqual(['a']);
});

test.each([
  ['the same sources', { sources: 's' }, { sources: 's' }, ['a']],
  ['the same ingested commit', { commit: 'abc1234' }, { commit: 'abc1234' }, ['a']],
  ['other sources', { sources: 's' }, { sources: 't' }, []],
  ['unknown sources', {}, {}, []],
  ['a remote subject', { origin: 'run', commit: 'abc1234' }, { origin: 'run', commit: 'abc1234' }, []],
  ['other settings', { sources: 's', settings: 'x' }, { sources: 's' }, []],
  ['another suite', { sources: 's' }, { sources: 's', suite: { name: 'tck', version: '2' } }, []],
  [
    'a run that stopped short',
    { sources: 's' },
    { sources: 's', blocked: { code: 'timed-out', detail: 'Late.' } },
    [],
  ],
])('a flip under %s', async (_, first, second, flaky) => {
  const project = makeProject();
  await project.record({ a: 'pass', b: 'pass' }, first);
  await project.record({ a: 'fail', b: 'skip' }, second);
  expect((await historyOf(project)).flaky).toEqual(flaky);
});

test('the cache is used, and gives way to new rules, new runs and damage', async () => {
  const project = makeProject();
  const { folder } = await project.record({ a: { must: 'pass', should: 'warn' } });
  await project.record({ a: 'pass' });
  const cache = join(project.root, '.verdicts/history/unit');
  const cold = await historyOf(project);
  const written = statSync(cache).mtimeMs;
  expect(await historyOf(project)).toEqual(cold);
  expect(statSync(cache).mtimeMs).toBe(written);
  expect(passes(cold)).toEqual([0, 1]);

  writeFileSync(cache, readFileSync(cache, 'utf8').replace('"passed":0', '"passed":9'));
  expect(await historyOf(project)).toEqual(cold);

  project.configure({ targets: { unit: { format: 'junit', warnings: 'advisory' } } });
  expect(passes(await historyOf(project))).toEqual([1, 1]);
  await project.record({ a: 'fail' });
  expect(passes(await historyOf(project))).toEqual([1, 1, 0]);

  writeFileSync(join(folder, 'facts.json'), '{"scenarios":[]}');
  await expect(historyOf(project)).rejects.toThrow('facts.json: no longer matches its digest');
});
