import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { PassThrough } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import { failure, key, modern, parse, repliesTo } from './protocol.js';

// The test server over each transport, within the test's own process. `setup.lax` names a check that it leaves out.

const written = (message) =>
  typeof message === 'string' || Buffer.isBuffer(message) ? message : JSON.stringify(message);

/** Stands in for a process. */
export function spawn(setup) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const { promise: exited, resolve: exit } = Promise.withResolvers();
  let isDead = false;
  const die = (code = 1) => {
    isDead = true;
    exit({ code });
    return [];
  };
  const connection = { die, number: ++setup.connections };
  let rest = '';
  stdin.on('data', (chunk) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    if (setup.lax === 'framing') [rest, lines.length] = ['', Math.min(lines.length, 1)];
    for (const reply of isDead ? [] : lines.flatMap((line) => repliesTo(parse(line), setup, connection))) {
      stdout.write(written(reply));
      stdout.write('\n');
    }
  });
  if (setup.lax !== 'exit') stdin.on('end', () => die(0));
  return { stdin, stdout, exited, stop: async () => void die(0), tail: () => 'Traceback: it broke' };
}

function authorize({ headers, url }, { lax }, origin) {
  const metadata = {
    resource: `${origin}/mcp`,
    authorization_servers: [origin],
    scopes_supported: ['notes'],
  };
  if (url === '/.well-known/oauth-protected-resource/mcp') return { status: 200, metadata };
  if (url.startsWith('/.well-known')) return { status: 404 };
  if (headers.authorization === 'Bearer right-CANARY' || (headers.authorization && lax === 'token'))
    return undefined;
  const challenge = `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource/mcp", scope="notes"`;
  return { status: 401, headers: { 'www-authenticate': challenge } };
}

function headerFault({ headers }, { method, params = {} }, { lax }) {
  const decoded = (value) =>
    lax === 'base64' ? value : value?.replace(/^=\?base64\?(.*)\?=$/, (_, text) => atob(text));
  const version = headers['mcp-protocol-version'];
  return Object.entries({
    'version-header': version && version !== params._meta?.[key('protocolVersion')],
    'version-absent': !version,
    method: headers['mcp-method'] !== method,
    name: decoded(headers['mcp-name']) !== (params.name ?? params.uri),
    parameter: decoded(headers['mcp-param-text']) !== params.arguments?.text,
  }).some(([name, isWrong]) => isWrong && name !== lax);
}

function statusOf(code, { version }) {
  if (code === -32700 || code === -32600 || code === -32022) return 400;
  return (version === modern && { '-32601': 404, '-32602': 400 }[code]) || 200;
}

function answer(request, message, setup, state) {
  const { method, headers } = request;
  const { lax, version } = setup;
  if (headers.origin && lax !== 'origin') return { status: 403 };
  if (!headers.host.startsWith('127.') && lax !== 'host') return { status: 403 };
  const refusal = setup.isProtected && authorize(request, setup, state.origin);
  if (refusal) return refusal;

  if (setup.transport === 'sse') {
    if (method === 'GET')
      return {
        status: 200,
        events: [`event: endpoint\ndata: /post?${state.streams.length}`],
        staysOpen: true,
      };
    const stream = state.streams[request.url.split('/post?')[1]];
    for (const reply of stream ? repliesTo(message, setup, {}) : [])
      stream.write(`event: message\ndata: ${written(reply)}\n\n`);
    return { status: stream ? 202 : 405 };
  }
  let session = headers['mcp-session-id'];
  if (version === modern) {
    if (method !== 'POST') return { status: 405 };
    if (message?.id !== undefined && message.params?._meta && headerFault(request, message, setup))
      return { status: 400, messages: [failure(message.id, -32020)] };
    session = undefined;
  } else if (message?.method === 'initialize') {
    state.sessions.add((session = setup.sessionId?.(state.sessions.size) ?? randomUUID()));
  } else {
    if ((headers['mcp-protocol-version'] ?? version) !== version && lax !== 'version-header')
      return { status: 400 };
    if (!state.sessions.has(session)) return { status: session ? 404 : 400 };
    if (method === 'GET') return { status: 200, events: [': open'], staysOpen: true };
    if (method === 'DELETE')
      return { status: lax === 'delete' || state.sessions.delete(session) ? 200 : 404 };
  }
  const messages = repliesTo(message, setup, {});
  const status = messages.length === 0 ? 202 : statusOf(messages.at(-1).error?.code, setup);
  const own = { ...(session && { 'mcp-session-id': session }), 'x-accel-buffering': 'no' };
  if (status !== 200 || (setup.isJson && messages.length === 1)) return { status, headers: own, messages };
  const events = ['', ...messages].map((each) => `id: ${++state.events}\ndata: ${written(each)}`);
  return { status, headers: own, events, staysOpen: message?.method === 'subscriptions/listen' };
}

/** Listens on loopback. `setup.http` may change each answer. */
export async function listen(setup, port = 0) {
  const state = { sessions: new Set(), streams: [], events: 0 };
  const server = createServer(async (request, response) => {
    const message = parse(await readText(request));
    const reply = answer(request, message, setup, state);
    setup.http?.(reply, request, message, state);
    const { status, headers, events, staysOpen, metadata, messages: [body = metadata] = [] } = reply;
    const type = events ? 'text/event-stream' : 'application/json';
    response.writeHead(status, { 'content-type': type, ...headers });
    response.write(events?.map((event) => `${event}\n\n`).join('') ?? written(body ?? ''));
    if (staysOpen) state.streams.push(response);
    else response.end();
  }).listen(port, '127.0.0.1');
  await once(server, 'listening');
  state.origin = `http://127.0.0.1:${server.address().port}`;
  return { url: new URL('/mcp', state.origin), close: () => server.close().closeAllConnections() };
}
