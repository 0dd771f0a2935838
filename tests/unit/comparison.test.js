import { expect, test } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { loadChanges } from '../../src/report/base/base.ts';
import { commitAll } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const byId = (items) => Object.fromEntries(items.map((item) => [item.id, item]));
const words = ({ scenarios }) => scenarios.map((each) => each.reason?.code ?? each.verdict).join(' ');

async function compared(results, suite = { name: 'Spec' }, files = {}) {
  const targets = Object.fromEntries(Object.keys(results).map((id) => [id, { format: 'junit', suite }]));
  const project = makeProject({ targets }, files);
  for (const [target, found] of Object.entries(results)) {
    if (found) await project.record(found[0], { target, ...found[1] });
  }
  return project;
}

const whole = [{ one: 'pass', two: 'pass', three: 'fail' }];
const crash = [{}, { blocked: { code: 'no-result', detail: 'It crashed.' } }];

test('subjects on one suite owe all of its scenarios, in its order, and each keeps its column', async () => {
  const project = await compared({ few: [{ two: 'pass' }], whole, crashed: crash, idle: undefined });
  const { targets, comparisons, subjects } = await project.report();
  expect(targets.map(words)).toEqual([
    'not-run passed not-run',
    'passed passed failed',
    'no-result no-result no-result',
    'not-run not-run not-run',
  ]);
  expect(comparisons).toEqual([{ title: 'Spec', targets: ['few', 'whole', 'crashed', 'idle'] }]);
  expect(byId(subjects).few).toMatchObject({
    verdict: 'blocked',
    totals: { scenarios: { passed: 1, blocked: 2 } },
  });
});

test('the row with which one subject’s runner broke down is owed by no other', async () => {
  const omissions = [{ kind: 'runner-error', text: 'collection failure in tests.test_spec' }];
  const project = await compared({
    healthy: [{ one: 'pass' }],
    broken: [{ 'tests.test_spec': 'fail' }, { omissions }],
  });
  expect((await project.report()).targets.map(words)).toEqual(['passed', 'no-result failed']);
});

test.each([
  'Links > "after all" hook for "one"',
  'Links > (suite)',
  'Links > tearDownClass',
  'LinksTest > initializationError',
])('the failed hook %s is owed by no other, and a failed scenario is', async (hook) => {
  const project = await compared({
    healthy: [{ 'Links > one': 'pass' }],
    broken: [{ 'Links > one': 'pass', 'Links > two': 'fail', [hook]: 'fail' }],
  });
  expect((await project.report()).targets.map(words)).toEqual(['passed not-run', 'passed failed failed']);
});

test.each(['test_connection_setup', 'webhook hook order', 'setup', 'runs before each', 'TestMainLoop'])(
  'the failed scenario %s is owed by the others, though its name resembles a hook’s',
  async (name) => {
    const project = await compared({ a: [{ one: 'pass' }], b: [{ one: 'pass', [name]: 'fail' }] });
    expect(words((await project.report()).targets[0])).toBe('passed not-run');
  },
);

test('a failed scenario that has the name of a group is owed by the others', async () => {
  const project = await compared({
    a: [{ 'Links > one': 'pass' }],
    b: [{ 'Links > one': 'pass', Links: 'fail' }],
  });
  expect((await project.report()).targets.map(words)).toEqual(['passed not-run', 'passed failed']);
});

test('a scenario that is named like a hook is owed once any subject passes it', async () => {
  const project = await compared({
    a: [{ TestMain: 'pass' }],
    b: [{ TestMain: 'fail' }],
    c: [{ other: 'pass' }],
  });
  expect(words((await project.report()).targets[2])).toBe('not-run passed');
});

test('with no suite name, one that crashed still has a column', async () => {
  const project = await compared({ a: whole, b: whole, crashed: crash, other: [{ x: 'pass' }] }, {});
  expect((await project.report()).comparisons.map(({ targets }) => targets)).toEqual([['a', 'b', 'crashed']]);
});

test('suite versions that differ are marked, and a newer one does not owe what it dropped', async () => {
  const version = (number) => ({ suite: { name: 'Spec', version: number } });
  const project = await compared({
    old: [{ kept: 'pass', dropped: 'pass' }, version('1.9')],
    fresh: [{ kept: 'pass', added: 'pass' }, version('1.10')],
  });
  const { targets, comparisons } = await project.report();
  expect(targets.map(words)).toEqual(['passed passed not-run', 'passed passed']);
  expect(comparisons[0].suiteVersionsDiffer).toBe(true);
});

test.each([
  ['list.txt', '\uFEFFone\r\n two \r\n\r\nthree\r\n'],
  ['list.yaml', '- one\n- { id: two, group: Area, url: "https://spec.example/#2" }\n- three\n'],
])('the list in %s is owed by all, and a pass outside it is not scored', async (scenarios, text) => {
  const padded = [{ one: 'pass', mine: 'pass' }];
  const project = await compared(
    { padded, two: [{ two: 'pass' }] },
    { name: 'Spec', scenarios },
    { [scenarios]: text },
  );
  const counts = (await project.report()).targets.map((target) => target.counts.scenarios);
  expect(counts).toEqual(Array(2).fill({ passed: 1, failed: 0, blocked: 2 }));
});

test.each(['', 'list.txt'])('a git base has the suite’s list, with %j ignored', async (ignored) => {
  const files = { 'list.txt': 'one\ntwo\nthree', '.gitignore': ignored };
  const project = await compared({ whole }, { name: 'Spec', scenarios: 'list.txt' }, files);
  await commitAll(project.root);
  await project.record({ one: 'pass', three: 'fail' }, { target: 'whole' });
  const { results } = await loadChanges(await loadProject(project.root), await project.report(), 'HEAD');
  expect(results.map(({ kind, scenario }) => `${kind} ${scenario}`)).toEqual(['regressed two']);
});

test('a list that is missing or empty is an error', async () => {
  const suite = { name: 'Spec', scenarios: 'list.txt' };
  await expect(compared({ whole }, suite)).rejects.toThrow(/list\.txt", which does not exist/);
  await expect(compared({ whole }, suite, { 'list.txt': '\n' })).rejects.toThrow(/lists no scenario/);
});

test('a claim has a verdict for each subject, and selects by area and by subject', async () => {
  const list = '[{ id: one, group: Tabs }, { id: two, group: Tabs }, { id: three, group: Links }]';
  const results = { a: whole, b: [{ one: 'fail', two: 'pass', three: 'pass' }] };
  const project = await compared(results, { name: 'Spec', scenarios: 'list.yaml' }, { 'list.yaml': list });
  project.claims([
    { id: 'tabs', title: 'Tabs', evidence: { group: 'Tabs' } },
    { id: 'above', title: 'Above', evidence: { claim: 'tabs' } },
    { id: 'links', title: 'Links', evidence: { subject: 'b', group: 'Li*' } },
    { id: 'typo', title: 'Typo', evidence: { subject: 'b', group: 'Tbas' } },
  ]);
  const { claims, subjects } = await project.report();
  const perSubject = [
    { id: 'a', verdict: 'passed' },
    { id: 'b', verdict: 'failed' },
  ];
  expect(claims.map((claim) => claim.subjects ?? claim.verdict)).toEqual([
    perSubject,
    perSubject,
    'passed',
    'blocked',
  ]);
  expect(subjects.map(({ totals }) => totals.claims.passed)).toEqual([2, 1]);
});

test('an area that a run lacks passes nothing', async () => {
  const project = await compared({ a: [{ one: 'pass' }] });
  project.claims([{ id: 'tabs', title: 'Tabs', evidence: { target: 'a', group: 'Tabs' } }]);
  expect((await project.report()).claims[0].reason.code).toBe('not-run');
});

test('the suites of one project are not several subjects', async () => {
  const project = await compared({ unit: [{ a: 'pass' }], e2e: [{ b: 'pass' }] }, {});
  expect((await project.report()).subjects).toBeUndefined();
});

test('a scenario that joins the suite’s list is a change, with no new run', async () => {
  const project = await compared({ whole }, { name: 'Spec', scenarios: 'list.txt' }, { 'list.txt': 'one' });
  await commitAll(project.root);
  project.write({ 'list.txt': 'one\nfour' });
  const { results } = await loadChanges(await loadProject(project.root), await project.report(), 'HEAD');
  expect(results.map(({ scenario }) => scenario)).toEqual(['four']);
});
