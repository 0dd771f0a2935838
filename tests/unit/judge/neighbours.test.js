// Neighbouring scenarios share their lists of checks. What holds for one must not reach the others.
import { expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';
import { read } from '../suites/reading.js';

const alike = (checks) => ({ a: checks, b: checks, c: checks });

test('a baseline entry marks the check of its own scenario alone', async () => {
  const project = makeProject();
  project.baseline([
    { target: 'unit', scenario: 'b', check: 'sum', expect: 'passed', class: 'contract', reason: 'Needed.' },
  ]);
  await project.record(alike({ sum: 'pass' }));
  const [{ scenarios }] = (await project.report()).targets;
  expect(scenarios.map(({ checks }) => checks[0].inBaseline)).toEqual([undefined, true, undefined]);
});

test.each(['a', 'b'])('a skip that does not apply to %s still blocks the others', async (scenario) => {
  const project = makeProject();
  const terms = { check: 'tls', expect: 'blocked', class: 'not-applicable', reason: 'No TLS.' };
  project.baseline([{ target: 'unit', scenario, ...terms }]);
  await project.record(alike({ sum: 'pass', tls: 'skip' }));
  const [{ scenarios }] = (await project.report()).targets;
  expect(scenarios.filter(({ verdict }) => verdict === 'passed').map(({ id }) => id)).toEqual([scenario]);
});

test('a test that is reported again as failed leaves its neighbours passed', async () => {
  const passes = ['a', 'b', 'c'].map((name) => `<testcase name="${name}"/>`).join('');
  const report = `<testsuite>${passes}<testcase name="b"><failure/></testcase><testcase name="d"/></testsuite>`;
  const { verdicts, counts } = await read('junit', report);
  expect(verdicts).toEqual({ a: 'passed', b: 'failed', c: 'passed', d: 'passed' });
  expect(counts.checks).toEqual({ passed: 4, failed: 1, blocked: 0 });
});
