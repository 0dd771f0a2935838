import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeFolder, verdicts } from '../../support/cli.js';
import { listen } from '../../unit/mcp-spec/transports.js';
import { idsOf, project, runCommand, stored, subject } from './support.js';

const server = subject('spec-server');
const calls = [{ tool: 'count_words', arguments: { text: 'two words' } }];

describe('verdicts test', () => {
  test('finds the version of a healthy server, runs no tool, and stores nothing', async () => {
    const folder = makeFolder();
    const env = { VERSION: '2025-03-26', RAN: join(folder, 'ran') };
    const { exitCode, stdout } = await verdicts(folder, ['test', '--stdio', server, '--json'], { env });
    const { targets } = JSON.parse(stdout);
    expect(targets.map(({ protocol, verdict }) => [protocol, verdict])).toEqual([['2025-03-26', 'passed']]);
    expect(targets[0].scenarios.filter(({ verdict }) => verdict !== 'passed')).toEqual([]);
    expect([exitCode, readdirSync(folder)]).toEqual([0, []]);
  });

  test('prints what was sent, what happened and the link, and starts a crashed server again', async () => {
    const flags = ['test', '--start', server, '--protocol', '2025-11-25'];
    const { exitCode, stdout } = await verdicts(makeFolder(), flags, { env: { DEFECT: 'crashes' } });
    expect(stdout.match(/^failed +\S+/gm)).toEqual(['failed  parse-error', 'failed  survives-bad-json']);
    for (const part of [
      '"method": oops',
      'exited with status 3',
      'SyntaxError in the reader',
      'https://www.jsonrpc.org/',
      ', 0 blocked',
    ])
      expect(stdout).toContain(part);
    expect(exitCode).toBe(1);
  });

  test('does not believe a server that agrees to every version', async () => {
    const { stdout } = await verdicts(makeFolder(), ['test', '--stdio', server, '--json'], {
      env: { DEFECT: 'echoes' },
    });
    const found = JSON.parse(stdout).targets.map((target) => [target.protocol, idsOf(target, 'failed')]);
    expect(found).toEqual([['2025-11-25', ['version-negotiation']]]);
  });

  test('spaces its requests to a server that it did not start', async () => {
    const times = [];
    const { url, close } = await listen({
      version: '2026-07-28',
      ran: [],
      http: () => times.push(performance.now()),
    });
    const { exitCode } = await verdicts(makeFolder(), [
      'test',
      '--url',
      url.href,
      '--protocol',
      '2026-07-28',
    ]).finally(close);
    expect(exitCode).toBe(0);
    // Load can only make the gaps longer.
    expect((times.at(-1) - times[0]) / times.length).toBeGreaterThan(15);
  });

  test.for([
    [['--stdio', 'echo no such module >&2; exit 3'], 1, /exited with status 3[^]*no such module/],
    [[], 2, /no server to test/],
    [['--stdio', './a', '--protocol', '2025-11-26'], 2, /Did you mean "2025-11-25"/],
  ])('%j is never green', async ([flags, status, cause]) => {
    const { exitCode, stdout, stderr } = await verdicts(makeFolder(), ['test', ...flags]);
    expect([exitCode, stdout + stderr]).toEqual([status, expect.stringMatching(cause)]);
  });
});

test('a recorded run makes the written call, and publishes nothing private', async () => {
  const base = { format: 'mcp-spec', protocol: '2025-11-25', calls };
  const folder = project({
    healthy: { ...base, stdio: server, env: { RAN: 'ran' } },
    leaks: {
      ...base,
      start: server,
      env: { DEFECT: 'leaks' },
      headers: { Authorization: 'Bearer ${TOKEN}' },
    },
  });
  const { targets } = await runCommand(undefined, { folder, env: { TOKEN: 'right-CANARY' } });
  const { healthy, leaks } = targets;
  expect([healthy.verdict, healthy.scenario('call-count_words').scored]).toEqual(['passed', true]);
  expect(readFileSync(join(folder, 'ran'), 'utf8')).toBe('count_words\n');
  const used = healthy.interface.items.filter(
    ({ kind, tests }) => kind === 'tool' && tests.some(({ used }) => used),
  );
  expect(used.map(({ name }) => name)).toEqual(['count_words']);

  expect(idsOf(leaks, 'failed')).toEqual(
    expect.arrayContaining(['call-count_words', 'resources-read', 'prompts-get']),
  );
  const [exchange] = leaks.check('call-count_words', 'result').exchanges;
  expect(exchange).toMatchObject({
    place: 'result.content[1].text',
    status: 200,
    repeat: expect.stringContaining('curl'),
  });
  expect(existsSync(join(folder, exchange.file))).toBe(true);
  expect(stored(folder).match(/.{0,60}CANARY.{0,20}/g)).toBeNull();
});
