import { setTimeout as delay } from 'node:timers/promises';
import { quoted } from '../../mcp/connection/describe.ts';
import { header, isStream, mediaType, statusOf, type Exchange } from '../../mcp/connection/exchange.ts';
import { postUrlOf } from '../../mcp/connection/http.ts';
import { isAnswer } from '../../mcp/connection/messages.ts';
import type { Server } from '../server.ts';
import { notificationExchanges } from './bad-input.ts';
import { blockedFinding, expecting, expectStatus, finding, named } from './findings.ts';
import { inTurn, type Rule } from './rule.ts';

const page = 'basic/transports';
const statelessPage = 'basic/transports/streamable-http';
const security = {
  '2024-11-05': `${page}#security-warning`,
  '2026-07-28': `${statelessPage}#security-%26-endpoint`,
};
const sending = {
  '2025-03-26': `${page}#sending-messages-to-the-server`,
  '2026-07-28': `${statelessPage}#sending-messages`,
};
const receiving = { ...sending, '2026-07-28': `${statelessPage}#receiving-messages` };
const listening = { '2025-03-26': `${page}#listening-for-messages-from-the-server` };

// `.invalid` is reserved, so no server can have this name on its list.
const foreign = 'verdicts-foreign.invalid';

const foreignNames = Object.entries({
  'a foreign name': foreign,
  'a name that begins with localhost': `localhost.${foreign}`,
});

const expectRefusal = (exchange: Exchange) => expecting(exchange, statusOf(exchange) >= 400, 'an HTTP error');

const hasStatus = ({ http }: Exchange) => Boolean(http?.status);

/** Sends an ordinary request with these headers added, as a web page could. */
async function withHeader(server: Server, headers: Record<string, string>): Promise<Exchange> {
  if (server.transport === 'http') return server.probeWithHeaders(headers);
  return server.sendWithoutSession({
    httpMethod: 'GET',
    headers: { Accept: 'text/event-stream', ...headers },
  });
}

/** Opens the GET stream, makes a request while it is open, and closes it. */
function getStream(server: Server): Promise<Exchange> {
  return server.once(getStream, async () => {
    const session = await server.session();
    const headers = { ...session.headers(false), Accept: 'text/event-stream' };
    const exchange = await session.send({ httpMethod: 'GET', headers, until: hasStatus });
    // A server with one thread answers nothing else while the stream is open, which no rule forbids.
    if (isStream(exchange)) await session.probe({ limit: Math.min(server.limit, 1000), isInvalid: true });
    exchange.http?.close();
    return exchange;
  });
}

/** The requests that were answered with HTTP 200. */
function posts({ exchanges }: Server): Exchange[] {
  return exchanges.filter((exchange) => exchange.sent.id !== undefined && statusOf(exchange) === 200);
}

export const httpRules: Rule[] = [
  {
    id: 'http-origin',
    title: 'A request from a foreign Origin is refused',
    level: 'must',
    lower: {
      to: 'advice',
      where: 'for a remote server, which may hold every origin valid',
      when: ({ http }) => !http?.isLocal,
    },
    transports: ['http', 'sse'],
    section: security,
    remedy:
      'If there is an Origin header and it is not on your list, answer with 403. Checking Host is not enough.',
    async check(server) {
      const posted = await inTurn(foreignNames, async ([name, host]) => {
        const exchange = await withHeader(server, { Origin: `http://${host}` });
        // 2025-11-25 was the first to name the status.
        const needs403 = server.version >= '2025-11-25' && server.transport === 'http';
        return named(name, needs403 ? expectStatus(exchange, 403) : expectRefusal(exchange));
      });
      if (server.transport === 'sse') return posted;
      const headers = { ...(await server.session()).headers(false), Origin: `http://${foreign}` };
      const stream = await server.sendWithoutSession({ httpMethod: 'GET', headers });
      // Any other answer to a GET is left to `http-get`.
      return [...posted, isStream(stream) ? named('the GET stream', expectRefusal(stream)) : undefined];
    },
  },
  {
    id: 'http-host',
    title: 'A local server refuses a request for a foreign Host',
    level: 'advice',
    transports: ['http', 'sse'],
    section: security,
    remedy:
      'Allow only localhost names in Host. After DNS rebinding, a browser’s GET has a foreign Host and no Origin.',
    async check(server) {
      const { isLocal, url } = server.http ?? {};
      return inTurn(isLocal ? foreignNames : [], async ([name, host]) =>
        named(name, expectRefusal(await withHeader(server, { Host: `${host}:${url?.port || 80}` }))),
      );
    },
  },
  {
    id: 'http-version-header',
    title: 'An unsupported MCP-Protocol-Version header gets HTTP 400',
    level: 'must',
    since: '2025-06-18',
    until: '2025-11-25',
    transports: ['http'],
    section: `${page}#protocol-version-header`,
    remedy: 'Compare the header with the versions that you support, on every request after `initialize`.',
    check: async (server) =>
      expectStatus(await server.probeWithHeaders({ 'MCP-Protocol-Version': '1999-01-01' }), 400),
  },
  {
    id: 'http-notification-202',
    title: 'An accepted notification gets HTTP 202 and no body',
    level: 'must',
    transports: ['http'],
    phase: 'risky',
    section: sending,
    remedy: 'Answer with 202 and an empty body, not with 200 or 204.',
    check: async (server) =>
      (await notificationExchanges(server)).map((exchange) => {
        const isAccepted = statusOf(exchange) === 202 && exchange.received.length === 0;
        // A server may turn down any notification but the handshake's.
        const isRefused = statusOf(exchange) >= 400 && exchange.sent.method !== 'notifications/initialized';
        return named(
          exchange.sent.method,
          expecting(exchange, isAccepted || isRefused, 'HTTP 202 and no body'),
        );
      }),
  },
  {
    id: 'http-response-202',
    title: 'A response from the client gets HTTP 202 and no body, or an HTTP error',
    level: 'must',
    until: '2025-11-25',
    transports: ['http'],
    phase: 'risky',
    section: sending,
    remedy: 'Treat a message that has a result or an error as you treat a notification.',
    async check(server) {
      const session = await server.session();
      const text = JSON.stringify({ jsonrpc: '2.0', id: 'verdicts-unasked', result: {} });
      const exchange = await session.send({ text, headers: session.headers(true), isInvalid: true });
      session.mayBeDown = true;
      const isRight =
        statusOf(exchange) >= 400 || (statusOf(exchange) === 202 && exchange.received.length === 0);
      return expecting(exchange, isRight, 'HTTP 202 and no body, or an HTTP error');
    },
  },
  {
    id: 'http-get',
    title: 'GET gets an event stream, or HTTP 405',
    level: 'must',
    until: '2025-11-25',
    transports: ['http'],
    phase: 'risky',
    section: listening,
    remedy:
      'If you offer no stream, answer GET at the MCP endpoint with 405. If you do, send its headers at once.',
    async check(server) {
      const exchange = await getStream(server);
      // It may be a stream whose headers are held back until its first event.
      if (exchange.noAnswer?.kind === 'timeout')
        return blockedFinding('timed-out', `Asked for GET, the server ${exchange.noAnswer.what}.`, exchange);
      return expecting(
        exchange,
        statusOf(exchange) === 405 || (statusOf(exchange) === 200 && isStream(exchange)),
        'text/event-stream or HTTP 405',
      );
    },
  },
  {
    id: 'http-get-no-responses',
    title: 'The GET stream carries no responses',
    level: 'must',
    until: '2025-11-25',
    transports: ['http'],
    phase: 'risky',
    section: listening,
    remedy: 'Send each response only in the answer to its own POST.',
    async check(server) {
      const exchange = await getStream(server);
      return isStream(exchange)
        ? finding(!exchange.messages.some(isAnswer), 'A response came on the GET stream.', exchange)
        : undefined;
    },
  },
  {
    id: 'http-content-type',
    title: 'A request is answered as application/json or text/event-stream',
    level: 'must',
    transports: ['http'],
    phase: 'review',
    section: sending,
    remedy: 'Set Content-Type to the one of the two that the body is.',
    check: (server) =>
      posts(server).map((exchange) => {
        const type = mediaType(exchange.http);
        const isEvents = Boolean(exchange.http?.events.length);
        const isRight = isStream(exchange)
          ? !exchange.http?.body || !exchange.response
          : type === 'application/json' && !isEvents;
        return finding(
          isRight,
          `${isEvents ? 'An event stream' : 'A body'} came with the content type ${quoted(type)}.`,
          exchange,
        );
      }),
  },
  {
    id: 'sse-events-are-messages',
    title: 'The data of each `message` event is a JSON-RPC message',
    level: 'must',
    transports: ['http', 'sse'],
    phase: 'review',
    section: { '2024-11-05': `${page}#http-with-sse`, ...receiving },
    remedy: 'Send keep-alives as comment lines, which begin with a colon.',
    check: (server) =>
      server.exchanges
        .filter((exchange) => server.transport === 'sse' || exchange.http?.events.length)
        .map((exchange) =>
          finding(
            exchange.strayText.length === 0,
            `An event holds ${quoted(exchange.strayText[0], 80)}, which is not a message.`,
            exchange,
          ),
        ),
  },
  {
    id: 'sse-endpoint-event',
    title: 'The stream has an `endpoint` event that says where to POST',
    level: 'must',
    transports: ['sse'],
    phase: 'review',
    needsNoSession: true,
    section: `https://modelcontextprotocol.io/specification/2024-11-05/${page}#http-with-sse`,
    remedy: 'When a client connects, send `event: endpoint` with the URI as its data.',
    check: ({ exchanges: [exchange] }) =>
      exchange && isStream(exchange)
        ? finding(postUrlOf(exchange), 'The stream had no `endpoint` event with a URI.', exchange)
        : undefined,
  },
  {
    id: 'sse-stream-ends',
    title: 'The stream of a request ends after its response',
    level: 'should',
    transports: ['http'],
    section: receiving,
    remedy: 'End the HTTP response once the JSON-RPC response is written.',
    async check(server) {
      const exchange = posts(server).findLast((each) => isStream(each) && each.response);
      const hasEnded = await Promise.race([
        exchange?.http?.ended,
        delay(Math.min(server.limit, 1000), false, { ref: false }),
      ]);
      return exchange && finding(hasEnded, 'The stream stayed open after the response.', exchange);
    },
  },
  {
    id: 'sse-event-ids-unique',
    title: 'Event ids are unique within a session',
    level: 'must',
    until: '2025-11-25',
    transports: ['http'],
    phase: 'review',
    section: { '2025-03-26': `${page}#resumability-and-redelivery` },
    remedy: 'Put the stream’s own id into each event id, or count events for the whole session.',
    check: ({ exchanges }) =>
      [...Map.groupBy(exchanges, ({ session }) => session).values()].flatMap((session) => {
        const seen = new Set<string>();
        return session.flatMap((exchange) =>
          (exchange.http?.events ?? []).map(({ id }) => {
            const isNew = id && !seen.has(id) && seen.add(id);
            return id ? finding(isNew, 'An event has the id of an earlier one.', exchange) : undefined;
          }),
        );
      }),
  },
  {
    id: 'sse-priming-event',
    title: 'A stream with event ids begins with an id and no data',
    level: 'should',
    since: '2025-11-25',
    until: '2025-11-25',
    transports: ['http'],
    phase: 'review',
    section: sending,
    remedy:
      'Send that event at once, so that a client can resume a stream that breaks before its first message.',
    // Event ids are optional, and until the handshake is over the server cannot know that the client allows empty data.
    check: (server) =>
      posts(server)
        .filter(({ http, sent }) => sent.method !== 'initialize' && http?.events.some(({ id }) => id))
        .map((exchange) =>
          finding(
            !exchange.http?.events[0]?.data.trim(),
            'The first event of the stream holds data.',
            exchange,
          ),
        ),
  },
  {
    id: 'sse-no-buffering',
    title: 'A stream has the header `X-Accel-Buffering: no`',
    level: 'should',
    since: '2026-07-28',
    transports: ['http'],
    phase: 'review',
    section: receiving,
    remedy: 'Add the header, so that a proxy such as nginx does not hold events back.',
    check: (server) =>
      posts(server)
        .filter((exchange) => isStream(exchange) && exchange.sent.method !== 'initialize')
        .map((exchange) =>
          finding(header(exchange, 'x-accel-buffering') === 'no', 'The stream has no such header.', exchange),
        ),
  },
];
