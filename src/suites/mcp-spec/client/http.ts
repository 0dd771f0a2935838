import { request as plain, type IncomingMessage } from 'node:http';
import { request as secure } from 'node:https';
import { setTimeout as delay } from 'node:timers/promises';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { maxAnswerBytes } from '../../mcp/connection/messages.ts';
import { Inbox, type Link, type Listener } from './link.ts';
import { addMessages, decode, isStream, messagesIn, statusOf, type HttpTrip, type Trip } from './trip.ts';

/** A server's address, and the headers that the target adds to each request. */
export interface Address {
  url: URL;
  headers: Record<string, string>;
}

interface Reader {
  changed(): void;
  event(event: EventSourceMessage): void;
  body(text: string): void;
  /** The answer is over. `error` says why, if the connection failed. */
  end(error?: string): void;
}

const maxRedirects = 5;

function headersOf({ sent }: Trip, address: Address): Record<string, string> {
  const layers = [
    { 'User-Agent': 'starlight-verdicts', 'Accept-Encoding': 'identity' },
    sent.isAnonymous ? {} : address.headers,
    sent.headers ?? {},
  ];
  const byName = new Map(layers.flatMap(Object.entries).map((pair) => [pair[0].toLowerCase(), pair]));
  return Object.fromEntries([...byName.values()].filter(([, value]) => value !== undefined));
}

function read(trip: Trip, http: HttpTrip, response: IncomingMessage, reader: Reader): void {
  const chunks: Buffer[] = [];
  const decoder = new TextDecoder();
  const onEvent = (event: EventSourceMessage) => {
    http.events.push(event);
    reader.event(event);
  };
  const parser = createParser({ onEvent });
  let size = 0;
  response.on('data', (chunk: Buffer) => {
    if ((size += chunk.length) > maxAnswerBytes) return void response.destroy(new Error('over 64 MB'));
    chunks.push(chunk);
    if (isStream(trip)) parser.feed(decoder.decode(chunk, { stream: true }));
    reader.changed();
  });
  response.on('end', () => {
    const text = decode(trip, Buffer.concat(chunks));
    if (isStream(trip) && http.events.length > 0) return;
    // A body under the wrong content type is still read, so that it fails only the rule on content types.
    if (!isStream(trip) && /^(?:data|event|id):/.test(text)) return parser.feed(text);
    http.body = text;
    if (text) reader.body(text);
  });
}

/** Makes one request on a connection of its own. It follows redirects within the origin, such as /mcp to /mcp/. */
function fetchInto(trip: Trip, address: Address, reader: Reader, redirects = 0): void {
  const { httpMethod: method = 'POST', url = address.url, text } = trip.sent;
  const requestHeaders = headersOf(trip, address);
  // Credentials in the URL are already in the target's headers.
  const options = { method, headers: requestHeaders, agent: false, auth: null };
  const request = (url.protocol === 'https:' ? secure : plain)(url, options);
  const ended = Promise.withResolvers<boolean>();
  let isOver = false;
  const end = (isComplete: boolean, error?: string) => {
    if (isOver) return;
    isOver = true;
    ended.resolve(isComplete);
    request.destroy();
    reader.end(error);
  };
  const onError = ({ code, message }: NodeJS.ErrnoException) => end(false, code ?? message);
  const close = () => end(false);
  const http: HttpTrip = {
    method,
    url,
    requestHeaders,
    headers: {},
    body: '',
    events: [],
    ended: ended.promise,
    close,
  };
  trip.http = http;
  request.on('error', onError).on('response', (response) => {
    const { statusCode: status = 0, headers } = response;
    const next = status > 300 && status < 400 && headers.location && URL.parse(headers.location, url.href);
    if (next && next.origin === url.origin && redirects < maxRedirects) {
      isOver = true;
      request.destroy();
      if (trip.sent.url) trip.sent.url = next;
      else address.url = next;
      return fetchInto(trip, address, reader, redirects + 1);
    }
    Object.assign(http, { status, headers });
    read(trip, http, response, reader);
    response.on('error', onError).on('end', () => end(true));
    reader.changed();
  });
  request.end([text ?? []].flat().join(''));
}

function lostConnection(error: string): Trip['fault'] {
  return { kind: 'gone', what: `did not take the connection, or dropped it (${error})` };
}

/** Streamable HTTP, where each request has its own answer. */
export function httpLink(address: Address, listener: Listener): Link {
  const open = new Set<Trip>();
  let isClosed = false;

  /** Reads the answer to `carrier` into `trip`. The two differ where a stream is resumed. */
  function fetchAnswer(trip: Trip, carrier: Trip) {
    const take = (text: string) => {
      const messages = messagesIn(text);
      addMessages(trip, text, messages);
      if (messages.length === 0 && isStream(carrier)) trip.junk.push(text);
      for (const message of messages) listener.received(message);
    };
    open.add(carrier);
    fetchInto(carrier, address, {
      changed: listener.changed,
      event: ({ event = 'message', data }) => void (event === 'message' && data.trim() && take(data)),
      body: take,
      end(error) {
        open.delete(carrier);
        const lastEvent = carrier.http?.events.findLast(({ id }) => id)?.id;
        const isOwed = trip.sent.id !== undefined && !trip.response && !trip.fault && !trip.sent.until;
        if (isOwed && lastEvent && !isClosed) return void resume(trip, lastEvent);
        if (error && !trip.response) trip.fault ??= lostConnection(error);
        trip.isOver = true;
        listener.changed();
      },
    });
  }

  /** A server may close a stream after an event with an id, and send the response when the client returns. */
  async function resume(trip: Trip, lastEvent: string) {
    await delay(100);
    if (isClosed) return;
    const headers = { ...trip.sent.headers, 'Content-Type': undefined, 'Last-Event-ID': lastEvent };
    fetchAnswer(trip, { ...trip, sent: { httpMethod: 'GET', headers } });
  }

  return {
    transport: 'http',
    send: (trip) => fetchAnswer(trip, trip),
    async close() {
      isClosed = true;
      for (const { http } of open) http?.close();
    },
  };
}

/** HTTP+SSE: a GET opens the stream that carries every answer, and its `endpoint` event says where to POST. */
export function sseLink(address: Address, listener: Listener): Link {
  const inbox = new Inbox(listener);
  const trips: Trip[] = [];
  let endpoint: URL | undefined;

  function openStream(trip: Trip) {
    fetchInto(trip, address, {
      changed: listener.changed,
      event({ event = 'message', data }) {
        if (event === 'message') inbox.deliver(data);
        if (event === 'endpoint') endpoint ??= endpointOf(trip);
      },
      body: (text) => trip.received.push(text),
      end(error) {
        if (error && !trip.http?.status) trip.fault = lostConnection(error);
        trip.isOver = true;
        inbox.close('closed its event stream');
      },
    });
  }

  function post(trip: Trip) {
    trip.sent.url = endpoint;
    fetchInto(trip, address, {
      changed: listener.changed,
      event: () => undefined,
      body: (text) => void (statusOf(trip) >= 300 && addMessages(trip, text, messagesIn(text))),
      end(error) {
        if (error) trip.fault ??= lostConnection(error);
        // After any other status, the response is still to come on the stream.
        trip.isOver = Boolean(error) || statusOf(trip) >= 300;
        listener.changed();
      },
    });
  }

  return {
    transport: 'sse',
    inbox,
    send: (trip) => (trips.push(trip) === 1 ? openStream(trip) : post(trip)),
    async close() {
      for (const { http } of trips) http?.close();
    },
  };
}

/** Where the `endpoint` event of an HTTP+SSE stream says to POST. */
export function endpointOf({ http }: Trip): URL | undefined {
  const data = http?.events.find(({ event }) => event === 'endpoint')?.data.trim();
  return (data && URL.parse(data, http?.url.href)) || undefined;
}
