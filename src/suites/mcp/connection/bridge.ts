import { randomUUID } from 'node:crypto';
import type { ProcessOptions } from '../../../process/process.ts';
import { startBridgedProcess, type BridgedProcess } from './bridged-process.ts';
import { listen } from './listen.ts';
import { metaKey, parseMessage, textAt, type Message } from './messages.ts';

export interface Bridge {
  url: URL;
  /** The first hundred distinct lines of standard output that were no JSON-RPC messages. */
  strayLines: Set<string>;
  /** The process that tells most about a failure: the first to have died, or else the newest. */
  likelyCause(): BridgedProcess | undefined;
  /** Ends the sessions that were left open. If the next scenario tests only HTTP, any process may serve it. */
  endSessions(nextTestsHttp?: boolean): Promise<void>;
  stop(): Promise<void>;
}

/**
 * Serves a stdio server over HTTP. A process takes only one handshake, and keeps to the version of its first request.
 * So each session, and each stateless request at another version, needs its own process. Other requests share one.
 * Starting a process is slow, so one that its session has not changed is kept as a spare for the next session.
 */
export async function startBridge(options: ProcessOptions, protocol: string): Promise<Bridge> {
  const sessions = new Map<string, BridgedProcess>();
  const started: BridgedProcess[] = [];
  const strayLines = new Set<string>();
  let shared: BridgedProcess | undefined;
  let spare: BridgedProcess | undefined;
  let testsOnlyHttp = false;

  function start(): BridgedProcess {
    const bridged = startBridgedProcess(options, (line) => {
      if (strayLines.size < 100) strayLines.add(line.slice(0, 10_000));
    });
    started.push(bridged);
    return bridged;
  }

  async function release(bridged: BridgedProcess) {
    if (bridged === spare) return;
    if (spare || !bridged.isReusable()) return bridged.stop();
    spare = bridged;
  }

  /** The spare, if it can serve the session that this message opens. */
  async function takeSpare(message: Message): Promise<BridgedProcess | undefined> {
    const kept = spare;
    const isUsable = message.method === 'initialize' && kept?.isReusable();
    if (isUsable && testsOnlyHttp) return kept;
    spare = undefined;
    if (isUsable && kept?.hadHandshake(message) && (await kept.unsubscribeAll())) return kept;
    // It is stopped before the next starts, since some servers cannot run beside a copy of themselves.
    await kept?.stop();
    return undefined;
  }

  const local = await listen();
  local.serve(async ({ method, headers }, body, response) => {
    const message = parseMessage(body.toString()) ?? {};
    const id = headers['mcp-session-id']?.toString();
    if (id !== undefined) {
      const session = sessions.get(id);
      if (!session) return response.writeHead(404).end();
      if (method === 'POST') return session.send(message, response);
      if (method === 'GET') return session.attach(response);
      sessions.delete(id);
      await release(session);
      return response.end();
    }
    if (method !== 'POST') return response.writeHead(405).end();
    const version = textAt(message, 'params', '_meta', metaKey('protocolVersion'));
    const needsOwnProcess = version ? version !== protocol : message.method === 'initialize';
    if (!needsOwnProcess) return (shared ??= start()).send(message, response);

    const reused = await takeSpare(message);
    const session = reused ?? start();
    const newId = randomUUID();
    sessions.set(newId, session);
    response.setHeader('Mcp-Session-Id', newId);
    return reused ? session.replayHandshake(message, response) : session.send(message, response);
  });

  return {
    url: local.url,
    strayLines,
    likelyCause: () => started.find(({ hasDied }) => hasDied) ?? started.at(-1),
    async endSessions(nextTestsHttp = false) {
      testsOnlyHttp = nextTestsHttp;
      const open = [...sessions.values()];
      sessions.clear();
      await Promise.all(open.map(release));
    },
    async stop() {
      local.close();
      await Promise.all(started.map((each) => each.stop()));
    },
  };
}
