import { describe, expect, test } from 'vitest';
import { makeProject } from '../../support/project.js';

const unit = (settings) => ({ targets: { unit: { format: 'junit', ...settings } } });
const entry = (fields) => ({
  target: 'unit',
  scenario: 'a',
  expect: 'failed',
  class: 'known-bug',
  reason: 'Known.',
  ...fields,
});

async function expectRedThenGreen(project, cause, mend, state = 'green') {
  expect(await project.causes()).toEqual([cause]);
  await mend();
  expect((await project.report()).gate).toMatchObject({ state, causes: [] });
}

async function recorded(results, { settings, baseline = [], files, provenance } = {}) {
  const project = makeProject(settings, files);
  project.baseline(baseline);
  await project.record(results, provenance);
  return project;
}

describe('the gate goes red, then green, for', () => {
  test('a target with no run', async () => {
    const project = makeProject();
    await expectRedThenGreen(project, 'no-run', () => project.record({ a: 'pass' }));
  });

  test('a failure, which still reads failed once it is in the baseline', async () => {
    const project = await recorded({ a: 'fail' });
    await expectRedThenGreen(project, 'unexpected-failure', () => project.baseline([entry()]));
    expect((await project.report()).targets[0].scenarios[0]).toMatchObject({
      verdict: 'failed',
      inBaseline: true,
    });
  });

  test('a warning', async () => {
    const project = await recorded({ a: { x: 'pass', y: 'warn' } });
    await expectRedThenGreen(project, 'unexpected-failure', () =>
      project.configure(unit({ warnings: 'advisory' })),
    );
  });

  test('a blocked result', async () => {
    const project = await recorded({ a: 'skip', b: 'pass' });
    await expectRedThenGreen(project, 'unexpected-block', () =>
      project.configure(unit({ allowBlocked: ['skipped'] })),
    );
  });

  test('a run in which nothing passed or failed, although its blocks are allowed', async () => {
    const project = await recorded({ a: 'skip' }, { settings: unit({ allowBlocked: 'skipped' }) });
    await expectRedThenGreen(project, 'nothing-tested', () => project.record({ a: 'skip', b: 'pass' }));
  });

  test('a run that holds nothing, although an older one passed', async () => {
    const project = await recorded({ a: 'pass' });
    await project.record({});
    await expectRedThenGreen(project, 'incomplete', () => project.record({ a: 'pass' }));
  });

  test('a run that stopped short after only passes', async () => {
    const project = await recorded(
      { a: 'pass' },
      { provenance: { blocked: { code: 'timed-out', detail: 'Too slow.' } } },
    );
    await expectRedThenGreen(project, 'incomplete', () => project.record({ a: 'pass' }));
  });

  test('an expected scenario that is missing', async () => {
    const project = await recorded({ a: 'pass' }, { settings: unit({ scenarios: ['a', 'b'] }) });
    await expectRedThenGreen(project, 'unexpected-block', () => project.record({ a: 'pass', b: 'pass' }));
  });

  test('a newly failing check beside one in the baseline', async () => {
    const project = await recorded({ a: { x: 'fail', y: 'fail' } }, { baseline: [entry({ check: 'x' })] });
    await expectRedThenGreen(project, 'unexpected-failure', () =>
      project.record({ a: { x: 'fail', y: 'pass' } }),
    );
  });

  test('a code that is not allowed beside one that is', async () => {
    const late = { outcome: 'untested', code: 'timed-out' };
    const project = await recorded(
      { a: { x: 'skip', y: late }, b: 'pass' },
      { settings: unit({ allowBlocked: 'skipped' }) },
    );
    await expectRedThenGreen(project, 'unexpected-block', () =>
      project.record({ a: { x: 'skip', y: 'pass' } }),
    );
  });

  test.each([
    ['now-passes', { a: 'pass' }, {}, []],
    ['never-ran', { b: 'pass' }, {}, []],
    ['other-verdict', { a: 'skip', b: 'pass' }, {}, [entry({ expect: 'blocked' })]],
    [
      'other-verdict',
      { a: 'skip', b: 'pass' },
      { expect: 'blocked', code: 'not-built' },
      [entry({ expect: 'blocked', code: 'skipped' })],
    ],
    ['needs-reason', { a: 'fail' }, { reason: ' ' }, [entry()]],
    ['expired', { a: 'fail' }, { expires: '2020-01-01' }, [entry({ expires: '2999-01-01' })]],
  ])('a baseline entry: %s', async (cause, results, fields, mended) => {
    const project = await recorded(results, { baseline: [entry(fields)] });
    await expectRedThenGreen(project, cause, () => project.baseline(mended));
  });

  test('a must-pass entry that was skipped, even where skips are allowed', async () => {
    const options = { settings: unit({ allowBlocked: 'skipped' }), baseline: [entry({ expect: 'passed' })] };
    const project = await recorded({ a: 'skip', b: 'pass' }, options);
    await expectRedThenGreen(project, 'must-pass', () => project.record({ a: 'pass' }));
  });

  test('a guard that does not pass', async () => {
    const project = await recorded(
      { a: 'fail' },
      { baseline: [entry({ guard: { target: 'unit', scenarios: 'g' } })] },
    );
    await expectRedThenGreen(project, 'guard-not-passed', () => project.record({ a: 'fail', g: 'pass' }));
  });

  test('a stale guard on a target that the gate leaves out', async () => {
    const targets = {
      unit: { format: 'junit' },
      side: { format: 'junit', reportOnly: true, sources: 'g.py' },
    };
    const project = await recorded(
      { a: 'fail' },
      { settings: { targets }, files: { 'g.py': 'one' }, baseline: [entry({ guard: { target: 'side' } })] },
    );
    const record = () => project.record({ g: 'pass' }, { target: 'side' });
    await record();
    project.write({ 'g.py': 'two' });
    await expectRedThenGreen(project, 'guard-not-passed', record);
  });

  test('an entry reviewed on another suite version', async () => {
    const provenance = { suite: { name: 'suite', version: '2.0' } };
    const project = await recorded({ a: 'fail' }, { baseline: [entry({ reviewedOn: '1.0' })], provenance });
    await expectRedThenGreen(project, 'needs-review', () => project.baseline([entry({ reviewedOn: '2.0' })]));
  });

  test('changed sources', async () => {
    const project = await recorded(
      { a: 'pass' },
      { settings: { sources: 'src/**' }, files: { 'src/a.py': 'one' } },
    );
    project.write({ 'src/a.py': 'two' });
    await expectRedThenGreen(project, 'stale', () => project.record({ a: 'pass' }));
  });

  test('changed settings', async () => {
    const project = await recorded({ a: 'pass' }, { settings: unit({ command: 'one' }) });
    project.configure(unit({ command: 'two' }));
    await expectRedThenGreen(project, 'stale', () => project.record({ a: 'pass' }));
  });

  test('another suite version', async () => {
    const ranOn = (version) => ({ suite: { name: 'junit', version } });
    const project = await recorded(
      { a: 'pass' },
      { settings: unit({ suite: '2.0' }), provenance: ranOn('1.0') },
    );
    await expectRedThenGreen(project, 'stale', () => project.record({ a: 'pass' }, ranOn('2.0')));
  });

  test('a run past maxAge', async () => {
    const project = await recorded(
      { a: 'pass' },
      { settings: { maxAge: '7d' }, provenance: { startedAt: '2020-01-01T00:00:00Z' } },
    );
    await expectRedThenGreen(project, 'stale', () => project.record({ a: 'pass' }));
  });

  test('a control that did not fail, and which stays out of the totals', async () => {
    const settings = { targets: { unit: { format: 'junit' }, old: { format: 'junit', control: 'unit' } } };
    const project = await recorded({ a: 'pass' }, { settings });
    await project.record({ a: 'skip' }, { target: 'old' });
    await expectRedThenGreen(project, 'control-did-not-fail', () =>
      project.record({ a: 'fail' }, { target: 'old' }),
    );
    expect((await project.report()).totals.scenarios).toEqual({ passed: 1, failed: 0, blocked: 0 });
  });

  test('a target with nothing scored', async () => {
    const tasks = { format: 'mcp', role: 'server', protocol: '2026-07-28', scenarios: 'tasks-lifecycle' };
    const project = await recorded({ 'tasks-lifecycle': 'pass' }, { settings: unit(tasks) });
    await expectRedThenGreen(project, 'nothing-scored', () =>
      project.configure(unit({ ...tasks, gateUnscored: true })),
    );
  });

  test('a failure, until its target is report-only', async () => {
    const project = await recorded({ a: 'fail' });
    await expectRedThenGreen(
      project,
      'unexpected-failure',
      () => project.configure(unit({ reportOnly: true })),
      'none',
    );
  });
});

test.each([
  ['81eb1c3', { version: '0.2.0', commit: '81eb1c3edaed87d7fd58' }, []],
  ['0.2.0+81eb1c3', { version: '0.2.0', commit: '81eb1c3edaed87d7fd58' }, []],
  ['81eb1c3edaed87d7fd58', { version: '81eb1c3' }, []],
  ['0.2.0', { version: '0.2.0', commit: '81eb1c3edaed87d7fd58' }, ['needs-review']],
  ['81eb1c4', { commit: '81eb1c3edaed87d7fd58' }, ['needs-review']],
  ['0.2', { version: '0.2.0' }, ['needs-review']],
])('an entry reviewed on %s, and a run of %j', async (reviewedOn, suite, causes) => {
  const provenance = { suite: { name: 'suite', ...suite } };
  const project = await recorded({ a: 'fail' }, { baseline: [entry({ reviewedOn })], provenance });
  expect(await project.causes()).toEqual(causes);
});

test('staleness blocks passes, names the last result, and leaves failures failed', async () => {
  const provenance = { startedAt: '2020-03-04T00:00:00Z', commit: 'abcdef0123456789' };
  const project = await recorded({ a: 'pass', b: 'fail' }, { settings: { maxAge: '1d' }, provenance });
  const [passed, failed] = (await project.report()).targets[0].scenarios;
  expect(passed.reason).toEqual({
    code: 'stale',
    detail: expect.stringContaining('Last passed on 2020-03-04 at abcdef0'),
  });
  expect(passed.checks[0].verdict).toBe('blocked');
  expect(failed.verdict).toBe('failed');
});

test('a skipped check leaves the roll-up only while its not-applicable entry holds', async () => {
  const exemption = entry({ check: 'y', expect: 'blocked', class: 'not-applicable' });
  const project = await recorded({ a: { x: 'pass', y: 'skip' } }, { baseline: [exemption] });
  const scenario = async () => (await project.report()).targets[0].scenarios[0];
  expect(await scenario()).toMatchObject({
    verdict: 'passed',
    checks: [{}, { verdict: 'blocked', outsideRollUp: 'baseline' }],
  });
  project.baseline([{ ...exemption, expires: '2020-01-01' }]);
  expect((await scenario()).verdict).toBe('blocked');
});

describe('a suite’s own expected-failures file', () => {
  const file = [
    '# SPDX-License-Identifier: MIT',
    '# Never answered.',
    'server:',
    '  - ping',
    '  # No sessions',
    '  # in this build.',
    '  - tools-list',
    '  - prompts-list:y',
    '',
    '  - elsewhere # Only in the next version.',
    'client: []',
  ].join('\r\n');
  const settings = unit({
    format: 'mcp',
    role: 'server',
    protocol: '2025-11-25',
    baseline: 'known.yml',
    scenarios: ['tools-list', 'prompts-list', 'ping'],
  });

  test('accepts failed or blocked, with the comment above a group as its reason', async () => {
    const results = { 'tools-list': 'skip', 'prompts-list': { x: 'pass', y: 'fail' }, ping: 'fail' };
    const { gate, baseline } = await (
      await recorded(results, { settings, files: { 'known.yml': file } })
    ).report();
    expect(baseline.map(({ scenario, check, reason, state }) => [scenario, check, reason, state])).toEqual([
      ['ping', undefined, 'Never answered.', 'holds'],
      ['tools-list', undefined, 'No sessions in this build.', 'holds'],
      ['prompts-list', 'y', 'No sessions in this build.', 'holds'],
      ['elsewhere', undefined, 'Only in the next version.', 'outside-set'],
    ]);
    expect(gate).toMatchObject({
      state: 'green',
      notices: [{ scenario: 'elsewhere', file: 'known.yml', line: 10 }],
    });
  });

  test('with neither section is an error', async () => {
    const project = makeProject(settings, { 'known.yml': 'known_issues: []\n' });
    await expect(project.report()).rejects.toThrow(/known\.yml:1:1: has neither `server:` nor `client:`/);
  });
});
