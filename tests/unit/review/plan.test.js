import { expect, onTestFinished, test, vi } from 'vitest';
import { closeBatch, planOf } from '../../../src/github/batch.ts';
import { loadProject } from '../../../src/config/load.ts';
import { makeProject } from '../../support/project.js';

test.each([
  [undefined, 'ubuntu-latest'],
  ['ubuntu-22.04', 'ubuntu-22.04'],
  ['macos-x64', 'macos-26-intel'],
  ['darwin', 'macos-latest'],
  ['win32', 'windows-latest'],
  ['linux-aarch64', 'ubuntu-24.04-arm'],
  ...['android', 'alpine', 'freebsd', 'ubuntu-18.04', 'python3.12'].map((name) => [name, undefined]),
])('the platform %s runs on %s', (platform, runner) => {
  expect(planOf([{ id: 'unit', platform }]).include).toMatchObject([{ runner }]);
});

test('a target names its runner, for all of its platforms or for one', async () => {
  const targets = {
    all: { format: 'junit', platform: 'android', runner: ['self-hosted', 'kvm'] },
    one: { format: 'junit', platform: ['macos', 'alpine'], runner: { alpine: 'ubuntu-latest' } },
  };
  const { include } = planOf((await loadProject(makeProject({ targets }).root)).targets);
  expect(include.map(({ runner }) => runner)).toEqual([
    ['self-hosted', 'kvm'],
    'macos-latest',
    'ubuntu-latest',
  ]);
});

test('on GitHub, a platform with no runner is blocked, and says what it needs', async () => {
  vi.stubEnv('GITHUB_ACTIONS', 'true');
  onTestFinished(vi.unstubAllEnvs);
  const project = makeProject({ targets: { unit: { format: 'junit', platform: 'android' } } });
  const loaded = await loadProject(project.root);
  closeBatch(loaded, planOf(loaded.targets));
  const reason = { code: 'needs-infrastructure', detail: expect.stringContaining('`runner`') };
  expect(await project.report()).toMatchObject({ gate: { state: 'red' }, targets: [{ reason }] });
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

test('a release whose job never reported is still that release, and is not stale', async () => {
  const project = makeProject({ targets: { lib: { format: 'junit', release: ['1.0', '2.0'] } } });
  const loaded = await loadProject(project.root);
  closeBatch(loaded, planOf(loaded.targets));
  const { targets } = await project.report();
  expect(targets.map(({ release, freshness }) => `${release} ${freshness.state}`)).toEqual([
    '1.0 fresh',
    '2.0 fresh',
  ]);
});
