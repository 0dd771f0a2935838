import { describe, test } from 'vitest';
import { failure, modern, success } from './protocol.js';
import { check, countWords, on, refuses, result, tool } from './support.js';

const http = { transport: 'http' };
const call = 'call-count_words';
const withSchema = (inputSchema) => tool((it) => (it.inputSchema = { type: 'object', ...inputSchema }));

describe.concurrent('where the text allows an answer, it passes', () => {
  const tuple = { properties: { a: { items: [{ type: 'string' }] } } };
  test.for(
    Object.entries({
      'an error for an unknown version': on('initialize', ({ id, params }) =>
        params.protocolVersion < '2024' ? [failure(id, -32602)] : undefined,
      ),
      'a schema in the dialect that it names': withSchema({
        $schema: 'http://json-schema.org/draft-07/schema#',
        ...tuple,
      }),
      'draft 4': withSchema({
        $schema: 'http://json-schema.org/draft-04/schema#',
        properties: { a: { minimum: 1, exclusiveMinimum: true } },
      }),
      'any dialect, before there was a default': { version: '2025-06-18', ...withSchema(tuple) },
      'references to the root, an anchor and another host': withSchema({
        properties: {
          a: { $ref: '#' },
          b: { $ref: '#it' },
          c: { $ref: 'https://schemas.invalid/a.json#/$defs/c' },
          $ref: { pattern: '(?P<a>b)' },
        },
        $defs: { it: { $anchor: 'it', id: 'it', default: { $ref: '#/nowhere' } } },
      }),
      'a ping from the server': on('tools/list', (_, replies) => [
        { jsonrpc: '2.0', id: 1, method: 'ping' },
        ...replies,
      ]),
      'a prompt that needs elicitation': {
        reply({ id, method, params } = {}, _, connection) {
          if (method === 'initialize') connection.canAsk = Boolean(params.capabilities.elicitation);
          if (method !== 'prompts/get' || params.name !== 'summarize') return undefined;
          return [
            connection.canAsk
              ? { jsonrpc: '2.0', id: 1, method: 'elicitation/create', params: {} }
              : failure(id, -32603),
          ];
        },
      },
      'a stream that is closed, and resumed': {
        ...http,
        http(reply, { headers }, message, state) {
          if (message?.method === 'tools/call' && reply.events.length > 2)
            state.held = reply.events.splice(1);
          if (headers['last-event-id']) Object.assign(reply, { events: state.held, staysOpen: false });
        },
      },
      'a redirect within the origin': {
        ...http,
        http: (reply, { url }) =>
          url === '/mcp' &&
          Object.assign(reply, { status: 307, headers: { location: '/mcp/' }, staysOpen: false }),
      },
    }),
  )('%s', async ([, setup], { expect }) => {
    const run = await check(setup);
    expect(run.problems()).toEqual([]);
    expect(run.blocked).toEqual([]);
  });
});

describe.concurrent('levels', () => {
  test.for([
    ['exits-when-stdin-closes', {}, 'later'],
    ['exits-when-stdin-closes', { version: modern }, 'should'],
    ['parse-error', {}, 'advice'],
    ['parse-error', http, 'must'],
    ['http-origin', { ...http, isRemote: true }, 'advice'],
    ['auth-challenge', { ...http, isProtected: true }, 'must'],
    [
      'auth-challenge',
      {
        ...http,
        isProtected: true,
        http: (reply) =>
          (reply.status === 401 || reply.metadata) && Object.assign(reply, { status: 401, headers: {} }),
      },
      'should',
    ],
  ])('%s in %o is %s', async ([only, setup, level], { expect }) => {
    expect((await check({ ...setup, only })).outcomes.map((outcome) => outcome.level)).toEqual([level]);
  });
});

describe.concurrent('what cannot be tested is blocked, and never passes', () => {
  const answersWith = (status) => ({
    ...http,
    http: (reply) => Object.assign(reply, { status, events: undefined, messages: [] }),
  });
  test.for([
    ['version-not-served', { asked: '2025-06-18' }],
    ['version-not-served', { asked: modern }],
    ['version-not-served', { asked: modern, ...on('server/discover', () => []) }],
    ['version-not-served', { asked: modern, transport: 'sse' }],
    ['version-not-served', { asked: '2025-11-25', version: modern, ...http }],
    ['subject-unreachable', { reply: (_, replies, { die }) => die() }],
    ['subject-unreachable', { reply: (message) => [failure(message.id, -32603)] }],
    ['subject-unreachable', answersWith(200)],
    ['subject-unreachable', answersWith(503)],
    [
      'subject-unreachable',
      {
        transport: 'sse',
        http: (reply) => reply.events && (reply.events = ['event: endpoint\ndata: http://other.invalid/']),
      },
    ],
    ['rate-limited', answersWith(429)],
    ['timed-out', { reply: () => [], limit: 100 }],
  ])('%s: %o', async ([code, setup], { expect }) => {
    const run = await check(setup);
    expect(run.stopped.code).toBe(code);
    expect([...run.failed, ...run.passed.filter((id) => id !== 'sse-endpoint-event')]).toEqual([]);
  });

  test('without credentials, only the challenge is tested', async ({ expect }) => {
    const run = await check({ ...http, isProtected: true, headers: {} });
    expect(run.stopped.code).toBe('unauthorized');
    expect(run.passed).toEqual([
      'auth-challenge',
      'auth-challenge-scope',
      'auth-invalid-token',
      'auth-metadata',
      'auth-metadata-resource',
    ]);
  });

  test('messages over several lines fail the rule on standard output', async ({ expect }) => {
    const run = await check({
      limit: 300,
      reply: (_, replies) => replies.map((each) => JSON.stringify(each, null, 2)),
    });
    expect([run.stopped.code, run.failed, run.passed]).toEqual(['timed-out', ['stdout-only-messages'], []]);
  });

  test('a dialect that is not known', async ({ expect }) => {
    const run = await check({
      only: 'tools-input-schemas',
      ...withSchema({ $schema: 'https://schemas.invalid/own' }),
    });
    expect(run.blocked).toEqual(['tools-input-schemas']);
  });
});

describe.concurrent('calls', () => {
  const expecting = (expect) => ({ calls: [{ ...countWords, expect }] });
  const erring = result('tools/call', (it) =>
    Object.assign(it, { isError: true, structuredContent: undefined }),
  );
  test.for([
    [expecting({ text: 'words', structuredContent: { words: 2 }, isError: false }), undefined],
    [{ ...expecting({ isError: true }), ...erring }, undefined],
    [erring, 'The tool reported an error.'],
    [expecting({ isError: true }), 'Expected `isError`, and the tool reported none.'],
    [expecting({ text: 'three' }), 'The result’s text does not contain "three".'],
    [expecting({ structuredContent: { words: 3 } }), '`result.structuredContent.words` is not 3.'],
    [
      result('tools/call', (it) => (it.structuredContent.words = '2')),
      '`result.structuredContent.words` must be integer.',
    ],
    [
      result('tools/call', (it) => (it.content = [{ type: 'image', data: 'data:;', mimeType: 'image/png' }])),
      '`result.content[0].data` must be Base64.',
    ],
    [refuses('tools/call', -32603), 'Expected a result. The server answered with error -32603, "No".'],
  ])('%o', async ([setup, problem], { expect }) => {
    const run = await check({ only: call, ...setup });
    expect(run.outcomes).toHaveLength(1);
    expect(run.problems()).toEqual(problem ? [problem] : []);
  });

  test('a tool that is not listed is not called', async ({ expect }) => {
    const run = await check({ calls: [{ tool: 'count' }], only: 'call-count' });
    expect(run.problems()).toEqual(['The server lists no tool "count".']);
    expect(run.server.exchanges.filter(({ sent }) => sent.method === 'tools/call')).toEqual([]);
  });

  test('with none written, no listed tool is named in any call', async ({ expect }) => {
    for (const setup of [{}, { ...http, version: modern }]) {
      const { ran, server } = await check({ ...setup, calls: [] });
      expect(ran).toEqual([]);
      expect(server.exchanges.map(({ sent }) => sent.text).join()).not.toMatch(
        /erase_notes|count_words|last_page/,
      );
    }
  });
});

test.concurrent('the rules of a capability that is not declared are left out', async ({ expect }) => {
  const run = await check({
    calls: [],
    reply({ id, method } = {}, [reply]) {
      if (method === 'initialize') return [success(id, { ...reply.result, capabilities: {} })];
      return /\/list$/.test(method) ? [failure(id, -32601)] : undefined;
    },
  });
  expect([run.failed, run.blocked]).toEqual([[], []]);
  expect(
    run.passed.filter((id) => /^(?:tools|resources|prompts|paging|logging|completion|tasks)/.test(id)),
  ).toEqual([]);
});
