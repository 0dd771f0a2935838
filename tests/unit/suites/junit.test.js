import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import junit from '../../../src/suites/junit/index.ts';
import { makeFolder } from '../../support/cli.js';
import { read, verdictsOf } from './reading.js';

const suite = (body, attributes = '') => `<testsuite ${attributes}>${body}</testsuite>`;
const one = async (inner, attributes = '') =>
  (await read('junit', suite(`<testcase name="t" ${attributes}>${inner}</testcase>`))).scenarios[0];

describe('verdicts', () => {
  test.each([
    ['type="todo" message="true"', 'todo'],
    ['type="pytest.xfail" message=""', 'pytest.xfail'],
    ['type="pytest.skip" message="no disk"', 'no disk'],
  ])('a skip with %s gives the reason %s', async (attributes, detail) => {
    expect((await one(`<skipped ${attributes}/>`)).reason.detail).toBe(detail);
  });

  test.each([
    ['', '', 'passed'],
    ['<system-out>failure</system-out>', 'status="run"', 'passed'],
    ['<failure/>', '', 'failed'],
    ['<error/>', 'status="run"', 'failed'],
    ['<warning/>', '', 'failed'],
    ['', 'status="fail"', 'failed'],
    ['<skipped/><failure/>', '', 'failed'],
    ['<error/><skipped/>', '', 'failed'],
    ['<skipped/>', 'status="passed"', 'blocked'],
    ['', 'status="disabled"', 'blocked'],
    ['', 'status="NOT_RUN"', 'blocked'],
    ['', 'status="run" result="skipped"', 'blocked'],
    ['', 'ignored="true"', 'blocked'],
    ['<failure/><rerunFailure/>', '', 'failed'],
  ])('%s %s is %s', async (inner, attributes, verdict) => {
    expect((await one(inner, attributes)).verdict).toBe(verdict);
  });

  test('a skip carries the runner’s words', async () => {
    expect((await one('<skipped message="no GPU"/>')).reason).toEqual({ code: 'skipped', detail: 'no GPU' });
  });

  test('a flaky case passed on retry', async () => {
    expect(await one('<flakyFailure message="slow"/><flakyError message="reset"/>')).toMatchObject({
      verdict: 'passed',
      retry: { attempts: 3, failures: [{ message: 'slow' }, { message: 'reset' }] },
    });
  });

  test('cases of one name are checks of one scenario, across files too', async () => {
    const { scenarios } = await read('junit', {
      'a.xml': suite('<testcase name="t"/><testcase name="t"><skipped/></testcase>'),
      'b.xml': suite('<testcase name="t"><failure/></testcase>'),
    });
    expect(verdictsOf(scenarios)).toEqual({ t: 'failed' });
    expect(Object.values(verdictsOf(scenarios[0].checks))).toEqual(['passed', 'skipped', 'failed']);
  });

  test('a suite that promises cases and holds none is blocked', async () => {
    const suites =
      suite('', 'name="lost" tests="4"') +
      suite('', 'name="none" tests="0"') +
      suite('<testcase name="t"/>', 'tests="9"');
    const { verdicts } = await read('junit', `<testsuites tests="13">${suites}</testsuites>`);
    expect(verdicts).toEqual({ t: 'passed', '(run)': 'not-run' });
  });

  test('an error of a whole suite fails', async () => {
    const { verdicts } = await read(
      'junit',
      suite('<error message="no database"/><testcase name="t"/>', 'name="db"'),
    );
    expect(verdicts).toEqual({ 'db > t': 'passed', 'db > (suite)': 'failed' });
  });

  test('a failure that node:test shows only in its totals keeps the report from passing', async () => {
    const report = (fails) =>
      `<testsuites>${suite('<testcase name="t"/>')}<!-- fail ${fails} --></testsuites>`;
    expect((await read('junit', report(1))).counts.scenarios).toEqual({ passed: 1, failed: 0, blocked: 1 });
    expect((await read('junit', report(0))).counts.scenarios).toEqual({ passed: 1, failed: 0, blocked: 0 });
  });
});

describe('ids', () => {
  test.each([
    [
      'pytest',
      ['pytest'],
      'tests.test_cart',
      'test_sum[1-2]',
      'tests.test_cart > test_sum[1-2]',
      'tests.test_cart',
    ],
    ['unittest', ['Cart-20260101120000'], 'Cart', 'test_sum', 'Cart > test_sum', 'Cart'],
    ['Surefire', ['shop.CartTest'], 'shop.CartTest', 'sums', 'shop.CartTest > sums', 'shop.CartTest'],
    [
      'Vitest',
      ['cart.test.js'],
      'cart.test.js',
      'sum &gt; rounds',
      'cart.test.js > sum > rounds',
      'cart.test.js',
    ],
    ['Jest', ['cart'], 'cart sums', 'cart sums', 'cart sums', 'cart'],
    [
      'Jest on Windows',
      ['src\\cart.test.js'],
      'cart',
      'sums',
      'src/cart.test.js > cart > sums',
      'src/cart.test.js',
    ],
    ['node:test', ['cart', 'sum'], 'test', 'is &amp;quot;1&amp;quot;', 'cart > sum > is "1"', 'cart > sum'],
    ['CTest', ['(empty)'], 'sums', 'sums', 'sums', undefined],
    [
      'PHPUnit',
      ['/ci/phpunit.xml', 'Shop\\Cart', 'Shop\\Cart::testSum'],
      'Shop.Cart',
      'testSum#0',
      'Shop.Cart > testSum#0',
      'Shop.Cart',
    ],
    [
      '.NET',
      ['Shop.dll'],
      'Shop.Cart',
      'Shop.Cart.Sums',
      'Shop.dll > Shop.Cart.Sums',
      'Shop.dll > Shop.Cart',
    ],
  ])('of %s', async (_runner, suites, className, name, id, group) => {
    const testcase = `<testcase classname="${className}" name="${name}"/>`;
    const xml = suites.reduceRight((inner, outer) => suite(inner, `name="${outer}"`), testcase);
    const { scenarios } = await read('junit', xml);
    expect(scenarios.map((scenario) => [scenario.id, scenario.group])).toEqual([[id, group]]);
  });

  test('different cases stay apart where their shortened ids meet', async () => {
    const within = (name, inner = '') =>
      suite(`<testcase classname="a.B" name="t">${inner}</testcase>`, `name="${name}"`);
    const { verdicts } = await read(
      'junit',
      `<testsuites>${within('a')}${within('a.B', '<error/>')}${within('a.B')}</testsuites>`,
    );
    expect(verdicts).toEqual({ 'a.B > t': 'passed', 'a.B > t (2)': 'failed' });
  });
});

describe('files as they are saved', () => {
  const xml = (encoding) =>
    `<?xml version="1.0" encoding="${encoding}"?>\n${suite('\n<testcase name="größe">\n<failure>a\nb</failure></testcase>\n')}\n`;

  test.each([
    ['a BOM and CRLF', `\uFEFF${xml('UTF-8').replaceAll('\n', '\r\n')}`],
    ['UTF-16 that says it is UTF-8', Buffer.from(`\uFEFF${xml('UTF-8')}`, 'utf16le')],
    ['UTF-8 that says it is UTF-16', xml('utf-16')],
    ['a declared Latin-1', Buffer.from(xml('ISO-8859-1'), 'latin1')],
    ['a blank line first', `\n${xml('UTF-8')}`],
    ['decomposed letters', xml('UTF-8').normalize('NFD')],
  ])('%s', async (_form, content) => {
    const { scenarios } = await read('junit', content);
    expect(scenarios).toMatchObject([{ id: 'größe', checks: [{ message: 'a\nb' }] }]);
  });

  test('undeclared Latin-1 is refused where it damages a name, and only there', async () => {
    await expect(read('junit', Buffer.from(xml('UTF-8'), 'latin1'))).rejects.toThrow(/not UTF-8/);
    const output = Buffer.from(
      suite('<testcase name="t"><system-out>ö &#0; \x1b & </system-out></testcase>'),
      'latin1',
    );
    expect((await read('junit', output)).verdicts).toEqual({ t: 'passed' });
  });

  test('a folder’s other XML files are passed over, with a notice', async () => {
    const { verdicts, provenance } = await read('junit', {
      'a/b/r.xml': suite('<testcase name="t"/>'),
      'coverage.xml': '<coverage/>',
    });
    expect(verdicts).toEqual({ t: 'passed' });
    expect(provenance.notices).toEqual([expect.stringContaining('coverage.xml')]);
  });
});

test('linked folders are read, each once', () => {
  const folder = makeFolder({ 'elsewhere/r.xml': suite('<testcase name="t"/>'), 'reports/notes.txt': '' });
  symlinkSync('../elsewhere', join(folder, 'reports/linked'));
  symlinkSync('..', join(folder, 'reports/loop'));
  expect(junit.read([join(folder, 'reports')]).facts.scenarios.map(({ checks }) => checks.length)).toEqual([
    1,
  ]);
});

describe('time', () => {
  const timeOf = async (...stamps) => {
    const suites = stamps.map((stamp) => suite('<testcase name="t"/>', `timestamp="${stamp}"`));
    const { startedAt, wallTime, timeSource } = (
      await read('junit', `<testsuites>${suites.join('')}</testsuites>`)
    ).provenance;
    return wallTime ? `wall ${wallTime}` : timeSource === 'files' ? startedAt : undefined;
  };

  test.each([
    [['2026-03-01T10:00:00.123456+02:00'], '2026-03-01T08:00:00.123Z'],
    [['2026-03-01T10:00:00 UTC', '2026-03-02T10:00:00Z'], '2026-03-02T10:00:00.000Z'],
    [['Sun, 01 Mar 2026 10:00:00 GMT'], '2026-03-01T10:00:00.000Z'],
    [['2026-03-01T10:00:00'], 'wall 2026-03-01T10:00:00.000'],
    [['0001-01-01T00:00:00Z', '01/02/2026', '2026-13-45T00:00:00Z'], undefined],
  ])('%s', async (stamps, time) => expect(await timeOf(...stamps)).toBe(time));
});

describe('bad input', () => {
  test.each([
    [' \n', /report:1: the file is empty/],
    ['<testsuite>\n<testcase name="t"/>\n<testc', /report:3:\d+: not well-formed XML: the file is cut off/],
    ['<?xml version="1.0"?>', /report:1:\d+: .*before its first element/],
    ['{"results": []}', /report:1:\d+: not well-formed XML/],
    ['<html></html>', /report:1:\d+: not a JUnit report: it starts with <html>/],
    [suite('\n<testcase name="t" status="maybe"/>'), /report:2:\d+: unknown status "maybe"/],
    [
      `<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]>${suite('<testcase name="&e;"/>')}`,
      /none is ever loaded/,
    ],
    ['<testsuite>'.repeat(100_000), /nested more than 100 levels/],
  ])('case %#', async (content, error) => expect(read('junit', content)).rejects.toThrow(error));

  test('every bad file is named, though a good one is there', async () => {
    const files = { 'a.xml': '<testsuite>', 'b.xml': suite('<testcase name="t"/>'), 'c.xml': '' };
    await expect(read('junit', files)).rejects.toThrow(/a\.xml[^]*c\.xml/);
  });

  test('a folder with no report', async () => {
    await expect(read('junit', { 'notes.txt': 'x' })).rejects.toThrow(/no report in this folder/);
  });

  test('a file over the limit', () => {
    const path = join(makeFolder({ 'huge.xml': '' }), 'huge.xml');
    truncateSync(path, 401 * 2 ** 20);
    expect(() => junit.read([path])).toThrow(/401 MB, and the limit is 400 MB/);
  });
});

test('messages are cut between words, and shorter once a run has stored many', async () => {
  const cases = Array.from(
    { length: 2500 },
    (_, n) => `<testcase name="t${n}"><failure>${'whole-word '.repeat(300)}</failure></testcase>`,
  );
  const { scenarios, provenance } = await read('junit', suite(cases.join('')));
  const [first, last] = [scenarios[0], scenarios.at(-1)].map(({ checks }) => checks[0].message);
  expect(first).toMatch(/^(whole-word ){181}… \[cut from 3299 characters\]$/);
  expect(last).toMatch(/^(whole-word ){21}…/);
  expect(provenance.notices).toEqual([expect.stringContaining('cut shorter')]);
});
