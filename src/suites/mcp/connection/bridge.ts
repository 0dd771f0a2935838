import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import split from 'split2';
import { startProcess, type ProcessOptions, type RunningProcess } from '../../../process/process.ts';
import { valueAt } from '../../../util/value-at.ts';
import { listen } from './listen.ts';
import { isResponse, maxAnswerBytes, parseMessage, textAt, versionKey, type Message } from './messages.ts';

/** One process of a stdio server, whose messages are routed to the HTTP responses that wait for them. */
interface Channel {
  process: RunningProcess;
  /** Whether it has ended without being asked to. */
  hasDied: boolean;
  /** Its handshake's version and capabilities, if no request since can have changed its state. */
  reusableFor(): string | undefined;
  send(message: Message, response: ServerResponse): void;
  /** Opens another session, with the answer that the process gave to its own handshake. */
  rejoin(message: Message, response: ServerResponse): void;
  /** Sends this stream the messages that belong to no request. */
  attach(response: ServerResponse): void;
  stop(): Promise<void>;
}

interface Waiting {
  request: Message;
  response: ServerResponse;
}

const lineLimit = { maxLength: maxAnswerBytes, skipOverflow: true } as split.Options;
const subscriptionKey = 'io.modelcontextprotocol/subscriptionId';
const streamHeaders = { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' };
const readsOnly = /^(?:ping|.*\/list)$/;
const announcement = /list_changed$|resources\/updated$|^notifications\/subscriptions\//;

/** A structured log line is JSON too, and may have a `method` or an `error`. */
function isMessage(message: Message): boolean {
  const isMarked = 'jsonrpc' in message || (isResponse(message) && 'id' in message);
  return isMarked && (isResponse(message) || typeof message.method === 'string');
}

/** What a handshake settles: the version, and what the client can do. */
function termsOf(initialize: Message): string {
  return JSON.stringify(
    ['protocolVersion', 'capabilities'].map((key) => valueAt(initialize, ['params', key])),
  );
}

function emit(response: ServerResponse | undefined, message: Message) {
  if (!response || response.writableLength > maxAnswerBytes) return;
  if (!response.headersSent) response.writeHead(200, streamHeaders);
  response.write(`data: ${JSON.stringify(message)}\n\n`);
}

function openChannel(options: ProcessOptions, onStrayLine: (line: string) => void): Channel {
  const process = startProcess({ ...options, pipes: true });
  // Over HTTP the suite reuses ids, even at once. On one pipe each request needs its own.
  const waiting = new Map<unknown, Waiting>();
  let lastId = 0;
  let standalone: ServerResponse | undefined;
  let isStopping = false;
  let handshake: { terms: string; answer: Message } | undefined;
  let isInitialized = false;
  let hasChanged = false;
  const write = (message: object) => process.stdin.write(`${JSON.stringify(message)}\n`);

  /** Stdio does not say which request a message belongs to, so it goes to the newest that fits. */
  function recipient(message: Message): ServerResponse | undefined {
    const wantsListener = announcement.test(String(message.method));
    const fitting = [...waiting.values()].findLast(
      ({ request }) => (request.method === 'subscriptions/listen') === wantsListener,
    );
    return fitting?.response ?? standalone;
  }

  function receive(line: string) {
    const message = parseMessage(line);
    if (!message || !isMessage(message)) {
      if (line.trim()) onStrayLine(line);
    } else if (isResponse(message)) {
      // An error with no id is about a request that could not be read: the last one.
      const id = message.id ?? lastId;
      const asker = waiting.get(id);
      if (!asker) return;
      waiting.delete(id);
      const { method } = asker.request;
      const isRefusal = message.error !== undefined || valueAt(message, ['result', 'isError']) === true;
      if (method === 'initialize' && !handshake && !isRefusal)
        handshake = { terms: termsOf(asker.request), answer: message };
      else if (!isRefusal && !readsOnly.test(String(method))) hasChanged = true;
      emit(asker.response, message.id === id ? { ...message, id: asker.request.id } : message);
      asker.response.end();
    } else {
      if (message.id !== undefined) hasChanged = true;
      const meta = valueAt(message, ['params', '_meta']) as Record<string, unknown> | undefined;
      const subscription = valueAt(meta, [subscriptionKey]);
      if (!meta || subscription === undefined) return emit(recipient(message), message);
      const listener = waiting.get(Number(subscription));
      meta[subscriptionKey] = listener?.request.id;
      emit(listener?.response, message);
    }
  }

  process.stdout.pipe(split(lineLimit)).on('data', receive);
  void process.exited.then(() => {
    channel.hasDied = !isStopping;
    for (const { response } of waiting.values()) response.destroy();
    standalone?.end();
  });

  const channel: Channel = {
    process,
    hasDied: false,
    reusableFor: () => (hasChanged || channel.hasDied || waiting.size > 0 ? undefined : handshake?.terms),
    rejoin({ id }, response) {
      emit(response, { ...handshake?.answer, id });
      response.end();
    },
    send(message, response) {
      if (channel.hasDied) return void response.writeHead(502).end();
      if (message.method === undefined || message.id === undefined) {
        // The id in a cancellation is the suite's; closing the request's stream cancels it instead.
        const isNeedless =
          message.method === 'notifications/cancelled' ||
          (isInitialized && message.method === 'notifications/initialized');
        if (!isNeedless) write(message);
        if (message.method === 'notifications/initialized') isInitialized = true;
        else hasChanged = true;
        return void response.writeHead(202).end();
      }
      const id = ++lastId;
      waiting.set(id, { request: message, response });
      response.on('close', () => {
        if (!waiting.delete(id) || message.method === 'initialize') return;
        hasChanged = true;
        write({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
      });
      write({ ...message, id });
    },
    attach(response) {
      response.writeHead(200, streamHeaders).flushHeaders();
      standalone = response;
    },
    stop() {
      isStopping = true;
      process.stdin.end();
      return process.stop();
    },
  };
  return channel;
}

export interface Bridge {
  url: URL;
  /** Each distinct line of standard output that was no JSON-RPC message, up to a hundred. */
  strayLines: Set<string>;
  /** The process that tells most about a failure: the first to have died, or else the newest. */
  likelyCause(): Channel | undefined;
  /** Ends the sessions that were left open. If the next scenario tests only HTTP, any process may serve it. */
  endSessions(nextTestsHttp?: boolean): Promise<void>;
  stop(): Promise<void>;
}

/**
 * Serves a stdio server over HTTP. A process takes one handshake, and keeps to the version of its first request.
 * So each session, and each request in another version, needs a process of its own, and the rest share one.
 * Starting processes takes most of a run's time, so one that only listed or refused things serves the next session too.
 */
export async function startBridge(options: ProcessOptions, protocol: string): Promise<Bridge> {
  const sessions = new Map<string, Channel>();
  const channels: Channel[] = [];
  const strayLines = new Set<string>();
  let shared: Channel | undefined;
  let spare: Channel | undefined;
  let onlyHttpMatters = false;

  async function release(channel: Channel) {
    if (channel === spare) return;
    if (spare || !channel.reusableFor()) return channel.stop();
    spare = channel;
  }

  function start(): Channel {
    const channel = openChannel(
      options,
      (line) => strayLines.size < 100 && strayLines.add(line.slice(0, 10_000)),
    );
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
      await release(session);
      return response.end();
    }
    if (method !== 'POST') return response.writeHead(405).end();
    const version = textAt(message, 'params', '_meta', versionKey);
    const opensAnew = version ? version !== protocol : message.method === 'initialize';
    if (!opensAnew) return (shared ??= start()).send(message, response);
    const kept = spare;
    const terms = message.method === 'initialize' ? kept?.reusableFor() : undefined;
    const fits = terms !== undefined && (onlyHttpMatters || terms === termsOf(message));
    if (!fits || !onlyHttpMatters) spare = undefined;
    // Some servers cannot run beside a copy of themselves.
    if (!fits) await kept?.stop();
    const session = { id: randomUUID(), channel: fits && kept ? kept : start() };
    sessions.set(session.id, session.channel);
    response.setHeader('Mcp-Session-Id', session.id);
    return fits ? session.channel.rejoin(message, response) : session.channel.send(message, response);
  });

  return {
    url: listener.url,
    strayLines,
    likelyCause: () => channels.find(({ hasDied }) => hasDied) ?? channels.at(-1),
    async endSessions(nextTestsHttp = false) {
      onlyHttpMatters = nextTestsHttp;
      const open = [...sessions.values()];
      sessions.clear();
      await Promise.all(open.map(release));
    },
    async stop() {
      listener.close();
      await Promise.all(channels.map((channel) => channel.stop()));
    },
  };
}
