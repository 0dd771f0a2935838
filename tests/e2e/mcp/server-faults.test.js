import { existsSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { spawnVerdicts } from '../../support/cli.js';
import { idsOf, outcome, project, run, runCommand, server, stored, subject, versions } from './support.js';

const [text, image, error] = ['tools-call-simple-text', 'tools-call-image', 'tools-call-error'];
const scenarios = ['tools-list', text, image, error, 'prompts-list'];
const small = (quirks, settings) =>
  server({ start: subject('small-server', quirks), scenarios, ...settings });
const overStdio = (quirks, settings) =>
  small('', { start: undefined, stdio: subject('small-server', 'stdio', quirks), ...settings });
const outcomes = (target) => target.scenarios.map(outcome);
const lines = (folder, name) =>
  existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').trim().split('\n') : [];

const real = (name, settings) =>
  small('real-tools', {
    protocol: versions[1],
    env: { CALLS: `${name}.calls`, HEADS: `${name}.heads` },
    ...settings,
  });

const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === '::1');
let targets;
let folder;

// One batch, with those that mostly wait first, so that the others work meanwhile.
beforeAll(async () => {
  const timeouts = { answer: '3s', scenario: '10m' };
  const all = {
    hangs: small('hangs-midway', { timeouts }),
    'hangs-stdio': overStdio('hangs-midway', { timeouts }),
    'hangs-once': small('hangs-on-image', { timeouts: { scenario: '4s' } }),
    straggles: small('ignores-unknown', {
      protocol: versions[1],
      scenarios: ['server-stateless', 'tools-list', text, image],
      timeouts: { scenario: '2s' },
    }),
    dies: small('dies-midway', { protocol: versions, timeouts }),
    'dies-stdio': overStdio('dies-midway', { protocol: versions, timeouts }),
    defects: small('wrong-image broken-prompts text-is-error', { protocol: versions }),
    anything: small('no-fixtures answers-anything'),
    hidden: small('hidden-fixtures redirects'),
    old: small('old-version', { protocol: versions }),
    distant: small('distant', { protocol: versions[1], scenarios: ['server-stateless'] }),
    guarded: real('guarded', { scenarios: undefined }),
    allowed: real('allowed', { scenarios: ['http-header-validation'], allowTools: ['test_connection'] }),

    awkward: small('endless-cursor wants-user-agent', { env: { ADDRESS: hasIpv6 ? '::1' : '127.0.0.1' } }),
    noisy: overStdio('logs-to-stdout', {
      protocol: versions,
      retries: 1,
      scenarios: ['tools-list', text, image],
    }),
  };
  ({ targets, folder } = await run(all, { jobs: 5 }));
});

describe('defects and their absence', () => {
  test.each(versions)(
    'a listed fixture or declared capability that misbehaves is failed at %s',
    (version) => {
      const target = targets[`defects@${version}`];
      expect(outcomes(target)).toEqual(['passed', 'failed', 'failed', 'passed', 'failed']);
      expect(target.check(text, text)).toMatchObject({
        raw: 'SUCCESS',
        why: expect.stringContaining('lists test_simple_text'),
      });
      expect(target.run.subject).toEqual({ name: 'small-server', version: '3.1.4' });
    },
  );

  test('an endless cursor fails the listing alone, on a server that is on ::1 and wants a User-Agent', () => {
    expect(outcomes(targets.awkward)).toEqual([
      'failed',
      'passed',
      'passed',
      'passed',
      'capability-not-declared',
    ]);
    expect(targets.awkward.check('tools-list', 'listing-ends').exchanges.at(-1).place).toBe(
      'result.nextCursor',
    );
  });

  test.each(versions)(
    'a log line on standard output fails its scenario at %s, and a retry too',
    (version) => {
      const target = targets[`noisy@${version}`];
      expect(outcomes(target)).toEqual(['passed', 'failed', 'passed']);
      expect(target.check(text, 'stdout-only-messages').exchanges[0].responses).toEqual([
        '{"level":30,"method":"tools/call"}',
      ]);
    },
  );

  test('a server that answers any name with text has no fixture', () => {
    expect(outcomes(targets.anything).slice(1, 4)).toEqual(Array(3).fill('missing-fixture'));
  });

  test('a fixture that works without being listed passes, behind a redirect too', () => {
    expect(outcomes(targets.hidden).slice(1, 3)).toEqual(['passed', 'passed']);
  });

  test.each(versions)('an older server does not serve %s', (version) => {
    expect(targets[`old@${version}`].scenarios.map(({ reason }) => reason)).toEqual(
      Array(5).fill({ code: 'version-not-served', detail: `The server speaks 2025-03-26, not ${version}.` }),
    );
  });

  test('an answer that comes after the suite stops listening is no failure', () => {
    expect(outcome(targets.distant.check('server-stateless', 'sep-2575-server-sends-subscription-ack'))).toBe(
      'timed-out',
    );
  });
});

describe('a server that goes away midway', () => {
  test.each(['dies', 'dies-stdio'].flatMap((name) => versions.map((version) => `${name}@${version}`)))(
    '%s fails where it exits, and keeps its earlier results',
    (id) => {
      expect(outcomes(targets[id])).toEqual([
        'passed',
        'passed',
        'failed',
        ...Array(2).fill('subject-unreachable'),
      ]);
      expect(targets[id].check(image, 'server-exit').message).toMatch(
        /status 7 before it answered tools\/call/,
      );
      expect(targets[id].scenario(error).reason.detail).toBe('The server exited with status 7.');
    },
  );

  test.each(['hangs', 'hangs-stdio'])('%s is given up on long before its scenario’s time limit', (id) => {
    expect(outcomes(targets[id])).toEqual(['passed', 'passed', ...Array(3).fill('timed-out')]);
  });

  test('a scenario that timed out sends nothing during the next ones', () => {
    expect(outcomes(targets.straggles)).toEqual(['timed-out', 'passed', 'passed', 'passed']);
  });

  test('one call that hangs costs one scenario', () => {
    expect(outcomes(targets['hangs-once']).slice(0, 4)).toEqual(['passed', 'passed', 'timed-out', 'passed']);
  });
});

describe('real tools', () => {
  test('none runs, although one is named like a fixture and another is on a later page', () => {
    expect(new Set(lines(folder, 'guarded.calls'))).toEqual(
      new Set(['test_simple_text', 'test_image_content', 'test_error_handling']),
    );
    expect(idsOf(targets.guarded, 'would-call-real-tool')).toContain('tasks-mrtr-input');
    expect(
      targets.guarded.check('http-header-validation', 'sep-2243-server-accepts-whitespace-header-value')
        .reason,
    ).toEqual({
      code: 'would-call-real-tool',
      detail: 'The suite would have called test_connection.',
    });
  });

  test('each failed check of a long scenario shows its own request', () => {
    const { scenario, check } = targets.guarded;
    const sent = (id) =>
      check('server-stateless', `sep-2575-${id}`).exchanges.map(({ request }) => JSON.parse(request));
    expect(sent('request-meta-invalid-missing-meta')).toEqual([
      { jsonrpc: '2.0', id: 101, method: 'server/discover', params: {} },
    ]);
    expect(sent('http-server-method-not-found-404-initialize')).toMatchObject([{ method: 'initialize' }]);
    const failed = scenario('server-stateless').checks.filter(({ verdict }) => verdict === 'failed');
    expect(failed.filter(({ exchanges }) => !exchanges)).toEqual([]);
    const missing = scenario('http-header-validation').checks.find(
      ({ name }) => name === 'ServerRejectsMissingMethodHeader',
    );
    expect(
      missing.exchanges.map(({ requestHeaders }) => /mcp-method/i.test(Object.keys(requestHeaders))),
    ).toEqual([false]);
  });

  test('a tool that the suite seeks on the first page alone is not said to be absent', () => {
    expect(targets.guarded.scenario('http-custom-header-server-validation').reason.detail).toMatch(
      /first page only/,
    );
  });

  test('one in allowTools runs, with the headers spelled as the suite sent them', () => {
    expect(new Set(lines(folder, 'allowed.calls'))).toEqual(new Set(['test_connection']));
    expect(lines(folder, 'allowed.heads').join('\n')).toContain('|MCP-METHOD|');
  });
});

describe('a remote server behind a token', () => {
  const secret = 'canary-4f9a1c77e2';
  const remote = (quirks, url, settings) =>
    small(`token ${quirks}`, {
      url,
      headers: { Authorization: 'Bearer ${API_KEY}' },
      env: { EXPECTED: '${API_KEY}', HEADS: 'heads', ADDRESS: new URL(url.replace('${PORT}', '1')).hostname },
      scenarios: [text, 'prompts-list', 'dns-rebinding-protection'],
      ...settings,
    });
  let result;

  beforeAll(async () => {
    // Only Linux answers on every loopback address.
    const address = process.platform === 'linux' ? '127.0.0.2' : '127.0.0.1';
    const remotes = {
      https: remote('https', `https://${address}:\${PORT}/mcp`),
      wrong: remote('', 'http://127.0.0.1:${PORT}/mcp', { headers: { Authorization: 'Bearer another' } }),
    };
    const folder = project(remotes);
    const request = '-x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -keyout key.pem -out cert.pem';
    await execa('openssl', ['req', ...request.split(' '), '-addext', `subjectAltName=IP:${address}`], {
      cwd: folder,
    });
    result = await runCommand(remotes, {
      folder,
      // Node reads the certificates when it starts.
      command: spawnVerdicts,
      env: { API_KEY: secret, NODE_EXTRA_CA_CERTS: join(folder, 'cert.pem') },
    });
  });

  test('is tested over HTTPS, where DNS rebinding means nothing', () => {
    expect(outcomes(result.targets.https)).toEqual(['passed', 'capability-not-declared', 'not-applicable']);
  });

  test('never gets the token under a foreign host name', () => {
    expect(lines(result.folder, 'heads').filter((line) => !line.startsWith('127.0.0.'))).toEqual([]);
  });

  test('is unauthorized with another token', () => {
    expect(result.targets.wrong.blockedBy).toEqual({ unauthorized: 3 });
  });

  test('its echo of the token is neither stored nor printed', () => {
    expect(stored(result.folder)).toContain('Method not found for');
    expect(stored(result.folder) + result.output).not.toContain(secret);
  });
});
