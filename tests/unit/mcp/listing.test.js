import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { readProfile } from '../../../src/suites/mcp/connection/profile.ts';

const [earlier, stateless] = ['2025-11-25', '2026-07-28'];
const page = (name, nextCursor) => ({ result: { tools: name ? [{ name }] : [], nextCursor } });

/**
 * Probes a server whose `tools/list` gives `list(cursor)`. With `primes`, each answer needs its stream resumed.
 * The method that is `limited` gets HTTP 429.
 */
async function probed(protocol, list, { primes, limited } = {}) {
  const held = new Map();
  const server = createServer(async (request, response) => {
    const events = (text) => response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(text);
    if (request.method === 'GET')
      return events(held.get(`${request.headers['mcp-session-id']} ${request.headers['last-event-id']}`));
    const { id, method, params } = await json(request).catch(() => ({}));
    if (id === undefined) return response.writeHead(202).end();
    if (method === limited) return response.writeHead(429).end();
    const opening = { protocolVersion: protocol, supportedVersions: [protocol], capabilities: { tools: {} } };
    const answer = method === 'tools/list' ? list(params.cursor) : { result: opening };
    const event = `data: ${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n\n`;
    if (!primes) return events(event);
    held.set(`s e${id}`, event);
    response.setHeader('Mcp-Session-Id', 's');
    return events(`id: e${id}\nretry: 1\ndata: \n\n`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const endpoint = { url: new URL(`http://127.0.0.1:${server.address().port}/mcp`), headers: {} };
  const { signal } = new AbortController();
  const { names, listings, reason } = await readProfile({
    endpoint,
    version: protocol,
    limit: 20_000,
    signal,
  });
  return reason ?? [names.tool, listings[0].fault];
}

test.each([earlier, stateless])('an empty cursor leads to the next page at %s', async (protocol) => {
  expect(await probed(protocol, (cursor) => (cursor === '' ? page('b') : page('a', '')))).toEqual([
    ['a', 'b'],
    undefined,
  ]);
});

test.each([
  [earlier, undefined],
  [stateless, 'endless'],
])('an empty cursor on the last page at %s is the fault %s', async (protocol, fault) => {
  expect(await probed(protocol, () => page('a', ''))).toEqual([['a'], fault]);
});

test.each([
  ['repeats', () => page('a', 'more'), 'endless'],
  ['counts on for ever', (cursor = 0) => page('a', `${+cursor + 1}`), 'endless'],
  [
    'is refused',
    (cursor) => (cursor ? { error: { code: -32602, message: 'No' } } : page('a', 'more')),
    'refused',
  ],
])('a cursor that %s is a fault, and what was listed is kept', async (_, list, fault) => {
  expect(await probed(earlier, list)).toEqual([['a'], fault]);
});

test('an empty page, or a cursor that repeats while the pages advance, is no fault', async () => {
  const pages = [page('a', 'one'), page('', 'same'), page('b', 'same'), page('c')];
  expect(await probed(earlier, () => pages.shift())).toEqual([['a', 'b', 'c'], undefined]);
});

test.each(['initialize', 'tools/list'])('HTTP 429 on %s blocks the run as rate limited', async (limited) => {
  expect(await probed(earlier, () => page('a'), { limited })).toEqual({
    code: 'rate-limited',
    detail: `Asked for ${limited}, the server answered with HTTP 429.`,
  });
});

test('a stream that closes after its priming event is resumed', async () => {
  expect(await probed(earlier, () => page('a'), { primes: true })).toEqual([['a'], undefined]);
});
