import type { IncomingMessage } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { longestTimer } from '../../../process/process.ts';
import {
  addMessages,
  addStrayText,
  decode,
  header,
  isStream,
  statusOf,
  type Exchange,
  type HttpExchange,
} from './exchange.ts';
import { mergeHeaders, openRequest, readBody, tooLong, type Endpoint } from './http-request.ts';
import { messagesIn } from './messages.ts';
import { Inbox, type Connection, type Listener } from './transport.ts';

interface Reader {
  changed(): void;
  event?(event: EventSourceMessage): void;
  /** How long the server asks its client to wait before it resumes a stream, in milliseconds. */
  retry?(wait: number): void;
  body(text: string): void;
  /** The answer is over. `failure` says why, if the connection failed. */
  end(failure?: Exchange['noAnswer']): void;
}

const maxRedirects = 5;

function describeFailure(error: NodeJS.ErrnoException): string {
  if (error === tooLong) return error.message;
  if (error.code?.startsWith('HPE_')) return `answered with something other than HTTP (${error.code})`;
  return `did not take the connection, or dropped it (${error.code ?? error.message})`;
}

function read(exchange: Exchange, http: HttpExchange, response: IncomingMessage, reader: Reader): void {
  const onEvent = (event: EventSourceMessage) => {
    http.events.push(event);
    reader.event?.(event);
    reader.changed();
  };
  const parser = createParser({ onEvent, onRetry: reader.retry });
  readBody(response, parser, (bytes) => {
    const text = decode(exchange, bytes);
    if (isStream(exchange) && http.events.length > 0) return;
    // A body under the wrong content type is still read, so that this defect fails only `http-content-type`.
    if (!isStream(exchange) && /^(?:data|event|id):/.test(text)) return parser.feed(text);
    http.body = text;
    if (text) reader.body(text);
  });
}

/** Makes one request. It follows redirects such as `/mcp` to `/mcp/`, but never to another origin. */
function fetchInto(exchange: Exchange, endpoint: Endpoint, reader: Reader, redirects = 0): void {
  const { sent } = exchange;
  const { httpMethod: method = 'POST', url = endpoint.url, text = '' } = sent;
  const requestHeaders = mergeHeaders(sent.isAnonymous ? {} : endpoint.headers, sent.headers ?? {});
  const request = openRequest(url, method, requestHeaders);
  const { promise: ended, resolve } = Promise.withResolvers<boolean>();
  let isOver = false;
  const end = (isComplete: boolean, error?: Error) => {
    if (isOver) return;
    isOver = true;
    resolve(isComplete);
    request.destroy();
    reader.end(error && { kind: 'closed', what: describeFailure(error) });
  };
  const close = (error?: Error) => end(false, error);
  const http: HttpExchange = { method, url, requestHeaders, headers: {}, body: '', events: [], ended, close };
  exchange.http = http;
  request.on('error', close).on('response', (response) => {
    const { statusCode: status = 0, headers } = response;
    const next = status > 300 && status < 400 && headers.location && URL.parse(headers.location, url.href);
    if (next && next.origin === url.origin && redirects < maxRedirects) {
      isOver = true;
      request.destroy();
      if (sent.url) sent.url = next;
      else endpoint.url = next;
      return fetchInto(exchange, endpoint, reader, redirects + 1);
    }
    Object.assign(http, { status, headers });
    read(exchange, http, response, reader);
    response.on('error', close).on('end', () => end(true));
    reader.changed();
  });
  request.end([text].flat().join(''));
}

/** Streamable HTTP, where each request has its own answer. */
export function connectHttp(endpoint: Endpoint, listener: Listener): Connection {
  const open = new Set<Exchange>();
  let retryAfter = 100;
  let isClosed = false;

  /** Reads the answer to `request` into `exchange`. They are the same, unless the request resumes a stream. */
  function fetchAnswer(exchange: Exchange, request: Exchange, resumedAt?: string) {
    const take = (text: string) => {
      const messages = messagesIn(text);
      if (messages.length === 0 && isStream(request)) addStrayText(exchange, text);
      else addMessages(exchange, text, messages);
      for (const message of messages) listener.received(message);
    };
    open.add(request);
    fetchInto(request, endpoint, {
      changed: listener.changed,
      event: ({ event = 'message', data }) => void (event === 'message' && data.trim() && take(data)),
      retry: (wait) => (retryAfter = Math.min(wait, longestTimer)),
      body: take,
      end(failure) {
        open.delete(request);
        const { sent, response, noAnswer } = exchange;
        const lastEvent = request.http?.events.findLast(({ id }) => id)?.id ?? resumedAt;
        const isAwaited = sent.id !== undefined && !response && !noAnswer && !sent.until;
        if (isAwaited && lastEvent && isStream(request) && !isClosed) return void resume(exchange, lastEvent);
        if (!response) exchange.noAnswer ??= failure;
        exchange.isOver = true;
        listener.changed();
      },
    });
  }

  /** A server may close a stream after an event with an id, and send the response when the client returns. */
  async function resume(exchange: Exchange, lastEvent: string) {
    await delay(retryAfter, undefined, { ref: false });
    if (isClosed) return;
    const headers = {
      // The stream of `initialize` belongs to the session that it opens.
      'Mcp-Session-Id': header(exchange, 'mcp-session-id'),
      ...exchange.sent.headers,
      'Content-Type': undefined,
      // Node writes a header as Latin-1, and throws on a control character.
      'Last-Event-ID': Buffer.from(lastEvent)
        .toString('latin1')
        .replace(/[^ -~\x80-\xff]/g, ''),
    };
    fetchAnswer(exchange, { ...exchange, sent: { httpMethod: 'GET', headers } }, lastEvent);
  }

  return {
    send: (exchange) => fetchAnswer(exchange, exchange),
    async close() {
      isClosed = true;
      for (const { http } of open) http?.close();
    },
  };
}

/** HTTP+SSE: a GET opens the stream that carries every answer, and its `endpoint` event says where to POST. */
export function connectSse(endpoint: Endpoint, listener: Listener): Connection {
  const inbox = new Inbox(listener);
  const exchanges: Exchange[] = [];
  let postTo: URL | undefined;

  function openStream(exchange: Exchange) {
    fetchInto(exchange, endpoint, {
      changed: listener.changed,
      event({ event = 'message', data }) {
        if (event === 'message') inbox.deliver(data);
        if (event === 'endpoint') postTo ??= postUrlOf(exchange);
      },
      body: (text) => exchange.received.push(text),
      end(failure) {
        if (!statusOf(exchange)) exchange.noAnswer ??= failure;
        exchange.isOver = true;
        inbox.close('closed its event stream');
      },
    });
  }

  function post(exchange: Exchange) {
    exchange.sent.url = postTo;
    fetchInto(exchange, endpoint, {
      changed: listener.changed,
      body: (text) => void (statusOf(exchange) >= 300 && addMessages(exchange, text, messagesIn(text))),
      end(failure) {
        exchange.noAnswer ??= failure;
        // After a 2xx status, the response is still to come on the stream.
        exchange.isOver = Boolean(failure) || statusOf(exchange) >= 300;
        listener.changed();
      },
    });
  }

  return {
    inbox,
    send: (exchange) => (exchanges.push(exchange) === 1 ? openStream(exchange) : post(exchange)),
    async close() {
      for (const { http } of exchanges) http?.close();
    },
  };
}

/** Where the `endpoint` event of an HTTP+SSE stream says to POST. */
export function postUrlOf({ http }: Exchange): URL | undefined {
  const data = http?.events.find(({ event }) => event === 'endpoint')?.data.trim();
  return (data && URL.parse(data, http?.url.href)) || undefined;
}
