import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { createParser } from 'eventsource-parser';
import { mediaType } from '../connection/exchange.ts';
import { mergeHeaders, openRequest, readBody, type Endpoint } from '../connection/http-request.ts';
import type { LocalServer } from '../connection/listen.ts';
import { isResponse, parseMessage, type Message } from '../connection/messages.ts';
import type { Interception } from '../connection/tool-guard.ts';
import type { RawExchange } from '../publish/exchanges.ts';

/** The server `ended` its answer, `refused` the connection or left it `broken`, or the suite `abandoned` it. */
type Closing = 'ended' | 'refused' | 'broken' | 'abandoned';

/** What to do with one request, and whom to tell about its answer. */
export interface Handling extends Interception {
  /** Where to record the answer, if it continues an earlier exchange. */
  continues?: RawExchange;
  onStatus?(status: number): void;
  onMessage?(message: Message): void;
  onClose?(how: Closing, lastEventId?: string): void;
}

/** Called for each request. `exchange` is filled in as the answer arrives, and `cutOff` drops the connection. */
export type Inspect = (request: IncomingMessage, exchange: RawExchange, cutOff: () => void) => Handling;

const hopByHop = /^(?:connection|keep-alive|transfer-encoding|te|upgrade|proxy-.*)$/i;

/** Keeps the letter case of header names, because the suite tests whether a server ignores it. */
function headersOf({ rawHeaders }: IncomingMessage): [string, string][] {
  return rawHeaders
    .flatMap((name, index): [string, string][] =>
      index % 2 === 0 ? [[name, rawHeaders[index + 1] ?? '']] : [],
    )
    .filter(([name]) => !hopByHop.test(name));
}

const maxRecorded = 100;

/** Records an answer in `exchange` as it streams by. Gives a function that tells the id of its last event. */
function record(answer: IncomingMessage, exchange: RawExchange, handling: Handling) {
  exchange.status ??= answer.statusCode;
  exchange.responseHeaders ??= answer.headers;
  let lastEventId: string | undefined;
  function take(text: string) {
    const message = parseMessage(text);
    const isKept = exchange.responses.length < maxRecorded || (message && isResponse(message));
    if (isKept && text.trim()) exchange.responses.push(text);
    if (message) handling.onMessage?.(message);
  }
  const events = createParser({
    onEvent({ id = lastEventId, data }) {
      lastEventId = id;
      take(data);
    },
  });
  // The suite accepts a last event that lacks its blank line.
  readBody(answer, events, (body) =>
    mediaType(answer) === 'text/event-stream' ? events.feed('\n\n') : take(new TextDecoder().decode(body)),
  );
  return () => lastEventId;
}

/** Makes `local` a streaming proxy. With `hidesForeignHost`, the suite's foreign `Host` is never sent with credentials. */
export function serveProxy(
  local: LocalServer,
  endpoint: Endpoint,
  hidesForeignHost: boolean,
  inspect: Inspect,
): void {
  // Node trims the spaces around a header's value, and the suite tests whether the server does.
  const paddedNames = new WeakMap<Socket, string | undefined>();

  function forwarded(request: IncomingMessage, { substitute }: Handling): Record<string, string> {
    const rewrite = (name: string, value: string) => {
      if (name === 'host') return hidesForeignHost || value === local.url.host ? endpoint.url.host : value;
      if (name === 'origin') return value === local.url.origin ? endpoint.url.origin : value;
      if (name !== 'mcp-name') return value;
      const padded = paddedNames.get(request.socket) ?? value;
      const renamed = substitute?.renamed;
      return value === renamed?.from ? padded.replace(value, renamed.to) : padded;
    };
    const kept = headersOf(request).filter(([name]) => name.toLowerCase() !== 'content-length');
    return Object.fromEntries(kept.map(([name, value]) => [name, rewrite(name.toLowerCase(), value)]));
  }

  function relay(request: IncomingMessage, body: Buffer, response: ServerResponse) {
    const exchange: RawExchange = {
      httpMethod: request.method,
      request: body.toString() || undefined,
      responses: [],
    };
    const handling = inspect(request, exchange, () => response.destroy());
    if (handling.reply) {
      return response
        .writeHead(200, { 'Content-Type': 'application/json' })
        .end(JSON.stringify(handling.reply));
    }
    const headers = forwarded(request, handling);
    const own = [endpoint.url.host, endpoint.url.origin];
    exchange.requestHeaders = Object.fromEntries(
      Object.entries(headers).filter(([, value]) => !own.includes(value)),
    );
    if (handling.substitute) exchange.request = JSON.stringify(handling.substitute.body);
    const upstream = openRequest(
      endpoint.url,
      request.method,
      mergeHeaders(headers, endpoint.headers),
      endpoint.agent,
    );
    let lastEventId: (() => string | undefined) | undefined;
    let isClosed = false;
    function close(how: Closing) {
      if (isClosed) return;
      isClosed = true;
      handling.onClose?.(how, lastEventId?.());
      if (how === 'ended') return;
      upstream.destroy();
      response.destroy();
    }
    response.on('close', () => close('abandoned'));
    upstream.on('error', ({ code }: NodeJS.ErrnoException) =>
      close(code === 'ECONNREFUSED' ? 'refused' : 'broken'),
    );
    upstream.on('response', (answer) => {
      const status = answer.statusCode ?? 502;
      handling.onStatus?.(status);
      lastEventId = record(answer, handling.continues ?? exchange, handling);
      answer.on('error', () => close('broken')).on('end', () => close('ended'));
      try {
        response.writeHead(status, headersOf(answer).flat()).flushHeaders();
        answer.pipe(response);
      } catch {
        // Node reads some status lines and headers that it will not write.
        close('broken');
      }
    });
    return upstream.end(handling.substitute ? exchange.request : body);
  }

  local.serve(relay);
  local.server.on('connection', (socket) =>
    socket.prependListener('data', (chunk: Buffer) => {
      if (chunk.toString('latin1', 0, 5) !== 'POST ') return;
      paddedNames.set(socket, /\r\nmcp-name: ?([^\r]*)\r/i.exec(chunk.toString('latin1'))?.[1]);
    }),
  );
}
