import { describe, expect, test, vi } from 'vitest';
import { allRules } from '../../../src/suites/mcp-spec/check.ts';
import { versions } from '../../../src/suites/mcp/connection/versions.ts';
import { failure, key, modern, notice, success } from './protocol.js';
import { check, countWords, instead, on, refuses, result, tool } from './support.js';

// A run spends most of its time waiting to see that no answer comes.
vi.setConfig({ maxConcurrency: 12 });

const stdio = {};
const http = { transport: 'http' };
const sse = { transport: 'sse', version: '2024-11-05' };
const batching = { version: '2025-03-26' };
const stateless = { version: modern };
const statelessHttp = { ...http, version: modern };
const guarded = { ...statelessHttp, isProtected: true };

const every = (change) => ({ reply: (message, replies, connection) => change(message, replies, connection) });
const everyResult = (change) =>
  every((_, replies) => void (replies.at(-1)?.result && change(replies.at(-1).result)));
const before = (method, extra) => on(method, (_, replies) => [extra, ...replies]);
const status = (fits, to) => ({
  http: (reply, request, message) => fits(reply, request, message) && Object.assign(reply, { status: to }),
});
const metadata = (change) => ({ http: (reply) => reply.metadata && change(reply.metadata) });
const challenge = (from, to) => ({
  http: (reply) =>
    reply.status === 401 &&
    (reply.headers['www-authenticate'] = reply.headers['www-authenticate'].replace(from, to)),
});
const acknowledgement = (change) => on('subscriptions/listen', (_, [first]) => void change(first.params));
let shuffles = 0;
const usedCursors = new WeakSet();

/** Each rule, the server in which it passes, the defect that fails it, and the other rules that this defect breaks. */
const cases = [
  ['initialize', stdio, result('initialize', (it) => delete it.serverInfo), 'messages-valid'],
  ['ping', stdio, refuses('ping', -32601)],
  ['ping', stdio, on('ping', (_, replies, { die }) => die())],
  ['capabilities-declared', stdio, result('initialize', (it) => delete it.capabilities.prompts)],
  ['exits-when-stdin-closes', stateless, { lax: 'exit' }],
  [
    'version-negotiation',
    stdio,
    result('initialize', (it, asked) => (it.protocolVersion = asked.protocolVersion)),
  ],
  [
    'version-latest',
    stdio,
    result(
      'initialize',
      (it, asked) => asked.protocolVersion < '2024' && (it.protocolVersion = '2024-11-05'),
    ),
  ],

  ['discover', stateless, result('server/discover', (it) => (it.instructions = null)), 'messages-valid'],
  ['meta-required', stateless, { lax: 'meta' }],
  [
    'meta-client-info-optional',
    stateless,
    on('server/discover', ({ id, params }) =>
      params._meta[key('clientInfo')] ? undefined : [failure(id, -32602)],
    ),
  ],
  ['version-unsupported', stateless, { lax: 'version' }],
  [
    'lists-same-on-each-connection',
    stateless,
    { calls: [], ...result('prompts/list', (it, _, { number }) => number > 1 && it.prompts.pop()) },
  ],
  ['initialize-names-versions', stateless, refuses('initialize', -32601)],
  ['result-type', stateless, result('prompts/list', (it) => (it.resultType = 'done'))],
  ['result-server-info', stateless, everyResult((it) => delete it._meta)],
  ['caching-hints', stateless, result('tools/list', (it) => (it.ttlMs = -1)), 'messages-valid'],
  [
    'caching-same-scope',
    stateless,
    result('tools/list', (it, { cursor }) => cursor === '' && (it.cacheScope = 'public')),
  ],
  [
    'no-server-requests',
    stateless,
    before('prompts/list', { jsonrpc: '2.0', id: 'a', method: 'roots/list' }),
  ],
  [
    'input-required-results',
    stateless,
    result('resources/read', (it) => it.requestState && (it.inputRequests = { a: { method: 'roots/list' } })),
  ],
  [
    'error-codes-reserved',
    stateless,
    instead('completion/complete', (id) => failure(id, -32050)),
    'completion-unknown-prompt',
  ],
  [
    'extension-names',
    stateless,
    result('server/discover', (it) => (it.capabilities.extensions = { notes: {} })),
  ],

  [
    'tools-list',
    stdio,
    result('tools/list', (it, asked) => asked?.cursor === '' && delete it.tools[0].inputSchema),
    'messages-valid',
  ],
  ['tools-input-schemas', stdio, tool((it) => (it.inputSchema.properties = { a: { type: 'text' } }))],
  ['tools-output-schemas', stdio, tool((it) => (it.outputSchema = { type: 'object', minProperties: '1' }))],
  ['tools-schema-references', stdio, tool((it) => delete it.inputSchema.$defs, 1)],
  [
    'tools-header-parameters',
    stateless,
    tool((it) => (it.inputSchema.properties = { a: { type: 'number', 'x-mcp-header': 'A' } })),
  ],
  ['tools-names', stdio, tool((it) => (it.name = 'erase notes'))],
  ['tools-names-unique', stdio, tool((it) => (it.name = 'last_page'))],
  [
    'tools-order',
    stateless,
    result('tools/list', (it) => it.tools.length > 1 && shuffles++ % 2 && it.tools.reverse()),
  ],
  ['tools-unknown-refused', stdio, instead('tools/call', (id) => success(id, { content: [] }))],
  [
    'tools-unknown-protocol-error',
    stdio,
    instead('tools/call', (id) => success(id, { content: [], isError: true })),
  ],
  ['tools-structured-as-text', stdio, result('tools/call', (it) => (it.content = []))],
  ['call-count_words', stdio, result('tools/call', (it) => delete it.structuredContent)],

  ['resources-list', stdio, result('resources/list', (it) => delete it.resources[0].name), 'messages-valid'],
  ['resources-templates-list', stdio, refuses('resources/templates/list', -32603)],
  [
    'resources-uris',
    stdio,
    result('resources/list', (it) => it.resources.push({ uri: 'https://example.com/a b', name: 'a' })),
  ],
  ['resources-uris-unique', stdio, result('resources/list', (it) => it.resources.push(it.resources[0]))],
  [
    'resources-templates',
    stdio,
    result('resources/templates/list', (it) => (it.resourceTemplates[0].uriTemplate = 'notes://{day')),
  ],
  [
    'resources-read',
    stdio,
    result('resources/list', (it) => it.resources.push({ uri: 'notes://gone', name: 'gone' })),
  ],
  ['resources-unknown', stdio, instead('resources/read', (id) => success(id, { contents: [] }))],
  ['resources-subscribe', stdio, refuses('resources/unsubscribe', -32601)],

  ['prompts-list', stdio, refuses('prompts/list', -32601)],
  ['prompts-names-unique', stdio, result('prompts/list', (it) => it.prompts.push(it.prompts[0]))],
  ['prompts-get', stdio, result('prompts/get', (it) => (it.messages[0].role = 'system')), 'messages-valid'],
  [
    'prompts-missing-argument',
    stdio,
    instead('prompts/get', (id, { name }) => failure(id, name === 'translate' ? -32603 : -32602)),
  ],
  [
    'prompts-unknown',
    stdio,
    instead('prompts/get', (id, { name }) => failure(id, name === 'translate' ? -32602 : -32603)),
  ],

  ['paging-ends', stdio, result('tools/list', (it) => (it.nextCursor = ''))],
  [
    'paging-stable',
    stdio,
    result(
      'tools/list',
      (it, asked, connection) =>
        asked?.cursor === '' && (usedCursors.has(connection) ? (it.tools = []) : usedCursors.add(connection)),
    ),
  ],
  ['paging-bad-cursor', stdio, instead('prompts/list', (id) => success(id, { prompts: [] }))],

  ['logging-set-level', stdio, refuses('logging/setLevel', -32601)],
  ['logging-bad-level', stdio, instead('logging/setLevel', (id) => success(id, {}))],
  [
    'logging-only-when-asked',
    stateless,
    before('prompts/list', notice('message', { level: 'info', data: 'listing' })),
  ],
  ['completion', stdio, refuses('completion/complete', -32601)],
  [
    'completion-unknown-prompt',
    stdio,
    instead('completion/complete', (id) => success(id, { completion: { values: [] } })),
  ],
  ['subscriptions-acknowledged', stateless, acknowledgement((it) => delete it._meta)],
  [
    'subscriptions-only-as-asked',
    statelessHttp,
    acknowledgement((it) => (it.notifications.promptsListChanged = true)),
  ],
  ['tasks-list', stdio, refuses('tasks/list', -32601)],
  ['tasks-unknown', stdio, refuses('tasks/cancel', -32603)],

  ['http-origin', http, { lax: 'origin' }],
  ['http-origin', sse, { lax: 'origin' }],
  ['http-host', http, { lax: 'host' }],
  ['http-version-header', http, { lax: 'version-header' }],
  ['http-notification-202', http, status((reply, _, message) => reply.status === 202 && message.method, 204)],
  ['http-response-202', http, status((_, request, message) => message?.result, 200)],
  [
    'http-get',
    http,
    {
      http: (reply, { method }) =>
        method === 'GET' && Object.assign(reply, { status: 404, events: undefined, staysOpen: false }),
    },
  ],
  [
    'http-get-no-responses',
    http,
    {
      http: (reply, { method }) =>
        method === 'GET' && reply.events?.push(`data: ${JSON.stringify(success(1, {}))}`),
    },
  ],
  [
    'http-content-type',
    http,
    { isJson: true, http: (reply) => reply.messages && (reply.headers['content-type'] = 'text/plain') },
  ],
  ['sse-events-are-messages', http, { http: (reply) => reply.events?.splice(1, 0, 'data: keep-alive') }],
  ['sse-events-are-messages', sse, before('tools/list', 'keep-alive')],
  [
    'sse-endpoint-event',
    sse,
    { http: (reply) => reply.events && Object.assign(reply, { events: [': hello'], staysOpen: false }) },
  ],
  ['sse-stream-ends', http, { http: (reply) => reply.events && (reply.staysOpen = true) }],
  ['sse-event-ids-unique', http, { http: (_, request, message, state) => (state.events = 0) }],
  ['sse-priming-event', http, { http: (reply, { method }) => method === 'POST' && reply.events?.shift() }],
  ['sse-no-buffering', statelessHttp, { http: (reply) => delete reply.headers?.['x-accel-buffering'] }],
  ['header-version-matches', statelessHttp, { lax: 'version-header' }],
  ['header-version-required', statelessHttp, { lax: 'version-absent' }],
  ['header-method', statelessHttp, { lax: 'method' }],
  ['header-name', statelessHttp, { lax: 'name' }],
  ['header-name-base64', statelessHttp, { lax: 'base64' }],
  [
    'header-names-any-case',
    statelessHttp,
    {
      http: (reply, { rawHeaders }, message) =>
        rawHeaders.includes('MCP-METHOD') &&
        Object.assign(reply, { status: 400, events: undefined, messages: [failure(message.id, -32020)] }),
    },
  ],
  ['http-unknown-method-404', statelessHttp, status((reply) => reply.status === 404, 200)],
  ['http-no-sessions', statelessHttp, status((reply) => reply.status === 405, 404)],
  ['session-id-visible', http, { sessionId: () => `session ${Math.random()}` }],
  ['session-id-unguessable', http, { sessionId: (count) => String(count + 1) }],
  [
    'session-id-missing',
    http,
    status((reply, { headers }) => reply.status === 400 && !headers['mcp-session-id'], 404),
  ],
  [
    'session-id-unknown',
    http,
    status((_, { headers }) => headers['mcp-session-id']?.startsWith('00000000-'), 400),
  ],
  ['session-ended', http, { lax: 'delete' }],

  [
    'auth-challenge',
    guarded,
    status((reply, { headers }) => reply.status === 401 && !headers.authorization, 403),
  ],
  ['auth-invalid-token', guarded, { lax: 'token' }],
  ['auth-metadata', guarded, metadata((it) => (it.authorization_servers = []))],
  ['auth-metadata-resource', guarded, metadata((it) => (it.resource += '/other'))],
  ['auth-challenge-scope', guarded, challenge(', scope="notes"', '')],
  ['auth-no-offline-access', guarded, challenge('"notes"', '"notes offline_access"')],

  [
    'ids-unchanged',
    stdio,
    every((_, replies) =>
      replies.map((each) => ('id' in each && each.id !== null ? { ...each, id: String(each.id) } : each)),
    ),
  ],
  ['ids-unchanged', http, every((message) => (message?.id === 0 ? [] : undefined))],
  [
    'params-optional',
    stdio,
    on('tools/list', ({ id, params }) => (params ? undefined : [failure(id, -32603)])),
  ],
  ['stdio-framing', stdio, { lax: 'framing' }],
  ['batch-received', batching, { lax: 'batch' }],
  ['notifications-unanswered', stdio, on('notifications/initialized', () => [failure(null, -32601)])],
  ['notifications-unanswered', sse, on('notifications/verdicts/unknown', () => [failure(null, -32601)])],
  ['unknown-method', stdio, on('verdicts/no-such-method', () => [])],
  ['unknown-method', http, on('verdicts/no-such-method', ({ id }) => [success(id, {})])],
  [
    'missing-params-refused',
    stdio,
    on('resources/read', ({ id, params }) => (params.uri ? undefined : [success(id, { contents: [] })])),
  ],
  [
    'missing-params-code',
    stdio,
    on('resources/read', ({ id, params }) => (params.uri ? undefined : [failure(id, -32603)])),
  ],
  ['invalid-request', stdio, every((message) => (message === 42 ? [] : undefined))],
  ['parse-error', http, every((message) => (message === undefined ? [failure(null, -32603)] : undefined))],
  ['survives-unknown-messages', stdio, on('notifications/cancelled', (_, replies, { die }) => die())],
  [
    'survives-invalid-requests',
    stdio,
    every((message, _, { die }) => (message === 42 ? die() : undefined)),
    'invalid-request',
  ],
  [
    'survives-bad-json',
    stdio,
    every((message, _, { die }) => (message === undefined ? die() : undefined)),
    'parse-error',
  ],

  ['messages-valid', stdio, before('prompts/list', notice('message', { level: 'verbose', data: 'listing' }))],
  [
    'messages-valid',
    http,
    every((_, replies) => replies.map(({ jsonrpc, ...rest }) => (rest.method ? { jsonrpc, ...rest } : rest))),
  ],
  [
    'messages-utf8',
    stdio,
    before(
      'prompts/list',
      Buffer.from(JSON.stringify(notice('message', { level: 'info', data: 'é' })), 'latin1'),
    ),
  ],
  [
    'messages-valid',
    stdio,
    every((_, [{ error } = {}]) => void (error && (error.code = String(error.code)))),
  ],
  ['stdout-only-messages', stdio, before('prompts/list', '{"level":30,"msg":"listing"}')],
  ['responses-once', stdio, on('prompts/list', (_, replies) => [...replies, ...replies])],
  ['meta-key-names', stdio, tool((it) => (it._meta = { _private: 1 }))],
  ['notifications-declared', stdio, before('prompts/list', notice('prompts/list_changed'))],
  [
    'client-capabilities-respected',
    stdio,
    before('prompts/list', { jsonrpc: '2.0', id: 1, method: 'roots/list' }),
  ],
  [
    'progress-notifications',
    stdio,
    on('tools/call', (_, [first, ...rest]) => (first.method ? [first, first, ...rest] : undefined)),
  ],
];

const healthyRuns = new Map();
const healthy = (server) => healthyRuns.get(server) ?? healthyRuns.set(server, check(server)).get(server);

test('every rule has a case', () => {
  const ids = allRules({ calls: [countWords] }).map(({ rule }) => rule.id);
  expect(new Set(ids).size).toBe(ids.length);
  expect([...new Set(cases.map(([id]) => id))].sort()).toEqual(ids.sort());
});

describe.concurrent('a rule passes a healthy server, and its defect fails no unrelated rule', () => {
  test.for(cases)('%s', async ([id, server, defect, ...others], { expect }) => {
    expect((await healthy(server)).passed).toContain(id);
    const run = await check({ ...server, ...defect });
    expect(run.failed, run.problems().join('\n')).toEqual([id, ...others].sort());
    // With no endpoint, nothing can be sent.
    if (id !== 'sse-endpoint-event') expect(run.blocked).toEqual([]);
    expect(run.ran.map(([name]) => name)).not.toContain('erase_notes');
  });
});

describe.concurrent('a healthy server passes everything, and runs only the call that was written', () => {
  const settings = versions.flatMap((version) =>
    ['stdio', 'http', 'sse']
      .filter((transport) => transport !== 'sse' || version !== modern)
      .map((transport) => ({ version, transport })),
  );
  test.for(settings)('$version over $transport', async (server, { expect }) => {
    const run = await check({ ...server, isJson: true, isProtected: server.transport !== 'stdio' });
    expect(run.problems()).toEqual([]);
    expect(run.blocked).toEqual([]);
    expect(run.passed.length).toBeGreaterThan(40);
    expect(run.server.transport).toBe(server.transport);
    expect(run.ran).toEqual([['count_words', { text: 'two words' }]]);
  });
});
