import { setTimeout as delay } from 'node:timers/promises';
import type { RunningProcess } from '../../process/process.ts';
import { isObject } from '../../util/json-schema.ts';
import { valueAt } from '../../util/value-at.ts';
import {
  Blocked,
  blockedBy,
  gatewayStatuses,
  refusalCode,
  versionToTryNext,
  whyHandshakeFailed,
} from '../mcp/connection/blocked.ts';
import { describeAnswer } from '../mcp/connection/describe.ts';
import {
  errorOf,
  hasResult,
  isStream,
  resultOf,
  statusOf,
  type Exchange,
  type Outgoing,
} from '../mcp/connection/exchange.ts';
import type { Endpoint } from '../mcp/connection/http-request.ts';
import { connectHttp, connectSse, postUrlOf } from '../mcp/connection/http.ts';
import type { Listing } from '../mcp/connection/listing.ts';
import { versionsIn } from '../mcp/connection/messages.ts';
import { isSecretId, Session, type RequestOptions, type SessionOptions } from '../mcp/connection/session.ts';
import { connectStdio } from '../mcp/connection/stdio.ts';
import type { Transport } from '../mcp/connection/transport.ts';
import { isStateless, type Version } from '../mcp/connection/versions.ts';

export interface HttpSubject extends Endpoint {
  /** It is reached over plain HTTP on this machine. */
  isLocal: boolean;
  /** Absent for a server that was already running. */
  process?: RunningProcess;
}

/** How to get to a server. `reach` restarts an HTTP server that Verdicts started, and throws `Blocked` if that fails. */
export type Access = { spawn(): RunningProcess } | { reach(): Promise<HttpSubject> };

interface ServerOptions extends Pick<SessionOptions, 'limit' | 'signal' | 'addSecret'> {
  version: Version;
  access: Access;
  /** The time limit for a process to give its first answer. */
  startLimit: number;
  /** The least time between two requests, in milliseconds. */
  pause?(subject: HttpSubject): number;
}

/** A GET for an event stream. */
export const streamRequest = { httpMethod: 'GET', headers: { Accept: 'text/event-stream' } };

function throwIfRefused(exchange: Exchange): void {
  if (refusalCode(statusOf(exchange))) throw blockedBy(exchange);
}

/** The server under test. It keeps one session open, and opens another when a rule has ended that one. */
export class Server {
  readonly version: Version;
  readonly limit: number;
  /** The time limit for a session's first answer, which over stdio includes starting the process. */
  readonly startLimit: number;
  /** Every exchange of the run, in order. */
  readonly exchanges: Exchange[] = [];
  /** Those that have been read so far. */
  readonly listings: Listing[] = [];
  transport: Transport;
  http?: HttpSubject;
  /** The first `initialize` or `server/discover`. */
  handshake?: Exchange;
  hadSession = false;
  /** Why no more sessions can be opened. */
  stopped?: Blocked;
  readonly #options: ServerOptions;
  readonly #sessionOptions: SessionOptions;
  readonly #cache = new Map<unknown, unknown>();
  #session?: Session;
  #lastSent = 0;

  constructor(options: ServerOptions) {
    const { version, limit, access } = (this.#options = options);
    this.version = version;
    this.limit = limit;
    this.transport = 'spawn' in access ? 'stdio' : 'http';
    this.startLimit = 'spawn' in access ? Math.max(options.startLimit, limit) : limit;
    this.#sessionOptions = {
      ...options,
      startLimit: this.startLimit,
      beforeSend: (exchange) => this.#beforeSend(exchange),
      afterAnswer: (exchange) => this.#afterAnswer(exchange),
    };
  }

  get handshakeResult(): unknown {
    return this.handshake && resultOf(this.handshake);
  }

  /** Whether it declares a capability, such as `tools` or `resources.subscribe`. */
  declares(capability: string): boolean {
    return Boolean(valueAt(this.handshakeResult, ['capabilities', ...capability.split('.')]));
  }

  /** Those of the methods, such as `tools/call`, whose capability it declares. */
  declared(...methods: string[]): string[] {
    return methods.filter((method) => this.declares(method.replace(/\/.*/, '')));
  }

  /** Does something once in a run, however many rules ask for it. */
  once<Value>(key: unknown, make: () => Value): Value {
    if (!this.#cache.has(key)) this.#cache.set(key, make());
    return this.#cache.get(key) as Value;
  }

  /** A session that has been through the handshake and still answers. */
  async session(): Promise<Session> {
    if (this.stopped) throw this.stopped;
    const kept = this.#session;
    if (kept && !kept.connection.inbox?.closed) {
      if (kept.mayBeDown) await this.checkAlive(kept);
      if (!kept.mayBeDown) return kept;
    }
    try {
      await this.closeSession();
      if (kept && this.http?.process) this.http = undefined;
      const session = await this.#openSession();
      this.hadSession = true;
      return session;
    } catch (error) {
      if (error instanceof Blocked) this.stopped = error;
      throw error;
    }
  }

  /** Sends a probe, and updates the session's `mayBeDown`. */
  async checkAlive(session: Session): Promise<Exchange> {
    const exchange = await session.probe();
    session.mayBeDown = !exchange.response || (statusOf(exchange) >= 400 && !hasResult(exchange));
    return exchange;
  }

  /** Sends a request with the target's credentials. If the server refuses those, the rule is blocked. */
  async request(
    method: string,
    params?: Record<string, unknown>,
    options?: RequestOptions,
  ): Promise<Exchange> {
    const exchange = await (await this.session()).request(method, params, options);
    throwIfRefused(exchange);
    return exchange;
  }

  async probe(options?: RequestOptions): Promise<Exchange> {
    const exchange = await (await this.session()).probe(options);
    // A 403 may be the refusal that a rule is looking for.
    if (statusOf(exchange) === 401) throw blockedBy(exchange);
    return exchange;
  }

  /** A probe that is made invalid by changing, adding or removing headers. */
  probeWithHeaders(headers: Outgoing['headers']): Promise<Exchange> {
    return this.probe({ headers, isInvalid: true });
  }

  /** Uses a session that has had no handshake. Only one process runs at a time, since two may need the same files. */
  async inNewSession<Value>(use: (session: Session) => Promise<Value>): Promise<Value> {
    if (this.transport === 'stdio') await this.closeSession();
    else if (this.#session?.mayBeDown) await this.session();
    const session = await this.#connect();
    return use(session).finally(() => session.close());
  }

  /** Makes one plain HTTP request. If the answer is a stream, it waits only for the status. */
  async sendWithoutSession(sent: Outgoing): Promise<Exchange> {
    const session = this.#httpSession(connectHttp);
    return session.send({ ...sent, isInvalid: true, until: isStream }).finally(() => session.close());
  }

  async closeSession(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }

  async #beforeSend(exchange: Exchange): Promise<void> {
    const pause = (this.http && this.#options.pause?.(this.http)) ?? 0;
    const wait = this.#lastSent + pause - performance.now();
    if (wait > 0) await delay(wait);
    this.#lastSent = performance.now();
    this.exchanges.push(exchange);
  }

  /** Blocks the rule when the server's own answer was never seen. */
  #afterAnswer(exchange: Exchange): void {
    if (this.#options.signal.aborted) throw new Blocked('timed-out', 'The run reached its time limit.');
    const status = statusOf(exchange);
    if (status === 429) throw blockedBy(exchange);
    if (gatewayStatuses.includes(status) && !exchange.response)
      throw blockedBy(exchange, `or a gateway answered with HTTP ${status}`);
  }

  #httpSession(connect: typeof connectHttp): Session {
    const http = this.http as HttpSubject;
    return new Session(this.#sessionOptions, (listener) => connect(http, listener), http.process);
  }

  async #connect(): Promise<Session> {
    const { access, addSecret } = this.#options;
    if ('spawn' in access) {
      const process = access.spawn();
      return new Session(this.#sessionOptions, (listener) => connectStdio(process, listener), process);
    }
    const { url } = (this.http ??= await access.reach());
    if (this.transport === 'http') return this.#httpSession(connectHttp);

    const session = this.#httpSession(connectSse);
    const stream = await session.send({ ...streamRequest, until: (each) => Boolean(postUrlOf(each)) });
    const postUrl = postUrlOf(stream);
    for (const value of postUrl?.searchParams.values() ?? []) if (isSecretId(value)) addSecret?.(value);
    if (postUrl?.origin === url.origin) return session;
    await session.close();
    throwIfRefused(stream);
    const what = postUrl
      ? 'names an endpoint on another origin, to which nothing is sent'
      : 'sent no `endpoint` event on its event stream';
    throw new Blocked('subject-unreachable', `The server ${what}.`, [stream]);
  }

  async #openSession(): Promise<Session> {
    const { version } = this;
    const session = (this.#session = await this.#connect());
    const handshake = await session.open();
    if (await this.#speaksSse(handshake)) {
      const detail = `The server speaks HTTP+SSE, which ${version} does not have.`;
      if (isStateless(version)) throw new Blocked('version-not-served', detail, [handshake]);
      await session.close();
      this.transport = 'sse';
      this.exchanges.length = 0;
      return this.#openSession();
    }
    const isFirst = (this.handshake ??= handshake) === handshake;
    const named = versionsIn(handshake.response);
    // A result that names no version fails the rule on the handshake, but the other rules can still run.
    const isUnnamed = named.length === 0 && isObject(valueAt(resultOf(handshake), ['capabilities']));
    if (!hasResult(handshake) || !(named.includes(version) || isUnnamed))
      throw await whyHandshakeFailed(handshake, version, isFirst ? () => this.#tryNextVersion() : undefined);
    if (isStateless(version)) return session;

    const confirmation = await session.confirm();
    if (confirmation.noAnswer) {
      const detail = `After notifications/initialized, the server ${describeAnswer(confirmation)}.`;
      throw new Blocked('subject-unreachable', detail, [confirmation]);
    }
    if (isFirst) this.#sessionOptions.probe = await this.#chooseProbe(session);
    return session;
  }

  async #tryNextVersion(): Promise<Exchange> {
    await this.closeSession();
    // A server that never answered is not given its whole start-up time again.
    const limit = this.handshake?.noAnswer?.kind === 'timeout' ? this.limit : this.startLimit;
    return this.inNewSession((session) => session.open(versionToTryNext(this.version), { limit }));
  }

  /** Whether a server that turned down a POST has the older transport at this address. */
  async #speaksSse(post: Exchange): Promise<boolean> {
    const status = statusOf(post);
    const isTurnedDown = status === 404 || status === 405 || (status === 400 && !post.response);
    if (this.transport !== 'http' || !isTurnedDown || versionsIn(post.response).length > 0) return false;
    const stream = await this.sendWithoutSession(streamRequest);
    return statusOf(stream) === 200 && isStream(stream);
  }

  /** Many rules need a request that works. If `ping` does not, they use a listing, so that only the rule `ping` fails. */
  async #chooseProbe(session: Session): Promise<string> {
    const lists = this.declared('tools/list', 'prompts/list', 'resources/list');
    const tried: Exchange[] = [];
    for (const method of ['ping', ...lists]) {
      if (session.connection.inbox?.closed) break;
      const exchange = await session.request(method);
      throwIfRefused(exchange);
      tried.push(exchange);
      if (!hasResult(exchange)) continue;
      session.mayBeDown = false;
      return method;
    }
    const [ping] = tried;
    if (ping && statusOf(ping) === 400 && ping.http?.requestHeaders['MCP-Protocol-Version'] && !session.id) {
      const detail = `The server agrees to ${this.version}, and then refuses requests that name it.`;
      throw new Blocked('version-not-served', detail, tried);
    }
    if (ping && errorOf(ping) && statusOf(ping) < 400) return 'ping';
    // The ping itself may have crashed the server, so its next process is probed with a listing.
    if (ping?.stderr !== undefined && lists[0]) return lists[0];
    const what = ping ? describeAnswer(ping) : session.connection.inbox?.closed;
    throw new Blocked('subject-unreachable', `After the handshake, the server ${what}.`, tried);
  }
}
