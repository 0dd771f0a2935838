import { describe, expect, test } from 'vitest';
import { read } from './reading.js';

const json = (value) => JSON.stringify(value, null, 2);

describe('ctrf', () => {
  const report = (tests, rest = {}) => json({ results: { ...rest, tests } });

  test('only `passed` passes, with or without `reportFormat`', async () => {
    const tests = ['passed', 'failed', 'skipped', 'pending', 'other'].map((status) => ({
      name: status,
      status,
    }));
    const verdicts = {
      passed: 'passed',
      failed: 'failed',
      skipped: 'skipped',
      pending: 'skipped',
      other: 'inconclusive',
    };
    expect((await read('ctrf', report(tests))).verdicts).toEqual(verdicts);
    expect((await read('ctrf', json({ reportFormat: 'CTRF', results: { tests } }))).verdicts).toEqual(
      verdicts,
    );
  });

  test('ids hold the suite and the browser', async () => {
    const { verdicts } = await read(
      'ctrf',
      report([
        { name: 't', status: 'passed', suite: ['a', 'b'], browser: 'firefox' },
        { name: 't', status: 'failed', suite: 'a > b' },
        { name: 't', status: 'passed', suite: 'a > b' },
        { name: 't', status: 'passed', filePath: 'e2e\\c.js' },
      ]),
    );
    expect(verdicts).toEqual({
      'a > b > t [firefox]': 'passed',
      'a > b > t': 'failed',
      'e2e/c.js > t': 'passed',
    });
  });

  test('`testId` is the id, and the name is the title', async () => {
    const tests = ['passed', 'failed'].map((status, n) => ({
      testId: `t-${n}`,
      name: 'same',
      suite: 's',
      status,
    }));
    expect((await read('ctrf', report(tests))).scenarios).toMatchObject([
      { id: 't-0', title: 's > same', group: 's', verdict: 'passed' },
      { id: 't-1', title: 's > same', group: 's', verdict: 'failed' },
    ]);
  });

  test('retries', async () => {
    const retryAttempts = [{ status: 'failed', message: 'slow' }, { status: 'passed' }];
    const tests = [{ retries: 1, retryAttempts }, { flaky: true }, { retries: 0 }];
    const { scenarios } = await read(
      'ctrf',
      report(tests.map((one, n) => ({ name: n, status: 'passed', ...one }))),
    );
    expect(scenarios.map(({ retry }) => retry)).toEqual([
      { attempts: 2, failures: [{ check: 'test', message: 'slow' }] },
      { attempts: 2, failures: [] },
      undefined,
    ]);
  });

  test('what the file says of its run', async () => {
    const about = {
      tool: { name: 'playwright', version: '1.2' },
      summary: { start: Date.UTC(2026, 2, 1), tests: 3 },
      environment: { commit: 'abc1234', buildUrl: 'javascript:0', osPlatform: 'darwin' },
    };
    const { provenance, verdicts } = await read('ctrf', report([], about));
    expect(provenance).toMatchObject({
      suite: about.tool,
      startedAt: '2026-03-01T00:00:00.000Z',
      commit: 'abc1234',
      platform: 'darwin',
    });
    expect(provenance.ci).toBeUndefined();
    expect(verdicts).toEqual({ '(run)': 'not-run' });
  });

  test('a time in seconds dates the run too', async () => {
    const { provenance } = await read(
      'ctrf',
      report([], { summary: { start: Date.UTC(2026, 2, 1) / 1000 } }),
    );
    expect(provenance.startedAt).toBe('2026-03-01T00:00:00.000Z');
  });

  test('files that disagree on their commit give none', async () => {
    const at = (commit) => report([], { environment: { commit } });
    const { provenance } = await read('ctrf', {
      'a.json': at('aaaaaaa'),
      'b.json': at('bbbbbbb'),
      'c.json': at('aaaaaaa'),
    });
    expect([provenance.commit, provenance.notices]).toEqual([
      undefined,
      [expect.stringContaining('disagree')],
    ]);
  });

  test.each([
    [report([{ name: 't', status: 'constructor' }]), /report:6:\d+: unknown word "constructor" in "status"/],
    [report([{ status: 'passed' }, null]), /report:4:\d+: .*"name"[^]*report:7:\d+: .*"name"/],
    [
      report([{ name: 't', status: 'passed' }]).slice(0, 70),
      /report:\d+:\d+: not valid JSON: the file is cut off/,
    ],
    ['{\n"results": {},\n}', /report:3:1: not valid JSON/],
    ['{"results": []}', /not a CTRF report/],
    ['['.repeat(100_000) + ']'.repeat(100_000), /nested more than 100 levels/],
    ['['.repeat(100_000), /nested more than 100 levels/],
  ])('bad input %#', async (content, error) => expect(read('ctrf', content)).rejects.toThrow(error));
});

describe('openresponses', () => {
  const report = (...results) =>
    json({
      summary: {},
      results: results.map(([id, status, ...errors]) => ({ id, name: id, status, errors })),
    });

  test('a skip’s reason is in its errors', async () => {
    const { scenarios } = await read(
      'openresponses',
      report(['a', 'passed'], ['b', 'failed', 'x', 'y'], ['c', 'skipped', 'no socket']),
    );
    expect(scenarios).toMatchObject([
      { verdict: 'passed' },
      { verdict: 'failed', checks: [{ message: 'x\ny' }] },
      { reason: { code: 'skipped', detail: 'no socket' } },
    ]);
  });

  test.each([{}, { scenarios: ['a', 'response-output-phase-schema'] }])(
    'a dead server earns no pass: %j',
    async (settings) => {
      const dead = report(['response-output-phase-schema', 'passed'], ['a', 'failed', 'fetch failed']);
      const { verdicts, counts } = await read('openresponses', dead, settings);
      expect(verdicts).toEqual({ 'response-output-phase-schema': 'inconclusive', a: 'subject-unreachable' });
      expect(counts.scenarios).toEqual({ passed: 0, failed: 0, blocked: 1 });
    },
  );

  test.each([
    ['fetch failed', 'subject-unreachable'],
    ['HTTP 401: no', 'unauthorized'],
    ['HTTP 403: no', 'unauthorized'],
    ['HTTP 429: slow down', 'rate-limited'],
    ['HTTP 500: oops', 'failed'],
  ])('a socket that fails beside "%s" is %s', async (error, expected) => {
    const results = report(['a', 'failed', error], ['ws', 'failed', 'WebSocket connection failed']);
    expect((await read('openresponses', results)).verdicts.ws).toBe(expected);
  });

  test('the subject’s own error stays a failure', async () => {
    const { verdicts } = await read(
      'openresponses',
      report(['a', 'failed', 'HTTP 502: fetch failed'], ['b', 'failed', 'HTTP 401: no']),
    );
    expect(verdicts).toEqual({ a: 'failed', b: 'unauthorized' });
  });
});

describe('json', () => {
  const mapping = {
    list: 'run.rows',
    id: 'key',
    title: 'about.title',
    outcome: 'result',
    reason: 'needs',
    detail: 'why',
    outcomes: { true: 'passed', false: 'failed', held: 'blocked' },
    reasons: { rig: 'needs-infrastructure', code: 'not-built' },
  };
  const rows = (...list) => read('json', json({ run: { rows: list } }), { mapping });

  test('follows the mapping', async () => {
    const { scenarios, verdicts } = await rows(
      { key: 0, about: { title: 'Zero' }, result: true, needs: 'nothing' },
      { key: 'b', result: false },
      { key: 'c', result: 'held', needs: 'rig', why: 'No clock.' },
      { key: 'd', result: 'held', needs: 'code' },
      { key: 'e', result: 'held' },
    );
    expect(verdicts).toEqual({
      0: 'passed',
      b: 'failed',
      c: 'needs-infrastructure',
      d: 'not-built',
      e: 'skipped',
    });
    expect([scenarios[0].title, scenarios[2].reason.detail]).toEqual(['Zero', 'No clock.']);
  });

  test('a file may be the list, in UTF-16', async () => {
    const content = Buffer.from(`\uFEFF${json([{ key: 'é', result: true }])}`, 'utf16le');
    expect((await read('json', content, { mapping: { ...mapping, list: undefined } })).verdicts).toEqual({
      é: 'passed',
    });
  });

  test('words that the mapping lacks are errors', async () => {
    await expect(
      rows({ key: 'a', result: 'fine' }, { key: 'b', result: 'held', needs: 'luck' }),
    ).rejects.toThrow(
      /report:6:\d+: unknown word "fine"[^]*`outcomes`[^]*report:11:\d+: unknown word "luck"[^]*`reasons`/,
    );
  });
});
