import { beforeAll, expect, test } from 'vitest';
import { runCommand, server, stored, subject } from './support.js';

const env = { ACCOUNT_TOKEN: 'abcd1234' };
const official = (behaviour) =>
  server({ stdio: subject('account-server', behaviour), scenarios: ['tools-list'] });
const spec = (behaviour) => ({
  format: 'mcp-spec',
  protocol: '2025-11-25',
  stdio: subject('account-server', behaviour),
});
const secondStart = 'without the environment’s secrets';
let hidden;
let shown;

beforeAll(async () => {
  [hidden, shown] = await Promise.all([
    runCommand(
      { official: official('uses-token'), uses: spec('uses-token'), needs: spec('needs-token') },
      { env },
    ),
    runCommand(
      { ignores: spec('ignores-token'), asked: { ...spec('uses-token'), interface: true } },
      { env },
    ),
  ]);
});

test.each(['official', 'uses', 'needs'])(
  'a listing that depends on an inherited token is not stored: %s',
  (name) => {
    const { run, scenario } = hidden.targets[name];
    expect(scenario('tools-list').verdict).toBe('failed');
    expect(stored(hidden.folder)).not.toContain('CANARY');
    expect(run.notices.join()).toContain('`interface: true`');
  },
);

test('the interface is published if the server ignores the token, or if the user asks', () => {
  const tools = (name) => shown.targets[name].interface.items.filter(({ kind }) => kind === 'tool');
  expect([tools('ignores').length, tools('asked').length]).toEqual([1, 2]);
  expect(shown.targets.ignores.run.notices).toBeUndefined();
});

test('a server whose listings are known to be public is not started a second time', async () => {
  const { output, targets } = await runCommand({}, { folder: shown.folder, env });
  expect(shown.output).toContain(secondStart);
  expect(output).not.toContain(secondStart);
  expect(targets.ignores.interface).toBeDefined();
});
