import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { localhostAllowedHostnames } from '@modelcontextprotocol/server';
import { InputError } from '../util/problem.ts';
import { handlerOf } from './handler.ts';
import type { Source } from './source.ts';

/** Serves over HTTP, and returns the origin at which it does. */
export async function listen(source: Source, host: string, port: number): Promise<string> {
  const server = createServer().listen(port, host);
  await once(server, 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'it is in use' : code;
    throw new InputError({
      message: `cannot listen on port ${port} of ${host}: ${cause}`,
      hint: 'Choose another with --port or --host.',
    });
  });
  const bound = server.address() as AddressInfo;
  const name = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
  // Any web page can reach a loopback port through a name of its own, so only local names are answered there.
  const hosts = /^(?:127\.|\[::1\])/.test(name) ? [...localhostAllowedHostnames(), name] : undefined;
  server.on('request', toNodeHandler({ fetch: handlerOf(source, { hosts }) }));
  return `http://${name}:${bound.port}`;
}
