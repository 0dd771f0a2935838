import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

type Handler = (request: IncomingMessage, body: Buffer, response: ServerResponse) => unknown;

export interface LocalServer {
  url: URL;
  server: Server;
  /** Requests wait until this is called. */
  serve(handle: Handler): void;
  close(): void;
}

/** Listens on loopback, at a path that cannot be guessed: what is behind it holds credentials or runs commands. */
export async function listen(): Promise<LocalServer> {
  const path = `/${randomUUID()}/mcp`;
  const { promise: handler, resolve: serve } = Promise.withResolvers<Handler>();
  const server = createServer((request, response) => {
    if (request.url !== path) return void response.writeHead(404).end();
    Promise.all([handler, request.toArray()])
      .then(([handle, chunks]) => handle(request, Buffer.concat(chunks), response))
      .catch(() => response.destroy());
  });
  // If an idle connection were closed just as the suite reuses it, the subject would be blamed.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () => server.close().closeAllConnections();
  return { url: new URL(`http://127.0.0.1:${port}${path}`), server, serve, close };
}
