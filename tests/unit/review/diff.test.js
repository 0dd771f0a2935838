import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffReports } from '../../../src/judge/diff.ts';
import { changesSchema } from '../../../src/model/changes.ts';
import { changesText } from '../../../src/terminal/changes.ts';
import { makeProject } from '../../support/project.js';

/** The changes between two states of a project, each `{ settings, claims, baseline, results, run }`. */
async function diff(before, after) {
  const reportOf = async ({ settings, claims = [], baseline = [], results, run }) => {
    const project = makeProject(settings);
    project.claims(claims);
    project.baseline(baseline);
    if (results) await project.record(results, run);
    return project.report();
  };
  return diffReports(await reportOf(before), await reportOf({ ...before, ...after }), 'base');
}

const rows = ({ results }) =>
  results.map(({ kind, unit, claim, scenario, check, target }) =>
    [kind, unit, claim, claim && target, scenario, check].filter(Boolean).join(' '),
  );
const rules = ({ policy }) => policy.map(({ kind, message }) => `${kind}: ${message}`);
const skipped = (message, code) => ({ only: { outcome: 'untested', message, code } });
const unit = (settings) => ({ targets: { unit: { format: 'junit', ...settings } } });

describe('results', () => {
  test.each([
    ['pass', 'fail', 'regressed', true],
    ['pass', 'skip', 'regressed', true],
    ['pass', undefined, 'vanished', true],
    ['fail', undefined, 'vanished', false],
    ['skip', 'fail', 'blocked-to-failed', false],
    ['fail', 'skip', 'failed-to-blocked', false],
    ['fail', 'pass', 'fixed', false],
    ['skip', 'pass', 'fixed', false],
    [undefined, 'fail', 'added', false],
  ])('%s to %s is %s', async (before, after, kind, regressed) => {
    const results = (word) => ({ results: { steady: 'pass', ...(word && { a: word }) } });
    const changes = await diff(results(before), results(after));
    expect(rows(changes)).toEqual([`${kind} scenario a`]);
    expect(changes).toMatchObject({ regressed, counts: { [kind]: { claim: 0, scenario: 1, check: 0 } } });
    expect(changesSchema.validate(changes)).toBe(true);
  });

  test('a check that regresses or vanishes counts, although its scenario reads the same', async () => {
    const changes = await diff(
      { results: { a: { one: 'fail', two: 'pass' }, b: { one: 'pass', two: 'pass' } } },
      { results: { a: { one: 'fail', two: 'fail' }, b: { one: 'pass' } } },
    );
    expect(rows(changes)).toEqual(['regressed check a two', 'vanished check b two']);
    expect(changes.regressed).toBe(true);
  });

  test('passes inside a failed scenario vanish with it', async () => {
    const changes = await diff(
      { results: { a: { one: 'fail', two: 'pass' }, b: 'pass' } },
      { results: { b: 'pass' } },
    );
    expect(rows(changes)).toEqual(['vanished check a two', 'vanished scenario a', 'vanished check a one']);
    expect(changes.regressed).toBe(true);
  });

  test('a check may change its name with its outcome', async () => {
    const results = (outcome, name) => ({ results: { a: { one: { outcome, name }, two: 'pass' } } });
    const changes = await diff(results('success', 'Accepts'), results('failure', 'Rejects'));
    expect(rows(changes)).toEqual(['regressed scenario a', 'regressed check a one']);
  });

  test('a claim comes first and counts once, with a row for its cell', async () => {
    const claims = [{ id: 'c', title: 'C', evidence: { target: 'unit', scenarios: 'a' } }];
    const changes = await diff({ claims, results: { a: 'pass' } }, { results: { a: 'fail' } });
    expect(rows(changes)).toEqual(['regressed claim c', 'regressed claim c unit', 'regressed scenario a']);
    expect(changesText(changes)).toMatch(/^Against base: 1 claim and 1 scenario regressed\./);
  });

  test('a reason changes with its code or its words', async () => {
    const changes = await diff(
      { results: { a: skipped('needs a GPU'), b: skipped('x') } },
      { results: { a: skipped('too flaky'), b: skipped('x', 'not-testable') } },
    );
    expect(rows(changes)).toEqual(['reason-changed scenario a', 'reason-changed scenario b']);
  });

  test.each([
    ['no server on 127.0.0.1:4312', 'no server on 127.0.0.1:51877'],
    ['gave up after 950 ms', 'gave up after 1.2 seconds'],
    ['closed at Mon Jan 4 09:00:01 UTC 2027', 'closed at Tue Feb 2 10:11:12 CET 2027'],
    ['missing /tmp/pytest-abc/x', 'missing C:\\Temp\\qwe\\x'],
    ['job 3f2a9c1e-77aa in tmpab_cd', 'job deadbeef in tmpxyzzy'],
  ])('"%s" and "%s" are one reason', async (before, after) => {
    const state = (message) => ({
      results: { a: skipped(message), b: { only: { outcome: 'failure', message } } },
    });
    expect(await diff(state(before), state(after))).toMatchObject({ results: [], policy: [] });
  });

  test('a stale base hides no regression, and staleness alone is none', async () => {
    const stale = { run: { settings: 'other' } };
    const regression = await diff({ results: { a: 'pass' }, ...stale }, { results: { a: 'skip' }, run: {} });
    expect(rows(regression)).toEqual(['regressed scenario a']);
    expect(regression.staleness).toEqual([{ target: 'unit', before: true, after: false }]);
    const outdated = await diff({ results: { a: 'pass' } }, stale);
    expect(changesText(outdated)).toContain('no regression so far, with 1 stale target');
    expect(outdated).toMatchObject({
      regressed: false,
      results: [],
      staleness: [{ target: 'unit', before: false, after: true }],
      totals: { scenarios: { passed: 0, blocked: 1 } },
    });
  });

  test('a base with no run is a first run, and losing every run is a regression', async () => {
    const settings = unit({ scenarios: ['a'] });
    expect(await diff({ settings }, { results: { a: 'fail' } })).toMatchObject({
      firstRun: true,
      regressed: false,
      results: [],
    });
    expect(rows(await diff({ settings, results: { a: 'pass' } }, { results: undefined }))).toEqual([
      'regressed scenario a',
    ]);
  });

  test('a control that starts to fail has not regressed', async () => {
    const settings = { targets: { unit: { format: 'junit' }, old: { format: 'junit', control: 'unit' } } };
    const changes = await diff(
      { settings, results: { a: 'pass' }, run: { target: 'old' } },
      { results: { a: 'fail' } },
    );
    expect(changes).toMatchObject({ regressed: false, results: [] });
  });

  test('it regresses exactly when something that passed no longer does', async () => {
    const results = fc.dictionary(
      fc.constantFrom('a', 'b', 'c', '__proto__'),
      fc.constantFrom('pass', 'fail', 'skip'),
      { minKeys: 1 },
    );
    const property = fc.asyncProperty(results, results, async (before, after) => {
      const lost = Object.entries(before).some(
        ([id, word]) => word === 'pass' && new Map(Object.entries(after)).get(id) !== 'pass',
      );
      expect((await diff({ results: before }, { results: after })).regressed).toBe(lost);
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });
});

describe('rules', () => {
  const results = { 'tools-a': 'pass', 'tools-b': { one: 'pass', two: 'pass' }, other: 'fail' };
  const entry = { target: 'unit', scenario: 'other', expect: 'failed', class: 'known-bug', reason: 'Later.' };
  const claims = (evidence, more) => [
    { id: 'c', title: 'C', evidence: { target: 'unit', ...evidence }, ...more },
  ];

  test.each([
    [{}, { reportOnly: true }, 'reportOnly is on'],
    [{}, { warnings: 'advisory' }, 'warnings are now advisory'],
    [{}, { allowBlocked: 'skipped' }, 'allowBlocked now has skipped'],
    [{ maxAge: '7d' }, { maxAge: '30d' }, 'maxAge went from 7 days to 30 days'],
    [{ scenarios: ['other'] }, {}, 'its list of scenarios is gone'],
    [{ maxAge: '7d' }, {}, 'maxAge went from 7 days to no limit'],
    [{ sources: ['src', 'lib'] }, { sources: ['src'] }, 'sources no longer has lib'],
    [{ sources: ['src'] }, { sources: ['src', '!src/a'] }, 'sources now has !src/a'],
  ])('%j to %j loosens the gate, and the reverse does not', async (before, after, words) => {
    const [strict, loose] = [before, after].map((each) => ({ results, settings: unit(each) }));
    expect(rules(await diff(strict, loose))).toEqual([expect.stringContaining(`gate-loosened: ${words}`)]);
    expect(rules(await diff(loose, strict))).toEqual([]);
  });

  test('baseline entries that are new, edited or gone', async () => {
    expect(rules(await diff({ results }, { baseline: [entry] }))).toEqual([
      'baseline-added: other, expected failed (known-bug): Later.',
    ]);
    expect(
      rules(await diff({ results, baseline: [{ ...entry, expires: '2999-01-01' }] }, { baseline: [entry] })),
    ).toEqual(['baseline-changed: other, expires went from 2999-01-01 to never']);
    const mustPass = { ...entry, scenario: 'tools-a', expect: 'passed' };
    expect(rules(await diff({ results, baseline: [mustPass, entry] }, { baseline: [] }))).toEqual([
      'gate-loosened: tools-a, its must-pass baseline entry is gone',
      'baseline-removed: other, no longer excused',
    ]);
  });

  test.each([
    [{ scenarios: 'tools-a' }, {}, 'it no longer names tools-b on unit'],
    [{ scenarios: ['tools-a', 'tools-b'] }, {}, undefined],
    [{}, {}, undefined],
    [{ scenarios: 'tools-*' }, { except: 'tools-b' }, 'it now leaves out tools-b'],
    [{ scenarios: 'tools-*', checks: ['tools-a', 'one'] }, {}, 'it no longer names tools-b:two on unit'],
  ])('evidence "tools-*" becomes %j %j', async (evidence, more, words) => {
    const changes = await diff(
      { results, claims: claims({ scenarios: 'tools-*' }) },
      { claims: claims(evidence, more) },
    );
    expect(rules(changes)).toEqual(words ? [`evidence-narrowed: ${words}`] : []);
  });

  test('a claim narrowed around a new failure', async () => {
    const changes = await diff(
      { results, claims: claims({ scenarios: 'tools-*' }) },
      { results: { ...results, 'tools-c': 'fail' }, claims: claims({ scenarios: ['tools-a', 'tools-b'] }) },
    );
    expect(rules(changes)).toEqual(['evidence-narrowed: it no longer names tools-c on unit']);
  });

  test('a removed target takes its passes with it', async () => {
    const changes = await diff(
      { results },
      { settings: { targets: { next: { format: 'junit' } } }, results: undefined },
    );
    expect(changes.policy.map(({ kind, target }) => [kind, target])).toEqual([
      ['target-removed', 'unit'],
      ['target-added', 'next'],
    ]);
    expect(changes).toMatchObject({ regressed: true, counts: { vanished: { scenario: 3 } } });
  });

  test('scenarios that leave the gate', async () => {
    const project = makeProject();
    await project.record(results);
    const [base, head] = [await project.report(), await project.report()];
    base.targets[0].policy.gateUnscored = true;
    head.targets[0].scenarios[2].scored = false;
    expect(rules(diffReports(base, head, 'base'))).toEqual([
      'gate-loosened: gateUnscored is off',
      'gate-loosened: no longer scored: other',
    ]);
  });

  test('another suite version', async () => {
    const run = (version) => ({ run: { suite: { name: 'tck', version } } });
    expect(rules(await diff({ results, ...run('1.0') }, run('1.1')))).toEqual([
      'suite-changed: from tck 1.0 to tck 1.1',
    ]);
  });
});
