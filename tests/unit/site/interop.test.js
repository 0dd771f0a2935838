import { describe, expect, test } from 'vitest';
import { loadProject } from '../../../src/config/load.ts';
import { checkPages } from '../../../src/prose/project.ts';
import { fillDescription } from '../../../src/site/directives/description.ts';
import { makeProject } from '../../support/project.js';
import { render } from '../../support/views.js';
import { read, verdictsOf } from '../suites/reading.js';

const interop = [
  {
    ...{ scenarios: 'tls *', title: 'Chain verification and `ALPN`', group: 'TLS' },
    ...{ peer: { name: 'openssl', version: 3.5 }, where: 'CI job tls', appliesTo: 'after 0.1.0' },
  },
  { scenarios: ['curl json', 'curl sse'], peer: 'curl' },
];
const settings = (unit) => ({
  subjects: { sdk: { title: 'Acme SDK' } },
  targets: { unit: { subject: 'sdk', ...unit } },
});
const rowsOf = async (project) =>
  (await project.report()).targets[0].interop.map((row) => [row.peer.name, row.reason?.code ?? row.verdict]);
const down = { blocked: { code: 'subject-unreachable', detail: 'It exited.' } };

test('any format’s scenarios name a peer, where they run and what they apply to', async () => {
  const project = makeProject(settings({ format: 'junit', interop }));
  project.claims([
    { id: 'old', title: 'TLS 1.0', group: 'TLS', blocked: { code: 'by-design', detail: 'It is insecure.' } },
  ]);
  await project.record({ 'tls a': 'pass', 'tls b': 'pass', 'curl json': 'fail', unrelated: 'skip' });
  expect(await rowsOf(project)).toEqual([
    ['openssl', 'passed'],
    ['curl', 'failed'],
    ['curl', 'not-run'],
  ]);
  const page = (await render(project)).file('interoperability.md');
  expect(page).toMatch(/openssl.*3\.5.*`ALPN`.*CI job tls.*after 0\.1\.0.*Acme SDK.*passed/);
  expect(page).toMatch(/Known gaps[^]*curl sse[^]*Left out by design[^]*It is insecure/);
  expect(page).not.toMatch(/unrelated|Build it/);

  await project.record({ 'tls a': 'pass' }, down);
  expect((await rowsOf(project))[0]).toEqual(['openssl', 'subject-unreachable']);
});

test('the page of named commands stays when the subject is down', async () => {
  const checks = [{ id: 'h2', title: 'HTTP/2 is served', peer: { name: 'curl' }, command: 'true' }];
  const project = makeProject(settings({ format: 'exit-code', checks }));
  await project.record({}, { ...down, resultFormat: 'exit-code' });
  expect((await render(project)).file('interoperability.md')).toMatch(
    /curl.*HTTP\/2 is served.*Acme SDK.*subject unreachable/,
  );
});

describe('wildcards in a target’s `scenarios`', () => {
  const scenarios = ['auth *', 'pay *', 'ping'];

  test.each([
    ['junit', '<testsuite><testcase name="auth a"/><testcase name="other"/></testsuite>'],
    ['tap', '1..2\nok 1 auth a\nok 2 other\n'],
    [
      'openresponses',
      JSON.stringify({ results: ['auth a', 'other'].map((id) => ({ id, status: 'passed' })) }),
    ],
  ])('each need a result in %s', async (format, content) => {
    expect((await read(format, content, { scenarios })).verdicts).toEqual({
      ...{ 'auth a': 'passed', other: 'passed' },
      ...{ 'pay *': 'not-run', ping: 'not-run' },
    });
  });

  test('choose among named commands', async () => {
    const checks = ['auth a', 'other'].map((id) => ({ id, title: id, command: 'true' }));
    const project = makeProject({ targets: { unit: { format: 'exit-code', checks, scenarios: 'auth *' } } });
    expect(verdictsOf((await project.report()).targets[0].scenarios)).toEqual({ 'auth a': 'not-run' });
    project.configure({ targets: { unit: { format: 'exit-code', checks, scenarios } } });
    await expect(project.report()).rejects.toThrow('"pay *" matches no check');
  });

  test('let a claim name what they match, and leave no claim on what is missing passed', async () => {
    const project = makeProject({ targets: { unit: { format: 'junit', scenarios } } });
    const claim = (id, ids) => ({ id, title: id, evidence: { target: 'unit', scenarios: ids } });
    project.claims([claim('one', 'auth a'), claim('two', ['auth a', 'auth b'])]);
    await project.record({ 'auth a': 'pass', 'pay a': 'pass', ping: 'pass' });
    const { claims, gate } = await project.report();
    expect([verdictsOf(claims), gate.state]).toEqual([{ one: 'passed', two: 'not-run' }, 'green']);
  });
});

test('a description takes counts, and leaves other colons alone', async () => {
  const project = makeProject();
  await project.record({ a: 'pass', b: 'skip' });
  const page = (description) => `---\ntitle: About\ndescription: '${description}'\n---\n`;
  project.write({
    'content/good.md': page('It had :count{target=unit}.'),
    'content/bad.md': page(':count{target=nuit}'),
  });
  const problems = await checkPages(await loadProject(project.root), await project.report());
  expect(problems.map(({ file }) => file)).toEqual(['content/bad.md']);
  const context = { report: await project.report(), history: [], address: { base: '/', prefix: '' } };
  expect(fillDescription('Résumé 😀 at 10:30: :count{target=unit}, or :count[passed] *ok*.', context)).toBe(
    'Résumé 😀 at 10:30: 1 passed, 0 failed, 1 blocked of 2 scenarios, or 1 *ok*.',
  );
});
