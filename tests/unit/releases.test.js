import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { diffReports } from '../../src/judge/diff.ts';
import { compareReleases, sinceDetail, sinceText } from '../../src/model/release.ts';
import { recordRun } from '../../src/record/record.ts';
import { loadChanges } from '../../src/report/base/base.ts';
import { loadHistory } from '../../src/report/history.ts';
import { hasChanged } from '../../src/report/report.ts';
import { commitAll, verdicts } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { runsOf } from '../support/runs.js';

const byId = (items) => Object.fromEntries(items.map((item) => [item.id, item]));
const sinces = (results) =>
  Object.fromEntries(results.map(({ id, since }) => [id, since && sinceText(since)]));
const changesSince = async (project, base) =>
  loadChanges(await loadProject(project.root), await project.report(), base);

const crash = { blocked: { code: 'no-result', detail: 'It crashed.' } };

test('releases are ordered by version', () => {
  const ordered = [
    '0.9',
    '1.0.0-alpha',
    '1.0.0-beta.2',
    '1.0.0-beta.10',
    '1.0rc1',
    'v1.0.0',
    '1.0.post1',
    '1.9',
    '1.10',
  ];
  expect(ordered.toReversed().sort(compareReleases)).toEqual(ordered);
  expect(compareReleases('v1.2', '1.2.0+build5')).toBe(0);
});

describe('a list of releases', () => {
  const notBuilt = { it: { outcome: 'untested', code: 'not-built' } };
  const results = {
    '4.0.0': {
      always: 'pass',
      fixed: 'fail',
      broke: 'pass',
      gap: 'fail',
      never: 'fail',
      built: notBuilt,
      back: 'pass',
    },
    '12.0.0': {
      always: 'pass',
      fixed: 'pass',
      broke: 'pass',
      gap: 'skip',
      never: 'fail',
      built: 'pass',
      back: 'fail',
    },
    '18.0.0': {
      always: 'pass',
      fixed: 'pass',
      broke: 'fail',
      gap: 'pass',
      never: 'fail',
      built: 'pass',
      back: 'pass',
    },
  };
  async function listed(releases = ['18.0.0', '4.0.0', '12.0.0'], found = results) {
    const project = makeProject({ targets: { lib: { format: 'junit', release: releases } } });
    for (const release of releases) {
      if (found[release]) await project.record(found[release], { target: `lib@${release}`, release });
    }
    return project;
  }

  test('gives `since` to the scenarios and claims of the newest, from tested releases only', async () => {
    const project = await listed();
    const claim = (id, ...scenarios) => ({ id, title: id, evidence: { target: 'lib', scenarios } });
    project.claims([
      claim('two', 'always', 'fixed'),
      claim('lost', 'fixed', 'broke'),
      claim('none', 'never'),
    ]);
    const { targets, claims } = await project.report();
    const { scenarios } = byId(targets)['lib@18.0.0'];
    expect(sinces(scenarios)).toEqual({
      always: 'since 4.0.0 or earlier',
      fixed: 'since 12.0.0',
      broke: 'regressed in 18.0.0',
      gap: 'since 18.0.0 (not tested in 12.0.0)',
      never: undefined,
      built: 'since 12.0.0',
      back: 'since 18.0.0',
    });
    expect(sinceDetail(byId(scenarios).fixed.since)).toContain(
      'no release between 4.0.0 and 12.0.0 was tested',
    );
    expect(sinces(claims)).toEqual({ two: 'since 12.0.0', lost: 'regressed in 18.0.0', none: undefined });
  });

  test('the newest alone decides the gate, the totals and a claim that does not name another', async () => {
    const project = await listed(['1.0', '2.0', '3.0'], { '1.0': { a: 'fail' }, '3.0': { a: 'pass' } });
    project.claims(['lib', 'lib@1.0'].map((target, id) => ({ id, title: target, evidence: { target } })));
    const { gate, totals, claims, targets } = await project.report();
    expect(gate.state).toBe('green');
    expect(totals.scenarios).toEqual({ passed: 1, failed: 0, blocked: 0 });
    expect(claims.map(({ verdict }) => verdict)).toEqual(['passed', 'failed']);
    expect(targets.map(({ version }) => version)).toEqual(['1.0', '2.0', '3.0']);
    expect(sinceText(claims[0].since)).toBe('since 3.0 (not tested in 2.0)');
  });

  test('an earlier release whose rerun crashed is blocked, and `since` still rests on it', async () => {
    const project = await listed();
    await project.record({}, { target: 'lib@4.0.0', release: '4.0.0', ...crash });
    const targets = byId((await project.report()).targets);
    expect(targets['lib@4.0.0'].verdict).toBe('blocked');
    expect(sinces(targets['lib@18.0.0'].scenarios).fixed).toBe('since 12.0.0');
  });

  test('an older pass does not stand in for a newest release with no run', async () => {
    const project = await listed(['1.0', '2.0'], { '1.0': { a: 'pass' } });
    expect(await project.causes()).toEqual(['no-run']);
  });

  test('a new release’s interface is compared with that of the one before it', async () => {
    const offering = async (releases, names) => {
      const report = await (await listed(releases)).report();
      report.targets.at(-1).interface = { items: names.map((name) => ({ kind: 'tool', name, tests: [] })) };
      return report;
    };
    const [before, after] = [await offering(['4.0.0'], ['search']), await offering(['4.0.0', '12.0.0'], [])];
    expect(diffReports(before, after, 'main').interface).toMatchObject([
      { name: 'search', impact: 'breaking', targets: ['lib@12.0.0'] },
    ]);
  });

  test('a release is a base for a diff, and a new one is compared with the one before it', async () => {
    const project = await listed(['4.0.0', '12.0.0']);
    const before = await project.report();
    project.configure({ targets: { lib: { format: 'junit', release: ['4.0.0', '12.0.0', '18.0.0'] } } });
    await project.record(results['18.0.0'], { target: 'lib@18.0.0', release: '18.0.0' });
    const kinds = ({ results: changes }) => changes.map(({ kind, scenario }) => `${kind} ${scenario}`).sort();
    const expected = ['fixed back', 'fixed gap', 'regressed broke'];
    expect(kinds(diffReports(before, await project.report(), 'main'))).toEqual(expected);
    expect(kinds(await changesSince(project, 'v12.0.0'))).toEqual(expected);
    expect(kinds(await changesSince(project, 'lib@4.0.0'))).toContain('fixed fixed');
    await expect(changesSince(project, '5.0.0')).rejects.toThrow(/5\.0\.0/);
  });

  test('a name that is no version is refused', async () => {
    await expect((await listed(['1.0', 'main'])).report()).rejects.toThrow(/must be a version/);
  });
});

describe('runs that are marked as releases', () => {
  async function marked() {
    const project = makeProject({ sources: ['lib.js'] }, { 'lib.js': 'one' });
    await project.record({ a: 'fail', b: 'pass' }, { release: '1.0.0' });
    await project.record({ a: 'fail', b: 'fail' });
    await project.record({ a: 'pass', b: 'pass', c: 'fail' }, { release: '2.0.0' });
    return project;
  }

  test('stay fresh when the sources move on, and the new code still counts as changed', async () => {
    const project = await marked();
    project.write({ 'lib.js': 'two' });
    const [target] = (await project.report()).targets;
    expect([target.freshness.state, target.version]).toEqual(['fresh', '2.0.0']);
    const loaded = await loadProject(project.root);
    expect(await hasChanged(loaded, loaded.targets[0])).toBe(true);
  });

  test('are the only runs that `since` rests on', async () => {
    const project = await marked();
    await project.record({ a: 'pass', b: 'fail', c: 'pass', d: 'pass' });
    expect(sinces((await project.report()).targets[0].scenarios)).toEqual({
      a: 'since 2.0.0',
      b: 'regressed after 2.0.0',
      c: 'not yet released',
      d: undefined,
    });
  });

  test('a backport takes its place in the history, and does not become current', async () => {
    const project = await marked();
    await project.record({ a: 'fail', b: 'pass' }, { release: '1.0.1' });
    const [history] = await loadHistory(await loadProject(project.root), await project.report());
    expect(history.points.map(({ version }) => version)).toEqual(['1.0.0', undefined, '1.0.1', '2.0.0']);
  });

  test('a backport in a git base is no change', async () => {
    const project = await marked();
    await project.record({ a: 'fail' }, { release: '1.0.1' });
    await commitAll(project.root);
    expect((await changesSince(project, 'HEAD')).results).toEqual([]);
  });

  test('outlast a rerun that crashes, in `since`, as a base and in `prune`', async () => {
    const project = await marked();
    for (const release of ['1.0.0', '1.0.0']) await project.record({}, { release, ...crash });
    await project.record({ a: 'pass', b: 'pass' });
    expect((await verdicts(project.root, ['prune', '--keep', '1'])).stdout).toContain('Deleted 2 runs.');
    expect(runsOf(project.root, 'unit')).toHaveLength(4);
    expect(sinces((await project.report()).targets[0].scenarios)).toEqual({
      a: 'since 2.0.0',
      b: 'since 1.0.0 or earlier',
    });
    expect((await changesSince(project, '1.0.0')).results).toMatchObject([{ kind: 'fixed', scenario: 'a' }]);
  });

  test('do not stand in for a rerun that crashes, or for what it found', async () => {
    const project = await marked();
    await project.record({ b: 'fail' }, { release: '1.0.0', ...crash });
    expect(sinces((await project.report()).targets[0].scenarios).b).toBe('since 2.0.0');
    await project.record({}, { release: '2.0.0', ...crash });
    expect(await project.causes()).toEqual(['incomplete']);
  });

  test('do not hide a failure in later code when they are run again', async () => {
    const project = await marked();
    project.write({ 'lib.js': 'two' });
    const { id } = await project.record({ a: 'fail' });
    await project.record({ a: 'pass' }, { release: '2.0.0', sources: 'those of the tag' });
    expect((await project.report()).targets[0]).toMatchObject({ verdict: 'failed', run: { id } });
    await commitAll(project.root);
    expect((await changesSince(project, 'HEAD')).results).toEqual([]);
  });

  test('are current when they are run again on the same code', async () => {
    const project = await marked();
    await project.record({ a: 'pass' });
    await project.record({ a: 'fail' }, { release: '2.0.0' });
    expect((await project.report()).targets[0].verdict).toBe('failed');
  });

  test('go by the dates of their commits, whichever job ends first', async () => {
    const project = makeProject();
    onTestFinished(() => vi.unstubAllEnvs());
    for (const day of ['01', '02']) {
      vi.stubEnv('GIT_COMMITTER_DATE', `2026-03-${day}T00:00:00Z`);
      project.write({ 'lib.js': day });
      await commitAll(project.root);
    }
    const loaded = await loadProject(project.root);
    const record = (commit, release, minute) => {
      const provenance = { origin: 'ingest', resultFormat: 'junit', timeSource: 'flag', commit, release };
      const startedAt = `2026-03-03T00:0${minute}:00.000Z`;
      const reading = { facts: { scenarios: [] } };
      return recordRun(loaded, loaded.targets[0], reading, { ...provenance, startedAt }).id;
    };
    const current = async () => (await project.report()).targets[0].run.id;
    const main = record('HEAD', undefined, 1);
    record('HEAD~', '1.0', 2);
    expect(await current()).toBe(main);
    const moved = record('HEAD', '1.0', 3);
    expect(await current()).toBe(moved);
  });

  test('a target that moves to another release is stale until it is run', async () => {
    const project = makeProject({ targets: { unit: { format: 'junit', release: '2.0' } } });
    await project.record({ a: 'pass' }, { release: '1.0' });
    expect(await project.causes()).toEqual(['stale']);
    expect((await project.report()).targets[0].version).toBe('1.0');
  });
});

test('a claim is not dated to a release that had only a part of its scenarios', async () => {
  const project = makeProject();
  project.claims([{ id: 'auth', title: 'Auth', evidence: { target: 'unit', scenarios: ['auth *'] } }]);
  await project.record({ 'auth basic': 'pass' }, { release: '1.0' });
  await project.record({ 'auth basic': 'pass', 'auth oauth': 'pass' }, { release: '2.0' });
  expect(sinces((await project.report()).claims)).toEqual({
    auth: 'since 2.0 or earlier (not tested in 1.0)',
  });
});
