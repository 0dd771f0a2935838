import { randomUUID } from 'node:crypto';

import type { ProcessOptions } from '../../../process/process.ts';
import { listen } from './listen.ts';
import { parseMessage, textAt, versionKey } from './messages.ts';
import { openChannel, type Channel } from './stdio-channel.ts';

export interface Bridge {
  url: URL;
  /** The process that tells most about a failure: the first to have died, or else the newest. */
  culprit(): Channel | undefined;
  /** Ends the processes of sessions that the suite left open. */
  endSessions(): Promise<void>;
  stop(): Promise<void>;
}

/**
 * Serves a stdio server over HTTP. A process speaks the version that it was first spoken to in, and takes one
 * handshake, so each session, and each request in another version, has a process of its own. The rest share one.
 */
export async function startBridge(options: ProcessOptions, protocol: string): Promise<Bridge> {
  const sessions = new Map<string, Channel>();
  const channels: Channel[] = [];
  let shared: Channel | undefined;

  function start(): Channel {
    const channel = openChannel(options);
    channels.push(channel);
    return channel;
  }

  const listener = await listen(async ({ method, headers }, body, response) => {
    const message = parseMessage(body.toString()) ?? {};
    const id = headers['mcp-session-id']?.toString();
    if (id !== undefined) {
      const session = sessions.get(id);
      if (!session) return response.writeHead(404).end();
      if (method === 'POST') return session.send(message, response);
      if (method === 'GET') return session.attach(response);
      sessions.delete(id);
      await session.stop();
      return response.end();
    }
    if (method !== 'POST') return response.writeHead(405).end();
    const version = textAt(message, 'params', '_meta', versionKey);
    const opensAnew = version ? version !== protocol : message.method === 'initialize';
    if (!opensAnew) return (shared ??= start()).send(message, response);
    const session = { id: randomUUID(), channel: start() };
    sessions.set(session.id, session.channel);
    return session.channel.send(message, response.setHeader('Mcp-Session-Id', session.id));
  });

  return {
    url: listener.url,
    culprit: () => channels.find(({ hasDied }) => hasDied) ?? channels.at(-1),
    async endSessions() {
      const open = [...sessions.values()];
      sessions.clear();
      await Promise.all(open.map((channel) => channel.stop()));
    },
    async stop() {
      listener.close();
      await Promise.all(channels.map((channel) => channel.stop()));
    },
  };
}
