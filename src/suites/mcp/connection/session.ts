import { addAbortListener } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import ms from 'ms';
import { describeExit } from '../../../model/exit.ts';
import type { Exit } from '../../../model/run.ts';
import { longestTimer, type RunningProcess } from '../../../process/process.ts';
import { header, type Exchange, type Outgoing } from './exchange.ts';
import type { Message } from './messages.ts';
import { compose, firstCall } from './request.ts';
import type { Connection, Listener } from './transport.ts';
import { isStateless } from './versions.ts';

/** What all sessions of one run share. */
export interface SessionOptions {
  version: string;
  /** The time limit for an answer, in milliseconds. */
  limit: number;
  /** The limit for a session's first answer, if that includes starting a process. */
  startLimit?: number;
  /** Ends every wait, as if its time were up. */
  signal: AbortSignal;
  /** The method of a harmless request that shows whether the server is alive. */
  probe?: string;
  /** Awaited before each exchange is sent. */
  beforeSend?(exchange: Exchange): Promise<void>;
  /** Called when the wait for an answer is over. If it throws, so does `send`. */
  afterAnswer?(exchange: Exchange): void;
  addSecret?(value: string): void;
}

export interface RequestOptions extends Omit<Outgoing, 'text' | 'method' | 'params'> {
  /** Added to the request's `_meta`. An undefined value removes a key. */
  meta?: Record<string, unknown>;
  /** By default, the run's. */
  version?: string;
  /** Changes the message before it is written. */
  edit?(message: Record<string, unknown>): unknown;
}

/** A shorter id, such as "1", is no secret, and redacting it would cut ordinary words and numbers too. */
export const isSecretId = (id: string) => id.length >= 8;

/** How a process ended, if it has. It drops its connections a moment before its exit is known. */
export function exitIfEnding(process: RunningProcess | undefined): Promise<Exit | undefined> | undefined {
  return process && Promise.race([process.exited, delay(500, undefined, { ref: false })]);
}

/** One process, event stream or HTTP session. It can send anything, well formed or not. */
export class Session {
  /** The `Mcp-Session-Id`. */
  id?: string;
  /** Something went unanswered, so the server may have hung or died. */
  mayBeDown = false;
  /** What the client declares. */
  capabilities = {};
  readonly connection: Connection;
  readonly process?: RunningProcess;
  readonly #options: SessionOptions;
  readonly #waiters = new Set<() => void>();

  constructor(
    options: SessionOptions,
    connect: (listener: Listener) => Connection,
    process?: RunningProcess,
  ) {
    this.#options = options;
    this.process = process;
    this.connection = connect({
      changed: () => this.#waiters.forEach((check) => check()),
      received: (message) => this.#answerServerRequest(message),
    });
  }

  /** A well-formed request or notification, with any changes that `options` asks for. */
  compose(method: string, params?: Record<string, unknown>, options: RequestOptions = {}): Outgoing {
    const { meta, version = this.#options.version, edit = (message) => message, ...rest } = options;
    const { id: session, capabilities } = this;
    const { headers, body } = compose({ method, params, version, capabilities, session, id: rest.id });
    if (meta) body.params = { ...body.params, _meta: { ...(body.params._meta as object), ...meta } };
    return {
      ...rest,
      text: JSON.stringify(edit(body)),
      id: body.id,
      method,
      params: body.params,
      headers: { ...headers, ...rest.headers },
    };
  }

  /** The headers of an ordinary request, for a GET, a DELETE or a malformed body. */
  headers(hasBody: boolean): Outgoing['headers'] {
    const { headers } = this.probeMessage();
    return hasBody ? headers : { ...headers, 'Content-Type': undefined, 'Mcp-Method': undefined };
  }

  request(method: string, params?: Record<string, unknown>, options?: RequestOptions): Promise<Exchange> {
    return this.send(this.compose(method, params, options));
  }

  probeMessage(options?: RequestOptions): Outgoing {
    return this.compose(this.#probeMethod, {}, options);
  }

  probe(options?: RequestOptions): Promise<Exchange> {
    return this.send(this.probeMessage(options));
  }

  /** Begins the handshake, with `initialize` or `server/discover`. */
  async open(version = this.#options.version, options?: RequestOptions): Promise<Exchange> {
    const { startLimit: limit, addSecret } = this.#options;
    const { method, params } = firstCall(version, this.capabilities);
    // A server that speaks only older versions may ignore `server/discover`.
    const grace = isStateless(version) ? 500 : undefined;
    const exchange = await this.request(method, params, { version, limit, grace, ...options });
    if (!isStateless(version)) this.id = header(exchange, 'mcp-session-id');
    if (this.id && isSecretId(this.id)) addSecret?.(this.id);
    return exchange;
  }

  /** Completes the handshake that `initialize` began. */
  confirm(): Promise<Exchange> {
    // Over stdio nothing comes back for a notification, and over HTTP+SSE only the status of its POST.
    const until = ({ http }: Exchange) => !http || Boolean(http.status && this.connection.inbox);
    return this.request('notifications/initialized', {}, { until });
  }

  /** Sends, and waits for the answer or the time limit. */
  async send(sent: Outgoing): Promise<Exchange> {
    const { inbox } = this.connection;
    const { limit = this.#options.limit, until, grace } = sent;
    const exchange = await this.#start(sent);
    const isAnswered = () => exchange.response && (inbox || sent.id !== undefined);
    const isDone = () => Boolean(exchange.isOver || (until ? until(exchange) : isAnswered()));
    const isInTime =
      inbox && grace !== undefined
        ? await this.#waitUntilProbeAnswered(exchange, isDone, limit, grace)
        : await this.#wait(isDone, limit);
    // An error with no id may be a late reply to something else.
    if (
      inbox &&
      sent.id !== undefined &&
      exchange.response &&
      exchange.response.id == null &&
      !sent.isInvalid
    )
      await this.#wait(() => exchange.response?.id != null, 200);

    if (!isDone() && inbox?.closed) exchange.noAnswer ??= { kind: 'closed', what: inbox.closed };
    else if (!isInTime) exchange.noAnswer ??= { kind: 'timeout', what: `did not answer within ${ms(limit)}` };
    if (exchange.noAnswer) await this.#giveUpOn(exchange);
    this.#options.afterAnswer?.(exchange);
    return exchange;
  }

  /** Ends the session as a client should, and closes its connection. */
  async close(): Promise<void> {
    if (this.id && !this.mayBeDown) await this.delete().catch(() => undefined);
    await this.connection.close();
  }

  /** Asks the server to end an HTTP session. */
  async delete(): Promise<Exchange> {
    const headers = this.headers(false);
    this.id = undefined;
    return this.send({ httpMethod: 'DELETE', headers, until: ({ http }) => Boolean(http?.status) });
  }

  get #probeMethod(): string {
    return this.#options.probe ?? (isStateless(this.#options.version) ? 'server/discover' : 'ping');
  }

  #newExchange(sent: Outgoing): Exchange {
    return { sent, session: this, received: [], messages: [], strayText: [] };
  }

  async #start(sent: Outgoing, isCurrent = true): Promise<Exchange> {
    const exchange = this.#newExchange(sent);
    await this.#options.beforeSend?.(exchange);
    const { inbox } = this.connection;
    if (inbox && isCurrent) inbox.current = exchange;
    inbox?.expect(exchange);
    this.connection.send(exchange);
    return exchange;
  }

  /** Whether `isDone` came true, or the shared stream closed, within the limit. */
  async #wait(isDone: () => boolean, limit: number): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const check = () => void ((isDone() || this.connection.inbox?.closed) && resolve(true));
    const timer = setTimeout(resolve, Math.min(limit, longestTimer), false);
    const abort = addAbortListener(this.#options.signal, () => resolve(false));
    this.#waiters.add(check);
    check();
    const isInTime = await promise;
    clearTimeout(timer);
    abort[Symbol.dispose]();
    this.#waiters.delete(check);
    return isInTime;
  }

  /** The wait for a message with a `grace`. Once a later probe is answered, the server has read the message. */
  async #waitUntilProbeAnswered(exchange: Exchange, isDone: () => boolean, limit: number, grace: number) {
    const { sent } = exchange;
    // Over HTTP+SSE the probe must not overtake the message.
    if (exchange.http) await this.#wait(() => Boolean(exchange.http?.status) || isDone(), limit);
    if (sent.id !== undefined) await this.#wait(isDone, grace / 5);
    if (isDone() || this.connection.inbox?.closed) return true;
    // Every server that ignores `server/discover` knows `ping`.
    const method = sent.method === 'server/discover' && !sent.isInvalid ? 'ping' : this.#probeMethod;
    const probe = await this.#start(
      this.compose(method, {}, { isInvalid: method !== this.#probeMethod }),
      false,
    );
    if (!(await this.#wait(() => isDone() || Boolean(probe.response || probe.isOver), limit))) return false;
    await this.#wait(isDone, grace);
    return true;
  }

  async #giveUpOn(exchange: Exchange): Promise<void> {
    this.mayBeDown = true;
    // A server with one thread would answer nothing else while this request is open.
    exchange.http?.close();
    const exit = exchange.noAnswer?.kind === 'closed' && (await exitIfEnding(this.process));
    if (!exit) return;
    exchange.noAnswer = { kind: 'closed', what: describeExit(exit) };
    exchange.stderr = this.process?.tail();
  }

  /** This client serves only `ping`. */
  #answerServerRequest({ id, method }: Message): void {
    if (method === undefined || id == null || isStateless(this.#options.version)) return;
    const outcome =
      method === 'ping' ? { result: {} } : { error: { code: -32601, message: 'Method not found' } };
    const text = JSON.stringify({ jsonrpc: '2.0', id, ...outcome });
    this.connection.send(this.#newExchange({ text, headers: this.headers(true) }));
  }
}
