import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { findMatches, search } from '../../../src/site/explain/search.ts';
import { makeFolder, verdicts } from '../../support/cli.js';
import { serveForTest } from '../../support/http.js';
import { makeProject } from '../../support/project.js';

let project, report;

beforeAll(async () => {
  project = makeProject({
    targets: { unit: { format: 'junit' }, old: { format: 'junit', control: 'unit' } },
  });
  project.claims([
    { id: 'tools', title: 'Tool calls', evidence: { target: 'unit', scenarios: 'tools-*' } },
    { id: 'resume', title: 'Pause and resume', blocked: { code: 'not-built', detail: 'It refuses.' } },
  ]);
  project.baseline([
    {
      target: 'unit',
      scenario: 'tools-image',
      expect: 'failed',
      class: 'known-bug',
      reason: 'No encoder yet.',
    },
  ]);
  const message = '\u001b[31mno image\u001b[0m\n::error::forged';
  const links = [{ title: 'Spec', url: 'https://example.com/spec' }];
  await project.record({
    'tools-text': 'pass',
    'tools-image': { content: { outcome: 'failure', raw: 'FAILURE', message, links }, schema: 'pass' },
    'audio streamingMode': { only: { outcome: 'untested', message: 'needs a sound card' } },
    mapping: 'pass',
  });
  await project.record({ 'tools-text': 'fail' }, { target: 'old' });
  report = await project.report();
});

test.each([
  ['tools', ['claim tools']],
  ['unit', ['target unit']],
  ['tools-text', ['scenario tools-text']],
  ['tools-image:content', ['check content']],
  ['schema', ['check schema']],
  ['Does pausing work?', ['claim resume']],
  ['are images supported', ['scenario tools-image']],
  ['Does the server support images?', ['scenario tools-image']],
  ['can your API return pictures yet', ['scenario tools-image']],
  ['is streamed audio implemented in unit?', ['scenario audio streamingMode']],
  ['which tests are failing?', ['claim tools', 'scenario tools-image']],
  ['does it work?', ['target unit']],
  ['streaming mode', ['scenario audio streamingMode']],
  ['tool', ['claim tools', 'scenario tools-image', 'scenario tools-text']],
])('"%s" finds %j', (query, found) => {
  expect(search(report, query).map(({ unit, result }) => `${unit} ${result.id}`)).toEqual(found);
});

test.each(['text upload', 'ping', '???', ''])('"%s" is not answered by something else', (query) => {
  expect(() => search(report, query)).toThrow('nothing here says whether it works');
});

test('a server’s results do not answer for a client', () => {
  const [unit] = report.targets;
  const server = { ...unit, id: 'a', role: 'server' };
  const found = (targets, query) => findMatches({ ...report, targets }, query).map(({ target }) => target.id);
  expect(found([server], 'does the client support images?')).toEqual([]);
  expect(found([server, { ...unit, id: 'b', role: 'client' }], 'does the client support images?')).toEqual([
    'b',
  ]);
});

test('a failure comes with its message as text, its link, baseline entry, run and remedy', async () => {
  const { stdout, exitCode } = await verdicts(project.root, ['explain', 'tools-image']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^failed +scenario tools-image on unit/);
  for (const words of [
    'content (FAILURE)',
    '| no image\n           | ::error::forged',
    'https://example.com/spec',
    'No encoder yet.',
    `results/unit/${report.targets[0].run.id}/`,
    'Remedy: ',
  ]) {
    expect(stdout).toContain(words);
  }
});

test('--from needs no project, and answers the same from a file and a URL', async () => {
  const folder = makeFolder({ 'status.json': JSON.stringify(report) });
  const origin = await serveForTest((_, response) => response.end(JSON.stringify(report)));
  for (const from of [join(folder, 'status.json'), `${origin}/site/`]) {
    const ask = async (query) =>
      JSON.parse((await verdicts(folder, ['explain', query, '--json', '--from', from])).stdout).matches;
    expect(await ask('audio')).toMatchObject([
      {
        verdict: 'blocked',
        reason: { code: 'skipped', detail: 'needs a sound card' },
        remedy: expect.stringContaining('skip'),
      },
    ]);
    const [{ evidence }] = await ask('tools');
    expect(evidence).toMatchObject([
      { scenario: 'tools-image', message: expect.stringContaining('no image') },
      { verdict: 'passed' },
    ]);
  }
});

test('a typo exits 2 with the nearest id', async () => {
  const { exitCode, stderr, stdout } = await verdicts(project.root, ['explain', 'tools-imgae', '--json']);
  expect([exitCode, stdout]).toEqual([2, '']);
  expect(stderr).toContain('Did you mean "tools-image"?');
});
