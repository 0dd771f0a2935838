import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Listener {
  url: URL;
  server: Server;
  close(): void;
}

type Handler = (request: IncomingMessage, body: Buffer, response: ServerResponse) => unknown;

/** Serves one path on loopback. It cannot be guessed, since what is behind it holds credentials or runs commands. */
export async function listen(handle: Handler): Promise<Listener> {
  const path = `/${randomUUID()}/mcp`;
  const server = createServer((request, response) => {
    if (request.url !== path) return void response.writeHead(404).end();
    buffer(request)
      .then((body) => handle(request, body, response))
      .catch(() => response.destroy());
  });
  // A connection that idles out just as the suite reuses it would read as the subject's fault.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () => server.close().closeAllConnections();
  return { url: new URL(`http://127.0.0.1:${port}${path}`), server, close };
}
