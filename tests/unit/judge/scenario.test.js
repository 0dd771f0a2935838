import { describe, expect, test } from 'vitest';
import { judgeFindings } from '../../../src/judge/scenario.ts';
import { scenariosOf } from '../../support/project.js';

const judge = (results, options) => judgeFindings(scenariosOf(results), { warnings: 'fail', ...options });
const word = (result) => result.reason?.code ?? result.verdict;
const one = (checks, options) => judge({ s: checks }, options)[0];

describe('a scenario', () => {
  test.each([
    [{ a: 'pass' }, 'passed'],
    [{ a: 'pass', b: 'info' }, 'passed'],
    [{ a: 'pass', b: 'skip' }, 'skipped'],
    [{ a: 'skip', b: 'fail', c: 'pass' }, 'failed'],
    [{ a: 'pass', b: 'warn' }, 'failed'],
    [{}, 'no-result'],
    [{ a: 'info' }, 'no-result'],
    [{ a: { outcome: 'success', bookkeeping: true } }, 'inconclusive'],
    [{ a: { outcome: 'success', bookkeeping: true }, b: 'skip' }, 'skipped'],
    [{ a: { outcome: 'failure', bookkeeping: true }, b: 'pass' }, 'failed'],
    [{ a: { outcome: 'untested', code: 'not-applicable', optional: true }, b: 'pass' }, 'passed'],
    [{ a: { outcome: 'untested', code: 'not-applicable', optional: true } }, 'not-applicable'],
    [{ a: { outcome: 'failure', optional: true }, b: 'pass' }, 'failed'],
  ])('of %j is %s', (checks, expected) => {
    expect(word(one(checks))).toBe(expected);
  });

  test('that is blocked keeps the runner’s words', () => {
    expect(one({ a: { outcome: 'untested', message: 'needs a GPU' } }).reason.detail).toBe('needs a GPU');
  });

  test('fails on a warning, marked advisory, unless warnings are advisory and something else passed', () => {
    expect(one({ a: 'pass', b: 'warn' }).advisory).toBe(true);
    expect(one({ a: 'fail', b: 'warn' }).advisory).toBeUndefined();
    const lenient = one({ a: 'pass', b: 'warn' }, { warnings: 'advisory' });
    expect(lenient.verdict).toBe('passed');
    expect(lenient.checks[1]).toMatchObject({ verdict: 'failed', outsideRollUp: 'advisory' });
    expect(word(one({ b: 'warn' }, { warnings: 'advisory' }))).toBe('inconclusive');
  });

  test('keeps the suite’s word beside an override', () => {
    const override = { verdict: 'blocked', reason: { code: 'missing-fixture', detail: 'No such tool.' } };
    expect(one({ a: { outcome: 'success', raw: 'SUCCESS', override } }).checks).toEqual([
      { id: 'a', raw: 'SUCCESS', ...override },
    ]);
  });

  test('counts repeats of a check once, as the worst of them', () => {
    const repeat = (outcome, name) => ({ id: 'a', name, outcome, raw: outcome });
    const checks = [
      repeat('success', 'x'),
      repeat('warning', 'x'),
      repeat('failure', 'x'),
      repeat('success', 'y'),
    ];
    const [result] = judgeFindings([{ id: 's', checks }], { warnings: 'advisory' });
    expect(result.verdict).toBe('failed');
    expect(result.checks).toMatchObject([
      { raw: 'failure', repeats: 3 },
      { name: 'y', verdict: 'passed' },
    ]);
  });
});

describe('a weak check', () => {
  const needing = (...companions) => ({ a: { outcome: 'success', companions } });

  test('passes only beside its companion, however long the chain', () => {
    const chain = {
      third: needing({ scenario: 'second' }),
      second: needing({ scenario: 'first', check: 'b' }),
    };
    expect(judge({ ...chain, first: { b: 'pass', c: 'fail' } }).map(word)).toEqual([
      'passed',
      'passed',
      'failed',
    ]);
    expect(judge({ ...chain, first: { b: 'skip' } }).map(word)).toEqual([
      'inconclusive',
      'inconclusive',
      'skipped',
    ]);
    expect(judge(chain).map(word)).toEqual(['inconclusive', 'inconclusive']);
  });

  test('cannot vouch for another that vouches for it', () => {
    const results = judge({ x: needing({ scenario: 'y' }), y: needing({ scenario: 'x' }) });
    expect(results.map(word)).toEqual(['inconclusive', 'inconclusive']);
  });
});
