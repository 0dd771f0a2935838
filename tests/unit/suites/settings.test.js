import { expect, test } from 'vitest';
import { settingsDigest } from '../../../src/config/settings.ts';
import { loadFormat } from '../../../src/suites/index.ts';
import { targetOf } from './reading.js';

const check = { id: 'a', title: 'A', command: 'true' };
const mapping = { id: 'id', outcome: 'is', outcomes: { ok: 'passed' } };

test.each([
  [{ format: 'junit' }, []],
  [
    {
      format: 'tap',
      command: 'x',
      start: 'y',
      args: ['z'],
      env: { A: 'b' },
      timeouts: { start: '1s', run: '1m' },
    },
    [],
  ],
  [
    {
      format: 'exit-code',
      checks: [check],
      retries: 2,
      url: 'http://127.0.0.1:1',
      timeouts: { scenario: '1s' },
    },
    [],
  ],
  [{ format: 'json', mapping }, []],
  [{ format: 'junit', command: 'x', retries: 1, headers: { A: 'b' } }, ['headers', 'retries']],
  [{ format: 'tap', start: 'x', env: { A: 'b' } }, ['start', 'env']],
  [
    { format: 'openresponses', command: 'x', args: ['y'], timeouts: { scenario: '1s' } },
    ['args', 'timeouts'],
  ],
  [{ format: 'json' }, ['format']],
  [{ format: 'json', mapping: { ...mapping, reasons: { a: 'skipped' } } }, ['mapping']],
  [{ format: 'exit-code' }, ['format']],
  [{ format: 'exit-code', checks: [check, check], command: 'x' }, ['command', 'checks']],
  [
    { format: 'exit-code', checks: [{ ...check, peer: { name: 'p', minVersion: 'new' } }] },
    ['checks', 'checks'],
  ],
])('%j is refused for %j', async (settings, keys) => {
  const problems = (await loadFormat(settings.format)).validate(targetOf(settings));
  expect(problems.map(({ key }) => key)).toEqual(keys);
});

test.each([
  [{ format: 'mcp', role: 'server', protocol: '2025-11-25', stdio: 'x', allowTools: 'a' }, 'a6d7edee333b'],
  [
    { format: 'mcp', role: 'server', protocol: '2025-11-25', start: 'x', witness: true, headers: { A: 'b' } },
    '24ef2a4d7bbc',
  ],
  [
    {
      format: 'mcp',
      role: 'server',
      protocol: '2025-11-25',
      url: 'http://127.0.0.1:1',
      witness: false,
      retries: 1,
    },
    'a87b8d69ae9f',
  ],
  [{ format: 'json', mapping: { id: 'id', outcome: 'is', outcomes: { ok: 'passed' } } }, 'afbd97572009'],
  [{ format: 'exit-code', checks: [{ id: 'a', title: 'A', command: 'true' }] }, 'b4c809673c36'],
])('%j has the digest that 0.1.0 stored, so its runs stay fresh', (settings, digest) => {
  expect(settingsDigest(targetOf(settings)).slice(0, 12)).toBe(digest);
});
