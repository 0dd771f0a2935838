import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { open, type Endpoint } from '../connection/endpoint.ts';
import type { RawExchange } from '../connection/exchange.ts';
import { listen, type Listener } from '../connection/listen.ts';
import { watchMessages, type Message, type StreamPosition } from '../connection/messages.ts';
import type { Interception } from '../connection/tool-guard.ts';

/** The server `ended` its answer, `refused` the connection or left it `broken`, or the suite `abandoned` it. */
type Closing = 'ended' | 'refused' | 'broken' | 'abandoned';

/** What becomes of one request on its way through. */
export interface Handling extends Interception {
  /** Where to record the answer, if it continues an earlier exchange. */
  continues?: RawExchange;
  onStatus?(status: number): void;
  onMessage?(message: Message): void;
  onClose?(how: Closing, lastEventId?: string): void;
}

/** `exchange` holds the suite's request, and is filled in as the answer arrives. */
export type Inspect = (request: IncomingMessage, exchange: RawExchange, cutOff: () => void) => Handling;

const perHop = /^(?:connection|keep-alive|transfer-encoding|te|upgrade|proxy-.*)$/i;

/** As they were spelled, since the suite tests whether a server minds their case. */
function headersOf({ rawHeaders }: IncomingMessage): [string, string][] {
  return rawHeaders
    .flatMap((name, index): [string, string][] =>
      index % 2 === 0 ? [[name, rawHeaders[index + 1] ?? '']] : [],
    )
    .filter(([name]) => !perHop.test(name));
}

/** A streaming proxy on loopback. With `hidesForeignHost`, a foreign `Host` never goes out with the credentials. */
export async function startProxy(
  endpoint: Endpoint,
  hidesForeignHost: boolean,
  inspect: Inspect,
): Promise<Listener> {
  // Node trims the spaces around a header's value, and the suite tests whether the server does.
  const paddedNames = new WeakMap<Socket, string | undefined>();

  function forwarded(request: IncomingMessage, { substitute }: Handling): Record<string, string> {
    const rewrite = (name: string, value: string) => {
      if (name === 'host') return hidesForeignHost || value === listener.url.host ? endpoint.url.host : value;
      if (name === 'origin') return value === listener.url.origin ? endpoint.url.origin : value;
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
    const upstream = open(endpoint, request.method, headers);
    let position: StreamPosition = {};
    let isClosed = false;
    function close(how: Closing) {
      if (isClosed) return;
      isClosed = true;
      handling.onClose?.(how, position.lastEventId);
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
      position = watchMessages(answer, handling.continues ?? exchange, (message) =>
        handling.onMessage?.(message),
      );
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

  const listener = await listen(relay);
  listener.server.on('connection', (socket) =>
    socket.prependListener('data', (chunk: Buffer) => {
      if (chunk.toString('latin1', 0, 5) !== 'POST ') return;
      paddedNames.set(socket, /\r\nmcp-name: ?([^\r]*)\r/i.exec(chunk.toString('latin1'))?.[1]);
    }),
  );
  return listener;
}
