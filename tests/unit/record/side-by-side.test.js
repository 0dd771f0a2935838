import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { addressesOf, runSideBySide } from '../../../src/record/side-by-side.ts';

test.each([
  [{ start: 'x' }, []],
  [{ start: 'x', url: 'http://127.0.0.1:${PORT}/mcp' }, []],
  [{ start: 'x', env: { PORT: '3000' } }, ['localhost:3000']],
  [{ url: 'http://[::1]:3000/a' }, ['localhost:3000']],
  [{ url: '${BASE}/mcp', env: { BASE: 'https://api.example' } }, ['api.example:https:']],
])('%j holds the addresses %j', (target, addresses) => {
  expect(addressesOf(target)).toEqual(addresses);
});

test('targets run together up to the limit, and those that share an address take turns', async () => {
  const targets = [{ url: 'http://localhost:1/a' }, { url: 'http://127.0.0.1:1/b' }, {}, {}];
  const running = new Set();
  const company = [];
  await runSideBySide(targets, 2, async (target) => {
    company.push([...running.add(targets.indexOf(target))]);
    await delay(targets.indexOf(target) === 0 ? 30 : 0);
    running.delete(targets.indexOf(target));
  });
  expect(company).toEqual([[0], [0, 2], [0, 3], [1]]);
});
