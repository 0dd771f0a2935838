import { beforeAll, describe, expect, test } from 'vitest';
import { bundledCommand } from '../../support/bundled.js';
import { idsOf, node, outcome, runCommand, server, stored, subject, versions } from './support.js';

const example = { protocol: versions, start: node('examples/mcp-server/http.js') };
const stdio = await bundledCommand('examples/mcp-server/stdio.js');
// A busy machine can make the suite miss a stream, which is no difference between the two ways.
const timing = /subscription|notification-filter|independent-requests|no-log-without/;

let targets;
let folder;

// Through the command, which runs them side by side.
beforeAll(async () => {
  ({ targets, folder } = await runCommand({
    // With the suite as it is installed. The others use it bundled.
    witnessed: server({ ...example, suite: undefined, allowTools: ['test_header_parameter'] }),
    direct: server({ ...example, witness: false }),
    stdio: server({ protocol: versions[1], stdio }),
    'stdio-sessions': server({
      stdio,
      scenarios: [
        'server-initialize',
        'tools-call-with-*',
        'tools-call-sampling',
        'tools-call-elicitation',
        'dns-*',
      ],
    }),
    ordinary: server({ protocol: versions, start: node('examples/mcp-ordinary/server.js') }),
    everything: server({
      stdio: node('node_modules/@modelcontextprotocol/server-everything/dist/index.js', 'stdio'),
    }),
    sdk1: server({ protocol: versions, start: subject('sdk1-server') }),
  }));
});

describe.each(versions)('the example server at %s', (version) => {
  test('passes every scored scenario', () => {
    const passed = version === versions[0] ? 30 : 37;
    expect(targets[`witnessed@${version}`].counts.scenarios).toEqual({ passed, failed: 0, blocked: 0 });
  });

  test('gets the same status for each check as without the witness', () => {
    const statuses = (name) =>
      targets[`${name}@${version}`].scenarios
        .flatMap(({ id, checks }) => checks.map((check) => `${id}:${check.id}:${check.name} ${check.raw}`))
        .filter((line) => !timing.test(line));
    expect(statuses('direct').length).toBeGreaterThan(80);
    expect(statuses('witnessed')).toEqual(statuses('direct'));
  });

  test('is marked as witnessed or not', () => {
    expect(targets[`witnessed@${version}`].run).toMatchObject({
      witnessed: true,
      suite: { version: expect.any(String) },
    });
    expect(targets[`direct@${version}`].run.witnessed).toBe(false);
  });
});

describe('a server with one real tool', () => {
  test.each(['ordinary', 'sdk1'])('%s passes what it has, and fails nothing', (name) => {
    const target = targets[`${name}@2025-11-25`];
    expect(idsOf(target, 'passed')).toEqual([
      'server-initialize',
      'ping',
      'tools-list',
      'dns-rebinding-protection',
    ]);
    expect(target.counts.scenarios).toEqual({ passed: 4, failed: 0, blocked: 26 });
    expect(target.scenario('tools-call-simple-text').reason).toEqual({
      code: 'missing-fixture',
      detail: 'The server does not list the tool test_simple_text.',
    });
    expect(target.scenario('prompts-list').reason).toEqual({
      code: 'capability-not-declared',
      detail: 'The server does not declare prompts.',
    });
    expect(outcome(target.scenario('server-sse-multiple-streams'))).toBe('not-applicable');
  });

  test('keeps the suite’s own word beside the verdict', () => {
    expect(targets['sdk1@2025-11-25'].check('tools-call-error', 'tools-call-error')).toMatchObject({
      verdict: 'blocked',
      raw: 'SUCCESS',
    });
  });

  test('is judged check by check where a scenario needs a fixture in part', () => {
    const { check, counts } = targets['ordinary@2026-07-28'];
    expect([counts.scenarios.failed, counts.unscored.scenarios.failed]).toEqual([0, 0]);
    expect(outcome(check('server-stateless', 'sep-2575-server-implements-discover'))).toBe('passed');
    expect(outcome(check('server-stateless', 'sep-2575-server-honors-notification-filter'))).toBe(
      'missing-fixture',
    );
    expect(outcome(check('caching', 'sep-2549-tools-list-caching-hints'))).toBe('passed');
    expect(outcome(check('caching', 'sep-2549-prompts-list-caching-hints'))).toBe('capability-not-declared');
    expect(outcome(check('http-header-validation', 'sep-2243-header-name-case-insensitive'))).toBe('passed');
    expect(outcome(check('http-header-validation', 'sep-2243-server-accepts-whitespace-header-value'))).toBe(
      'would-call-real-tool',
    );
  });

  test('on SDK 1.x does not serve the later version', () => {
    expect(targets['sdk1@2026-07-28'].blockedBy).toEqual({ 'version-not-served': 37 });
  });
});

describe('over stdio', () => {
  test('everything but HTTP passes at 2026-07-28', () => {
    const { counts, blockedBy, check, run } = targets.stdio;
    expect(counts.scenarios).toEqual({ passed: 35, failed: 0, blocked: 2 });
    expect(blockedBy).toEqual({ 'not-applicable': 2 });
    expect(outcome(check('server-stateless', 'sep-2575-http-server-header-mismatch-400'))).toBe(
      'not-applicable',
    );
    expect(
      outcome(check('server-stateless', 'sep-2575-server-sends-tools-list-changed-on-subscription')),
    ).toBe('passed');
    expect(run.transport).toBe('stdio');
  });

  test('the server’s requests and notifications get through at 2025-11-25', () => {
    const target = targets['stdio-sessions'];
    expect(target.counts.scenarios).toEqual({ passed: 5, failed: 0, blocked: 1 });
    expect(outcome(target.scenario('dns-rebinding-protection'))).toBe('not-applicable');
    expect(outcome(target.check('server-initialize', 'server-session-id-visible-ascii'))).toBe(
      'not-applicable',
    );
  });
});

test('the suite’s tally and ours are as the documentation gives them', () => {
  const row = ({ suiteTally, counts }) => [
    suiteTally.scenarios.noFailure,
    ...Object.values(counts.scenarios),
  ];
  const ids = ['witnessed@2025-11-25', 'ordinary@2025-11-25', 'sdk1@2025-11-25', 'everything'];
  expect(ids.map((id) => row(targets[id]))).toEqual([
    [30, 30, 0, 0],
    [5, 4, 0, 26],
    [7, 4, 0, 26],
    [11, 8, 0, 22],
  ]);
});

test('stored runs hold no traffic, session id or address', () => {
  expect(stored(folder)).not.toMatch(/outgoing-request|sessionId|serverUrl|127\.0\.0\.1:\d/);
});
