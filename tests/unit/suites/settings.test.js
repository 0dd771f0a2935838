import { expect, test } from 'vitest';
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
  [
    { format: 'junit', command: 'x', retries: 1, headers: { A: 'b' } },
    ['headers', 'retries'],
  ],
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
