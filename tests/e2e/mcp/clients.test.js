import { availableParallelism } from 'node:os';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { verdicts } from '../../support/cli.js';
import { client, idsOf, outcome, run, runCommand, subject, versions } from './support.js';

const broken = (behaviour, settings) => client({ command: subject('broken-client', behaviour), ...settings });
const few = ['initialize', 'tools_call', 'auth/scope-retry-limit'];

let targets;
let folder;
let output;

beforeAll(async () => {
  const [faulty, mistyped] = await Promise.all([
    run({
      hangs: broken('never-exits', { scenarios: few, timeouts: { scenario: '1s' } }),
      // It does nothing, but note when it runs.
      idle: client({
        protocol: versions,
        command: 'echo in >> $VERDICTS_TARGET.turns; sleep 0.05; echo out >> $VERDICTS_TARGET.turns; true',
      }),
      crashes: broken('crashes-after-discovery', { protocol: versions }),
      killed: broken('killed-after-discovery', { scenarios: few }),
      older: broken('asks-for-older-version', { scenarios: few }),
    }),
    runCommand({ mistyped: client({ command: 'no-such-client' }) }),
  ]);
  targets = { ...faulty.targets, ...mistyped.targets };
  ({ folder } = faulty);
  ({ output } = mistyped);
});

describe.each(versions)('at %s', (version) => {
  test.each(['idle', 'crashes'])('the client that %s passes no scenario and no check', (name) => {
    const { counts, suiteTally } = targets[`${name}@${version}`];
    expect(suiteTally.scenarios.noFailure).toBeGreaterThan(0);
    expect(
      [counts.scenarios, counts.checks, ...Object.values(counts.unscored)].map(({ passed }) => passed),
    ).toEqual([0, 0, 0, 0]);
  });
});

test('a crash is a failure, except where the scenario asks the client to refuse', () => {
  expect(targets['crashes@2025-11-25'].check('initialize', 'client-exit')).toMatchObject({
    verdict: 'failed',
    raw: 'exit 1',
  });
  expect(targets['crashes@2026-07-28'].scenario('auth/iss-wrong-issuer')).toMatchObject({
    suiteSaid: 'no-failure',
    reason: { code: 'inconclusive', detail: expect.stringContaining('auth/iss-supported') },
  });
});

test('the files of a crashing client earn no pass at 2026-07-28 either', async () => {
  const raw = join(folder, 'results', 'crashes@2026-07-28');
  const { stdout } = await verdicts(folder, ['read', raw, '--format', 'mcp', '--json']);
  const [read] = JSON.parse(stdout).targets;
  expect(read.scenarios.map(({ id }) => id)).toContain('auth/iss-wrong-issuer');
  expect(idsOf(read, 'passed')).toEqual([]);
});

test('a failure shows what the client sent, with no code or token in it', () => {
  const { check, scenario } = targets['crashes@2026-07-28'];
  const { exchanges } = scenario('auth/iss-supported').checks.find(({ verdict }) => verdict === 'failed');
  expect(exchanges.at(-1)).toMatchObject({
    title: expect.stringMatching(/^GET \/authorize\?response_type=…&client_id=…/),
    status: 302,
    ending: 'The client exited with status 1.',
  });
  expect(check('tools_call', 'client-exit').exchanges).toMatchObject([{ title: 'tools/list' }]);
  expect(JSON.stringify(exchanges)).not.toMatch(/xxxxxxxx|code=[^…]/);
});

test('death by a signal is a crash in any scenario', () => {
  expect(targets.killed.scenarios.map(({ checks }) => checks.at(-1).id)).toEqual(
    Array(3).fill('client-exit'),
  );
});

test('a client that hangs is stopped, although it ignores SIGTERM', () => {
  expect(targets.hangs.blockedBy).toEqual({ 'timed-out': 3 });
});

test('a client that asks for an older version does not pass for this one', () => {
  expect(targets.older.check('initialize', 'mcp-client-initialization').raw).toBe('SUCCESS');
  expect(outcome(targets.older.scenario('initialize'))).toBe('version-not-served');
});

test('a command that does not start blocks everything, and its log is shown', () => {
  expect(targets.mistyped.blockedBy).toEqual({ 'subject-unreachable': 18 });
  expect(targets.mistyped.scenario('initialize').reason.detail).toContain('status 127');
  expect(output).toMatch(/no-such-client: (?:command )?not found/);
});

test('clients take turns, so that none times out waiting for a core', () => {
  const turns = readFileSync(join(folder, 'idle@2025-11-25.turns'), 'utf8').trim().split('\n');
  let running = 0;
  const atOnce = turns.map((turn) => (running += turn === 'in' ? 1 : -1));
  expect(turns).toHaveLength(50);
  expect(Math.max(...atOnce)).toBeLessThanOrEqual(availableParallelism() + 1);
});
