import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diffReports } from '../../../src/judge/diff.ts';
import { narrowedTo } from '../../../src/judge/gate.ts';
import { withheldSecrets } from '../../../src/record/ci.ts';
import { changesText } from '../../../src/terminal/changes.ts';
import { makeFolder } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';

function job(repository, more) {
  const event = { pull_request: { head: { repo: repository && { full_name: repository } } } };
  const GITHUB_EVENT_PATH = join(makeFolder({ 'event.json': JSON.stringify(event) }), 'event.json');
  return {
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_REPOSITORY: 'acme/widget',
    GITHUB_EVENT_PATH,
    KEY: '',
    ...more,
  };
}

const needsKey = { commands: [], headers: { Authorization: 'Bearer ${KEY}' } };
const withheld = withheldSecrets(needsKey, job('visitor/widget'));
const dependabot = { GITHUB_ACTOR: 'dependabot[bot]' };

describe('an empty variable', () => {
  test.each([
    ['a fork', needsKey, job('visitor/widget'), true],
    ['a fork that was deleted', needsKey, job(null), true],
    ['a fork, in a command', { commands: ['suite --key $KEY'] }, job('visitor/widget'), true],
    ['Dependabot', needsKey, job('acme/widget', dependabot), true],
    ['Dependabot’s push', needsKey, job(null, { ...dependabot, GITHUB_EVENT_NAME: 'push' }), undefined],
  ])('blocks the target for %s', (_, target, env, secretsWithheld) => {
    const blocked = { code: 'needs-infrastructure', detail: expect.stringContaining('It needs KEY,') };
    expect(withheldSecrets(target, env)).toEqual({ blocked, secretsWithheld });
  });

  test.each([
    ['in the repository’s own pull request', needsKey, job('acme/widget')],
    ['outside CI', needsKey, { KEY: '' }],
    ['that the target sets itself', { ...needsKey, env: { KEY: 'public' } }, job('visitor/widget')],
  ])('%s is no withheld secret', (_, target, env) => {
    expect(withheldSecrets(target, env)).toBeUndefined();
  });
});

async function twoTargets() {
  const project = makeProject({ targets: { unit: { format: 'junit' }, live: { format: 'junit' } } });
  project.claims([
    { id: 'both', title: 'Both', evidence: [{ target: 'unit' }, { target: 'live' }] },
    { id: 'outer', title: 'Outer', evidence: [{ claim: 'both' }] },
  ]);
  await project.record({ a: 'pass' });
  await project.record({ b: 'pass' }, { target: 'live' });
  return project;
}

test('a target without its secret is not compared, and hides no regression of another', async () => {
  const project = await twoTargets();
  const base = await project.report();
  await project.record({}, { target: 'live', ...withheld });
  const changes = diffReports(base, await project.report(), 'main');
  expect(changes).toMatchObject({ regressed: false, results: [], gate: { state: 'green' } });
  expect(changesText(changes)).toMatch(/1 target not compared[^]*target live is blocked\. It needs KEY/);
  expect((await project.report()).gate.notices).toMatchObject([{ target: 'live' }]);

  await project.record({ a: 'fail' });
  const { results, gate } = diffReports(base, await project.report(), 'main');
  expect(results.map(({ claim, target }) => [claim, target].join()).sort()).toEqual([
    ',unit',
    'both,',
    'both,unit',
    'outer,',
  ]);
  expect(gate.state).toBe('red');
});

test('the gate is red when no target had its secrets', async () => {
  const project = await twoTargets();
  for (const target of ['unit', 'live']) await project.record({}, { target, ...withheld });
  expect(await project.causes()).toEqual(['incomplete']);
});

test('the gate of one target overlooks the others, and guards that rest on them', async () => {
  const project = makeProject({ targets: { unit: { format: 'junit' }, live: { format: 'junit' } } });
  const guard = { target: 'live', scenarios: 'b' };
  project.baseline([
    { target: 'unit', scenario: 'known', expect: 'failed', class: 'known-bug', reason: 'Why.', guard },
  ]);
  const causesOfUnit = async () =>
    narrowedTo(await project.report(), ['unit']).gate.causes.map(({ cause }) => cause);
  await project.record({ a: 'pass', known: 'fail' });
  expect([await project.causes(), await causesOfUnit()]).toEqual([['no-run', 'guard-not-passed'], []]);
  await project.record({ a: 'fail', known: 'fail' });
  expect(await causesOfUnit()).toEqual(['unexpected-failure']);
});
