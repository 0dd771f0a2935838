import { expect, test } from 'vitest';
import { closeBatch, planOf } from '../../../src/github/batch.ts';
import { loadProject } from '../../../src/config/load.ts';
import { makeProject } from '../../support/project.js';

test.each([
  [undefined, 'ubuntu-latest'],
  ['python3.12', 'ubuntu-latest'],
  ['darwin', 'macos-latest'],
  ['win32', 'windows-latest'],
  ['linux-aarch64', 'ubuntu-24.04-arm'],
  ['freebsd', 'self-hosted'],
])('the platform %s runs on %s', (platform, runner) => {
  expect(planOf([{ id: 'unit', platform }]).include).toMatchObject([{ runner }]);
});

test('a pass from a clock that ran ahead does not stand in for a job that never reported', async () => {
  const project = makeProject();
  await project.record(
    { a: 'pass' },
    { startedAt: new Date(Date.now() + 60_000).toISOString(), batch: 'earlier' },
  );
  const loaded = await loadProject(project.root);
  expect(closeBatch(loaded, planOf(loaded.targets))).toEqual(['unit']);
  expect(await project.report()).toMatchObject({
    gate: { state: 'red' },
    targets: [{ reason: { code: 'not-run' } }],
  });
});

test('a plan that names an unknown target records nothing', async () => {
  const project = makeProject();
  const loaded = await loadProject(project.root);
  expect(() => closeBatch(loaded, planOf([{ id: 'unit' }, { id: 'gone' }]))).toThrow('unknown target "gone"');
  expect((await project.report()).targets[0].run).toBeUndefined();
});
