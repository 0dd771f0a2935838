import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import split from 'split2';
import { startProcess, type ProcessOptions, type RunningProcess } from '../../../process/process.ts';
import { valueAt } from '../../../util/value-at.ts';
import {
  isMessage,
  isRefusal,
  isResponse,
  jsonValue,
  maxAnswerBytes,
  metaKey,
  textAt,
  type Message,
} from './messages.ts';

/** One process of a stdio server. Its messages are routed to the HTTP responses that wait for them. */
export interface BridgedProcess {
  process: RunningProcess;
  /** Whether it has ended without being asked to. */
  hasDied: boolean;
  /** Whether it has had a handshake, and since then no request that can have changed it, other than subscriptions. */
  isReusable(): boolean;
  /** Whether its handshake had the same version and capabilities as this `initialize`. */
  hadHandshake(initialize: Message): boolean;
  /** Cancels its resource subscriptions. True if that left it as it was after its handshake. */
  unsubscribeAll(): Promise<boolean>;
  send(message: Message, response: ServerResponse): void;
  /** Answers another session's `initialize` as the process answered its own. */
  replayHandshake(initialize: Message, response: ServerResponse): void;
  /** Takes a session's GET stream, for the messages that belong to no request. */
  attach(response: ServerResponse): void;
  stop(): Promise<void>;
}

interface Pending {
  request: Message;
  /** Absent for a request of the bridge's own. */
  response?: ServerResponse;
  end(): void;
}

const lineLimit = { maxLength: maxAnswerBytes, skipOverflow: true } as split.Options;
const subscriptionKey = metaKey('subscriptionId');
const streamHeaders = { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' };
const readOnlyMethods = /^(?:ping|.*\/list)$/;
const subscribedMethods = /list_changed$|resources\/updated$|^notifications\/subscriptions\//;

function handshakeKey(initialize: Message): string {
  const at = (key: string) => valueAt(initialize, ['params', key]);
  return JSON.stringify([at('protocolVersion'), at('capabilities')]);
}

function emit(response: ServerResponse | undefined, message: Message) {
  if (!response || response.writableLength > maxAnswerBytes) return;
  if (!response.headersSent) response.writeHead(200, streamHeaders);
  response.write(`data: ${JSON.stringify(message)}\n\n`);
}

export function startBridgedProcess(
  options: ProcessOptions,
  onStrayLine: (line: string) => void,
): BridgedProcess {
  const process = startProcess({ ...options, pipes: true });
  const pending = new Map<unknown, Pending>();
  const subscriptions = new Set<unknown>();
  let lastId = 0;
  let getStream: ServerResponse | undefined;
  let handshake: { key: string; answer: Message } | undefined;
  let isExitExpected = false;
  let isInitialized = false;
  let hasChanged = false;
  const write = (message: object) => process.stdin.write(`${JSON.stringify(message)}\n`);

  /** Over HTTP the suite uses one id for several requests at once. On a single pipe, each needs its own. */
  function writeRequest(entry: Pending): number {
    pending.set(++lastId, entry);
    write({ ...entry.request, id: lastId });
    return lastId;
  }

  function noteSuccess(request: Message, answer: Message) {
    const { method } = request;
    if (method === 'initialize' && !handshake) handshake = { key: handshakeKey(request), answer };
    else if (method === 'resources/subscribe') subscriptions.add(textAt(request, 'params', 'uri'));
    else if (method === 'resources/unsubscribe') subscriptions.delete(textAt(request, 'params', 'uri'));
    else if (!readOnlyMethods.test(String(method))) hasChanged = true;
  }

  function routeResponse(message: Message) {
    // An error with no id is about a request that could not be read, which must be the last one.
    const id = message.id ?? lastId;
    const entry = pending.get(id);
    if (!entry) return;
    pending.delete(id);
    if (!isRefusal(message)) noteSuccess(entry.request, message);
    emit(entry.response, message.id === id ? { ...message, id: entry.request.id } : message);
    entry.end();
  }

  /** Routes a notification or a request from the server. */
  function routeCall(message: Message) {
    if (message.id !== undefined) hasChanged = true;
    const meta = valueAt(message, ['params', '_meta']) as Record<string, unknown> | undefined;
    if (meta?.[subscriptionKey] !== undefined) {
      const subscriber = pending.get(Number(meta[subscriptionKey]));
      meta[subscriptionKey] = subscriber?.request.id;
      return emit(subscriber?.response, message);
    }
    // Stdio does not say which request a message belongs to, so it goes to the newest that fits.
    const isSubscribed = subscribedMethods.test(String(message.method));
    const newest = [...pending.values()].findLast(
      ({ request }) => (request.method === 'subscriptions/listen') === isSubscribed,
    );
    emit(newest?.response ?? getStream, message);
  }

  process.stdout.pipe(split(lineLimit)).on('data', (line: string) => {
    const message = jsonValue(line);
    if (isMessage(message) && isResponse(message)) routeResponse(message);
    else if (isMessage(message) && typeof message.method === 'string') routeCall(message);
    else if (line.trim()) onStrayLine(line);
  });
  void process.exited.then(() => {
    bridged.hasDied = !isExitExpected;
    for (const { response } of pending.values()) response?.destroy();
    getStream?.end();
  });

  const bridged: BridgedProcess = {
    process,
    hasDied: false,
    isReusable: () => handshake !== undefined && !hasChanged && !bridged.hasDied && pending.size === 0,
    hadHandshake: (initialize) => handshake?.key === handshakeKey(initialize),
    async unsubscribeAll() {
      if (subscriptions.size === 0) return true;
      // The suite did not send these requests, so a crash on one of them is held against no scenario.
      isExitExpected = true;
      const answered = [...subscriptions].map((uri) => {
        const request = { jsonrpc: '2.0', method: 'resources/unsubscribe', params: { uri } };
        return new Promise<void>((end) => writeRequest({ request, end }));
      });
      await Promise.race([Promise.all(answered), process.exited, delay(500, undefined, { ref: false })]);
      isExitExpected = false;
      return subscriptions.size === 0 && bridged.isReusable();
    },
    replayHandshake({ id }, response) {
      emit(response, { ...handshake?.answer, id });
      response.end();
    },
    send(message, response) {
      if (bridged.hasDied) return void response.writeHead(502).end();
      if (message.method === undefined || message.id === undefined) {
        const isConfirmation = message.method === 'notifications/initialized';
        // A cancellation names the suite's id, not the server's. The request is cancelled when its stream closes.
        if (message.method !== 'notifications/cancelled' && !(isConfirmation && isInitialized))
          write(message);
        if (isConfirmation) isInitialized = true;
        else hasChanged = true;
        return void response.writeHead(202).end();
      }
      const id = writeRequest({ request: message, response, end: () => response.end() });
      response.on('close', () => {
        if (!pending.delete(id) || message.method === 'initialize') return;
        hasChanged = true;
        write({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
      });
    },
    attach(response) {
      response.writeHead(200, streamHeaders).flushHeaders();
      getStream = response;
    },
    stop() {
      isExitExpected = true;
      process.stdin.end();
      return process.stop();
    },
  };
  return bridged;
}
