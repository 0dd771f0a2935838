import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planBaselineUpdate } from '../../../src/judge/baseline-update.ts';
import { judgeReport } from '../../../src/judge/report.ts';
import { loadFormat } from '../../../src/suites/index.ts';
import { InputError } from '../../../src/util/problem.ts';
import { makeFolder, rewriteFile } from '../../support/cli.js';
import { targetOf } from '../suites/reading.js';

const known = (scenario, expected = 'failed') => ({
  ...{ target: 'unit', scenario, expect: expected, class: 'known-bug', reason: 'Known.' },
  place: { file: 'baseline.yaml', line: 1 },
});
const claims = [{}, { scenarios: ['ok*'] }, { scenarios: ['ok'], checks: ['*'] }, { scenarios: ['ok'] }].map(
  (selector, index) => ({ id: `c${index}`, title: 'Claim', evidence: [{ target: 'unit', ...selector }] }),
);

async function judgeFacts(format, { facts, provenance }, { run: more, baseline = [], ...settings } = {}) {
  const reader = await loadFormat(format);
  const now = new Date();
  const run = { origin: 'run', resultFormat: format, startedAt: now.toISOString(), timeSource: 'clock' };
  Object.assign(run, provenance, more);
  const findings = reader.interpret?.(facts, run) ?? facts.scenarios;
  const current = { id: 'run', run, findings, exitStatuses: reader.exitStatuses?.(facts, run) };
  const targets = [{ target: targetOf({ format, ...settings }), current }];
  return judgeReport({ title: 'Status', targets, claims, baseline, now });
}

async function judge(format, files, options) {
  const folder = makeFolder(typeof files === 'string' ? { report: files } : files);
  const paths = [typeof files === 'string' ? join(folder, 'report') : folder];
  return judgeFacts(format, await (await loadFormat(format)).read(paths, {}, folder), options);
}

const causes = ({ gate }) => gate.causes.map(({ cause }) => cause);
const cases = '<testcase name="ok"/><testcase name="bad"><failure/></testcase>';
const junit = (attributes = '', more = '') => `<testsuites ${attributes}>${cases}${more}</testsuites>`;
const tests = [
  { name: 'ok', status: 'passed' },
  { name: 'bad', status: 'failed' },
];
const ctrf = (summary) => JSON.stringify({ results: { summary, tests } });
const tap = 'ok 1 ok\nnot ok 2 bad\n';
const exit = (code) => ({ exit: { code } });

describe('with its one failure in the baseline, a run is', () => {
  test.each([
    ['exit status 1', 'junit', junit(), exit(1)],
    ['nextest’s status 100', 'junit', junit('name="nextest-run"'), exit(100)],
    ['a status that the target lists', 'junit', junit(), exit(2), { failureExitCodes: 2 }],
    ['more tests than cases, as Catch2 counts them', 'junit', junit('tests="40" failures="1"')],
    ['two failed assertions in one case', 'junit', junit('failures="2"').replace('<failure/>', '$&$&')],
    ['a file of another kind beside it', 'junit', { 'r.xml': junit(), 'coverage.xml': '<coverage/>' }],
    ['a limit on failures that it did not reach', 'junit', junit(), { command: 'pytest -rx --maxfail=10' }],
  ])('green with %s', async (_name, format, files, run, settings) => {
    expect(causes(await judge(format, files, { run, baseline: [known('bad')], ...settings }))).toEqual([]);
  });

  test.each([
    ['exit status 2', 'junit', junit(), exit(2)],
    ['exit status 3', 'tap', `1..2\n${tap}`, exit(3)],
    ['exit status 137', 'ctrf', ctrf(), exit(137)],
    ['a signal', 'junit', junit(), { exit: { signal: 'SIGKILL' } }],
    ['a flag that stops at the first failure', 'junit', junit(), { command: 'python -m pytest -qx tests' }],
    ['more failures in its JUnit totals', 'junit', junit('failures="1" errors="1"')],
    ['more skips in its JUnit totals', 'junit', junit('skipped="1"')],
    ['more failures in its CTRF totals', 'ctrf', ctrf({ tests: 3, failed: 2 })],
    ['a nameless case', 'junit', junit('', '<testcase time="0.000"/>')],
    ['a bail-out', 'tap', `${tap}Bail out! no disk\n`],
    ['a bail-out after the whole plan', 'tap', `1..2\n${tap}Bail out!\n`],
    ['too few tests for its plan', 'tap', `1..3\n${tap}`],
    ['the output of prove, cut after a file', 'tap', `t/a.t .. \n1..2\n${tap}`],
    ['no plan', 'tap', tap],
    ['a shard that holds a stack trace', 'tap', { 'a.tap': `1..2\n${tap}`, 'b.tap': 'Error: boom\n  at x' }],
    ['a shard that holds an error', 'ctrf', { 'shard-1.json': ctrf(), 'shard-2.json': '{"error":"boom"}' }],
  ])('incomplete with %s', async (_name, format, files, run) => {
    const allowBlocked = ['not-run', 'no-result', 'inconclusive'];
    const baseline = [known('bad'), known('gone'), known('(run)', 'blocked')];
    const report = await judge(format, files, { run, baseline, allowBlocked });
    expect(causes(report)).toEqual(['incomplete']);
    expect(report.claims.map(({ verdict }) => verdict)).toEqual(['failed', 'blocked', 'blocked', 'passed']);
    expect(planBaselineUpdate(report, baseline, false)).toEqual({ revisions: [], additions: [] });
  });
});

test('no area of an incomplete run passes', async () => {
  const report = await judge('junit', '<testsuite name="s"><testcase name="ok"/></testsuite>', {
    run: exit(1),
  });
  expect(report.targets[0].groups.find(({ id }) => id === 's').verdict).toBe('blocked');
});

describe('`baseline`', () => {
  test.each([
    ['pytest', '<error message="collection failure"/>'],
    ['any runner', '<failure message="SyntaxError"/>'],
  ])('keeps the entries of a file that %s could not load', async (_runner, result) => {
    const baseline = [known('bad'), known('in the file')];
    const files = junit('', `<testcase name="file">${result}</testcase>`);
    const first = planBaselineUpdate(await judge('junit', files, { baseline }), baseline, false);
    const again = await judge('junit', files, { baseline: [...baseline, ...first.additions] });
    expect([first.revisions, planBaselineUpdate(again, baseline, false).revisions]).toEqual([[], []]);
  });

  test('drops an entry that a sound run lacks', async () => {
    const baseline = [known('bad'), known('gone')];
    const { revisions } = planBaselineUpdate(await judge('junit', junit(), { baseline }), baseline, false);
    expect(revisions).toMatchObject([{ entry: { scenario: 'gone' }, replacements: [] }]);
  });

  test('writes no reason for a program that was not found, or for a time-out', async () => {
    const check = (id, more) => ({
      id,
      checks: [{ id, outcome: 'untested', raw: 'x', message: 'Why.', ...more }],
    });
    const scenarios = [
      check('ok', { outcome: 'success' }),
      check('skip'),
      check('absent', { code: 'needs-infrastructure', observed: true }),
      check('slow', { code: 'timed-out' }),
    ];
    const { additions } = planBaselineUpdate(await judgeFacts('ctrf', { facts: { scenarios } }), [], false);
    expect(additions.map(({ reason }) => reason)).toEqual(['Why.', '', '']);
  });
});

describe('a run that version 0.1.0 stored is incomplete with', () => {
  const result = (id, outcome) => ({ id, checks: [{ id: 'test', outcome, raw: outcome }] });
  const row = (id, code) => ({
    id,
    checks: [{ id: 'test', outcome: 'untested', raw: 'absent', code, message: 'Why.', observed: true }],
  });

  test.each([
    ['an exit status that a failure was taken to explain', [], exit(3)],
    ['`blocked`', [], { blocked: { code: 'timed-out', detail: 'Too slow.' } }],
    ['an exit row', [row('(exit status)', 'inconclusive')]],
    ['a bail-out row', [row('(bail-out)', 'not-run')]],
    ['a row for a planned test', [row('test 3', 'not-run')]],
    ['a row for missing cases', [row('suite > (missing cases)', 'no-result')]],
    ['a nameless pass', [result('(unnamed)', 'success')]],
    [
      'a notice of totals',
      [],
      { notices: ['The totals of a report count a failure that none of its cases shows.'] },
    ],
    ['a notice of a shard', [], { notices: ['Files of another format were passed over: b.tap.'] }],
  ])('%s', async (_name, rows, run) => {
    const facts = { scenarios: [result('ok', 'success'), result('bad', 'failure'), ...rows] };
    const baseline = [known('bad'), ...rows.map(({ id }) => known(id, 'blocked'))];
    expect(causes(await judgeFacts('junit', { facts }, { run, baseline }))).toEqual(['incomplete']);
  });
});

describe('cutting a report short never turns a red gate green', () => {
  const count = (list, wanted) => list.filter(({ status }) => status === wanted).length;
  const summary = (list) => ({ failed: count(list, 'failed'), skipped: count(list, 'skipped') });
  const elements = { passed: '', failed: '<failure/>', skipped: '<skipped/>' };
  const point = ({ name, status }, index) =>
    `${status === 'failed' ? 'not ok' : 'ok'} ${index + 1} ${name}${status === 'skipped' ? ' # SKIP' : ''}\n`;
  /** Each writes the tests in `held`, with the totals of `all`. */
  const writers = [
    [
      'junit',
      (held, all) =>
        `<testsuite tests="${all.length}" failures="${count(all, 'failed')}" skipped="${count(all, 'skipped')}">${held
          .map(({ name, status }) => `<testcase name="${name}">${elements[status]}</testcase>`)
          .join('')}</testsuite>`,
    ],
    ['ctrf', (held, all) => JSON.stringify({ results: { summary: summary(all), tests: held } })],
    [
      'openresponses',
      (held, all) =>
        JSON.stringify({
          summary: summary(all),
          results: held.map(({ name, status }) => ({ id: name, status })),
        }),
    ],
    ['tap', (held, all) => `${held.map(point).join('')}1..${all.length}\n`],
    // With its plan first, a stream that is cut inside its last line reads as one saved with no final line feed.
    ['tap', (held, all) => `1..${all.length}\n${held.map(point).join('')}`, { lastIsNoSkip: true }],
  ];
  const status = fc.constantFrom('passed', 'passed', 'failed', 'skipped');
  const world = fc.record({
    list: fc.array(fc.record({ status, isKnown: fc.boolean() }), { minLength: 1, maxLength: 5 }),
    allowBlocked: fc.subarray(['skipped', 'not-run', 'no-result', 'inconclusive']),
    position: fc.nat(),
    ending: fc.oneof(
      fc.constantFrom(undefined, { code: 0 }, { code: 1 }, { signal: 'SIGKILL' }, { timedOut: true }),
      fc.record({ code: fc.nat(255) }),
    ),
  });

  test.each(writers)('%s', async (format, write, { lastIsNoSkip } = {}) => {
    const path = join(makeFolder(), 'report');
    const reader = await loadFormat(format);
    const seen = { red: 0, green: 0 };
    const property = fc.asyncProperty(world, async ({ list, allowBlocked, position, ending }) => {
      const all = list.map((each, index) => ({ ...each, name: `t${index}.` }));
      fc.pre(!lastIsNoSkip || all.at(-1).status !== 'skipped');
      const baseline = all
        .filter((each) => each.isKnown && each.status !== 'passed')
        .map((each) => known(each.name, each.status === 'failed' ? 'failed' : 'blocked'));
      async function gate(text, exit) {
        rewriteFile(path, text);
        try {
          const options = { baseline, allowBlocked: [...allowBlocked, 'timed-out'], run: { exit } };
          return (await judgeFacts(format, await reader.read([path], {}, '.'), options)).gate.state;
        } catch (error) {
          // `run` records an unreadable report as incomplete, and `ingest` refuses it.
          if (error instanceof InputError) return 'red';
          throw error;
        }
      }
      const whole = write(all, all);
      const state = await gate(whole);
      seen[state]++;
      if (state === 'green') return;
      const fewer = all.slice(0, position % all.length);
      expect(await gate(whole.slice(0, position % whole.length), ending)).toBe('red');
      expect(await gate(write(fewer, all), ending)).toBe('red');
      // A runner that is stopped may still write a tidy report of what it ran. Only its exit status tells.
      if (ending && ending.code !== 0 && ending.code !== 1 && ending.code !== count(fewer, 'failed'))
        expect(await gate(write(fewer, fewer), ending)).toBe('red');
    });
    await fc.assert(property, { seed: 2027, numRuns: 250 });
    expect(Math.min(seen.red, seen.green)).toBeGreaterThan(30);
  });
});
