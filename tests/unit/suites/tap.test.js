import { expect, test } from 'vitest';
import { read, verdictsOf } from './reading.js';

test.each([
  ['points', '1..3\nok 1 - a\nnot ok 2 b\nok 3', { a: 'passed', b: 'failed', 'test 3': 'passed' }],
  [
    'directives',
    'ok a # SKIP\nok b # todo\nnot ok c # TODO\n1..3',
    { a: 'skipped', b: 'skipped', c: 'skipped' },
  ],
  ['one name twice', '1..2\nok a\nnot ok a', { a: 'passed', 'a (2)': 'failed' }],
  ['a short plan', '1..3\nok 1 a\nok 3 c', { a: 'passed', c: 'passed', 'test 2': 'not-run' }],
  ['a vast plan', '1..99999999999\nok 1 a', { a: 'passed', '(missing tests)': 'not-run' }],
  ['a bail-out', '1..2\nok 1 a\nBail out! no disk\nok 2 b', { a: 'passed', 'test 2': 'not-run' }],
  ['a bail-out with no plan', 'ok 1 a\nBail out!', { a: 'passed', '(bail-out)': 'not-run' }],
  ['no plan', 'TAP version 14\nok 1 a', { a: 'passed', '(plan)': 'no-result' }],
  ['a version alone', 'TAP version 14', { '(plan)': 'no-result' }],
  ['all skipped', '1..0 # SKIP no network', { '(plan)': 'skipped' }],
  ['more than planned', '1..1\nok a\nok b', { a: 'passed', b: 'passed', '(plan)': 'inconclusive' }],
  ['one number twice', '1..2\nok 1 a\nok 1 b', { a: 'passed', b: 'passed', '(plan)': 'inconclusive' }],
  ['a failure after the plan', 'ok 1 a\n1..1\nnot ok 1 b\n1..1', { a: 'passed', '(plan)': 'inconclusive' }],
  [
    'joined streams',
    'TAP version 13\nok 1 a\n1..1\nTAP version 13\nnot ok 1 b\n1..1',
    { a: 'passed', b: 'failed' },
  ],
  ['a late version', '1..1\nTAP version 13\nok 1 a', { a: 'passed' }],
  [
    'noise, colour and CRLF',
    '\uFEFFhello\u2028you\r\n1..1 \r\n\x1b[31mnot ok 1 a\x1b[0m\r\n',
    { a: 'failed' },
  ],
  ['a long line', `1..1\nok 1 a${' '.repeat(1e6)}b # SKIP`, { 'a b': 'skipped' }],
  ['a failure under a passing parent', '1..1\nok 1 p {\n    1..1\n    not ok 1 a\n}', { p: 'failed' }],
  ['a failing parent of passes', '# Subtest: p\n    ok 1 a\n    1..1\nnot ok 1 p\n1..1', { p: 'failed' }],
  ['a TODO parent of passes', '# Subtest: p\n    ok 1 a\n    1..1\nok 1 p # TODO\n1..1', { p: 'skipped' }],
  ['a subtest that never ends', '1..1\n# Subtest: p\n    ok 1 a\n    1..1', { p: 'no-result' }],
  ['an empty suite', "ok 1 p\n  ---\n  duration_ms: 1\n  type: 'suite'\n  ...\n1..1", { p: 'no-result' }],
])('%s', async (_name, stream, verdicts) => expect((await read('tap', stream)).verdicts).toEqual(verdicts));

test('subtests are the checks of their top-level test', async () => {
  const stream = `TAP version 14
# Subtest: cart
    # Subtest: sum
        ok 1 - adds
        not ok 2 - rounds
          ---
          message: off by one
          expected: 2
          ...
        1..2
    not ok 1 - sum
    ok 2 - test # SKIP no printer
    1..3
not ok 1 - cart
1..1`;
  const [{ checks }] = (await read('tap', stream)).scenarios;
  expect(verdictsOf(checks)).toEqual({
    'sum > adds': 'passed',
    'sum > rounds': 'failed',
    test: 'skipped',
    'test 3': 'not-run',
  });
  expect(checks.slice(1, 3).map(({ message }) => message)).toEqual(['off by one\nexpected: 2', 'no printer']);
});

test('the output of `prove -v` is one stream for each file, and its own "ok" is no test', async () => {
  const output = `t/a.t .. \n1..2\nok 1 - one\nConnecting ...\nok\nok
t/b.t .. \nnot ok 1 - two\n1..1\nDubious, test returned 1 (wstat 256, 0x100)\nFailed 1/1 subtests
t/c.t .. skipped: no database
t/d.t .. \n1..1\nok 1 - three\nDubious, test returned 3 (wstat 768, 0x300)\nAll 1 subtests passed
[09:00:00] t/e.t .. \nTAP version 13\nok 1 - four\n1..1\nok       42 ms ( 0.00 usr)

Files=5, Tests=5,  0 wallclock secs`;
  expect((await read('tap', output)).verdicts).toEqual({
    ...{ one: 'passed', 'test 2': 'passed', two: 'failed', '(plan)': 'skipped' },
    ...{ three: 'passed', '(bail-out)': 'not-run', four: 'passed' },
  });
});

test('a failure with no YAML block takes its message from the comments after it', async () => {
  const { scenarios } = await read('tap', '1..2\nnot ok 1 a\n# line 9\n# got 3\nok 2 b\n# done');
  expect(scenarios.map(({ checks }) => checks[0].message)).toEqual(['line 9\ngot 3', undefined]);
});

test('unnamed tests of several files stay apart', async () => {
  const { verdicts } = await read('tap', { 'a.tap': '1..2\nok 1\nok 2 named', 'b.tap': '1..1\nnot ok 1' });
  expect(verdicts).toEqual({ 'a > test 1': 'passed', named: 'passed', 'b > test 1': 'failed' });
});

test.each([
  ['', /report:1: the file is empty/],
  ['ok\n'.repeat(2_000_001), /report: the limit is 2,000,000 tests/],
  ['<testsuite/>', /report:1: not TAP/],
  [`1..1\n${' '.repeat(4000)}ok 1`, /nested more than 100 levels/],
])('bad input %#', async (content, error) => expect(read('tap', content)).rejects.toThrow(error));
