// The suite logs the traffic of only some of its mock servers, so this records all of it. It runs in the suite's process.
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';

/** A client's request to one of the suite's mock servers. */
export interface MockExchange {
  httpMethod?: string;
  path: string;
  requestHeaders: IncomingMessage['headers'];
  request: string;
  status?: number;
  responseHeaders: Record<string, string>;
  response: string;
}

const maxLength = 100_000;

/** Makes a stream's method also hand its chunk to `take`. */
function tap<Name extends string>(
  stream: Record<Name, (...args: never[]) => unknown>,
  name: Name,
  take: (text: string) => void,
) {
  const method = stream[name];
  stream[name] = (...args) => {
    const chunk: unknown = args[0];
    if (typeof chunk === 'string' || chunk instanceof Uint8Array) take(Buffer.from(chunk).toString());
    return method.apply(stream, args);
  };
}

/** Calls `onRequest` with each request that this process's servers get. It is filled in as it goes on. */
export function recordMockTraffic(
  onRequest: (port: number | undefined, exchange: MockExchange) => void,
): void {
  subscribe('http.server.request.start', (event) => {
    const { request, response } = event as { request: IncomingMessage; response: ServerResponse };
    const { method: httpMethod, url: path = '', headers: requestHeaders } = request;
    const exchange: MockExchange = {
      httpMethod,
      path,
      requestHeaders,
      request: '',
      responseHeaders: {},
      response: '',
    };
    tap(request, 'push', (text) => (exchange.request = (exchange.request + text).slice(0, maxLength)));
    for (const name of ['write', 'end'] as const) {
      tap(response, name, (text) => (exchange.response = (exchange.response + text).slice(0, maxLength)));
    }
    response.on('close', () => {
      exchange.status = response.statusCode;
      for (const [name, value] of Object.entries(response.getHeaders()))
        exchange.responseHeaders[name] = String(value);
    });
    onRequest(request.socket.localPort, exchange);
  });
}
