import { describe, expect, test } from 'vitest';
import { entry, judged } from './support.js';

const failure = (id, errorMessage, more) => entry(id, 'FAILURE', { errorMessage, ...more });
const toolSaid = (text, isError = true) => ({
  details: { result: { isError, content: [{ type: 'text', text }] } },
});
const [text, error] = ['tools-call-simple-text', 'tools-call-error'];

describe('what files prove', () => {
  test.each([
    [
      'success on "not found"',
      entry(text, 'SUCCESS', toolSaid('Tool test_simple_text not found')),
      'missing-fixture',
    ],
    [
      'the same, not marked as an error',
      entry(text, 'SUCCESS', toolSaid('Unknown tool: x', false)),
      'missing-fixture',
    ],
    ['success on another error', entry(text, 'SUCCESS', toolSaid('Out of paper')), 'inconclusive'],
    ['a connection error', failure(text, 'Failed: fetch failed'), 'subject-unreachable'],
    [
      'a refused connection',
      failure(text, 'Request failed: connect ECONNREFUSED 127.0.0.1:9'),
      'subject-unreachable',
    ],
    ['the subject’s own fetch error', failure(text, 'Failed: MCP error -32603: fetch failed'), 'failed'],
    ['a failure in the subject’s words', failure(text, 'Failed: MCP error -32602: Unknown tool'), 'failed'],
    ['a rate limit', failure(text, 'Failed: HTTP 429'), 'rate-limited'],
    ['a time-out', failure('scenario-timeout', 'Too slow'), 'timed-out'],
    [
      'could not test',
      failure(text, 'Not testable: no task', { details: { untestable: true } }),
      'not-testable',
    ],
    [
      'could not test what is declared',
      failure(text, 'Not testable: server advertises listChanged'),
      'failed',
    ],
    ['bookkeeping alone', entry('wire-schema-valid'), 'inconclusive'],
  ])('%s', async (_name, check, expected) => {
    expect((await judged({ [text]: [check] }))[text]).toBe(expected);
  });

  test('an error is the right answer only from a server whose other calls work', async () => {
    const refuses = [entry(error, 'SUCCESS', toolSaid('Nein'))];
    expect((await judged({ [error]: refuses, [text]: [entry(text)] }))[error]).toBe('passed');
    const allErrors = { [error]: refuses, [text]: [entry(text, 'SUCCESS', toolSaid('Nein'))] };
    expect((await judged(allErrors))[error]).toBe('inconclusive');
  });

  test('a rejection of a wrong issuer needs the acceptance of a right one', async () => {
    const id = 'sep-2468-client-compare-iss-supported';
    const beside = async (status) =>
      (await judged({ 'auth/iss-wrong-issuer': [entry(id)], 'auth/iss-supported': [entry(id, status)] }))[
        'auth/iss-wrong-issuer'
      ];
    expect([await beside('SUCCESS'), await beside('FAILURE')]).toEqual(['passed', 'inconclusive']);
  });

  test('a skip of what the version lacks is no gap, and any other skip is', async () => {
    const id = 'sep-2243-client-includes-standard-headers';
    const skipping = async (method) => {
      const checks = [entry(id), entry(id, 'SKIPPED', { name: `ClientMcpMethodHeader_${method}` })];
      return (await judged({ 'http-standard-headers': checks, tools_call: [entry('tool-add-numbers')] }))[
        'http-standard-headers'
      ];
    };
    expect([await skipping('initialize'), await skipping('prompts_get')]).toEqual(['passed', 'skipped']);
  });
});

describe('what the witness adds', () => {
  const call = { method: 'tools/call', name: 'test_simple_text', listed: true, answer: 'error' };
  const seen = (traffic, server) => ({
    observations: {
      role: 'server',
      reach: 'localhost',
      capabilities: ['tools'],
      refusesUnknown: [],
      ...server,
      scenarios: { [text]: traffic },
    },
  });
  const failed = { [text]: [failure(text, 'Failed: fetch failed')] };

  test.each([
    [{}, 'failed'],
    [{ listed: false }, 'missing-fixture'],
    [{ listed: undefined }, 'failed'],
    [{ answer: 'none' }, 'failed'],
    [{ answer: 'overdue' }, 'timed-out'],
    [{ answer: 'held' }, 'would-call-real-tool'],
    [{ status: 401 }, 'unauthorized'],
    [{ status: 429 }, 'rate-limited'],
    [{ status: 500 }, 'failed'],
  ])('a failure on a call with %j is %s', async (request, expected) => {
    expect((await judged(failed, seen({ requests: [{ ...call, ...request }] })))[text]).toBe(expected);
  });

  test.each([
    [true, 'not-testable'],
    [undefined, 'failed'],
  ])('a tool that the suite does not find, with pagesTools %s, is %s', async (pagesTools, expected) => {
    const checks = [failure('tool-found', "Tool 'json_schema_2020_12_tool' not found. Available tools: a")];
    expect((await judged({ [text]: checks }, seen({ requests: [] }, { pagesTools })))[text]).toBe(expected);
  });

  test('another negotiated version blocks a success', async () => {
    const result = await judged({ [text]: [entry(text)] }, seen({ requests: [], negotiated: '2025-03-26' }));
    expect(result[text]).toBe('version-not-served');
  });

  test('an invalid message stays failed, although it answered a call for an absent fixture', async () => {
    const checks = [failure(text, 'No text'), failure('wire-schema-valid', 'No resultType')];
    expect(await judged({ [text]: checks }, seen({ requests: [{ ...call, listed: false }] }))).toMatchObject({
      [text]: 'failed',
      [`${text}:${text}`]: 'missing-fixture',
    });
  });

  test('observations of an unknown shape are refused, not guessed at', async () => {
    await expect(judged(failed, { observations: { role: 'gateway' } })).rejects.toThrow(/cannot read/);
  });
});
