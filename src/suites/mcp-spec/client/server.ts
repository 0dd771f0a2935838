import { setTimeout as delay } from 'node:timers/promises';
import { isObject } from '../../../util/json-schema.ts';
import type { RunningProcess } from '../../../process/process.ts';
import { valueAt } from '../../../util/value-at.ts';
import { identity } from '../../mcp/connection/endpoint.ts';
import { isStateless, versionsIn } from '../../mcp/connection/messages.ts';
import type { Transport, Version } from '../versions.ts';
import { whatCame } from './describe.ts';
import { chooseProbe, refuseUnauthorized, speaksSse, whyRefused } from './handshake.ts';
import { endpointOf, httpLink, sseLink, type Address } from './http.ts';
import type { Listing } from './listing.ts';
import { Session, type Conversation, type RequestOptions } from './session.ts';
import { stdioLink } from './stdio.ts';
import {
  Blocked,
  hasResult,
  header,
  isStream,
  resultOf,
  statusOf,
  type Outgoing,
  type Trip,
} from './trip.ts';

export interface HttpSubject extends Address {
  /** It is reached over plain HTTP on this machine. */
  isLocal: boolean;
  /** Absent for a server that was already running. */
  process?: RunningProcess;
}

/** How to get at a server. `reach` starts it anew, if Verdicts may, and throws `Blocked` if it does not come up. */
export type Access = { spawn(): RunningProcess } | { reach(): Promise<HttpSubject> };

export interface ServerOptions extends Pick<Conversation, 'version' | 'limit' | 'signal'> {
  access: Access;
  /** The time limit for a process to give its first answer. */
  startLimit: number;
  /** The least time between two requests. */
  pause?(subject: HttpSubject): number;
  addSecret?(value: string): void;
}

/** The server under test. It keeps one session open, and opens another when a rule has ended that one. */
export class Server {
  readonly version: Version;
  readonly limit: number;
  /** The time limit for the first answer on a new connection, which over stdio includes the start. */
  readonly startLimit: number;
  readonly trips: Trip[] = [];
  /** The lists that have been read. */
  readonly listings: Listing[] = [];
  transport: Transport;
  /** Whether a handshake has succeeded. */
  wasOpened = false;
  http?: HttpSubject;
  /** The first `initialize` or `server/discover`. */
  greeting?: Trip;
  /** Why no session can be opened. */
  lost?: Blocked;
  readonly #options: ServerOptions;
  readonly #run: Conversation;
  readonly #memory = new Map<unknown, unknown>();
  #session?: Session;

  #lastSent = 0;

  constructor(options: ServerOptions) {
    const { version, limit, signal, access } = (this.#options = options);
    this.version = version;
    this.limit = limit;
    this.transport = 'spawn' in access ? 'stdio' : 'http';
    this.startLimit = 'spawn' in access ? Math.max(options.startLimit, limit) : limit;
    const probe = isStateless(version) ? 'server/discover' : 'ping';
    this.#run = { version, limit, signal, probe, trips: this.trips, pace: () => this.#pace() };
  }

  /** The result of `initialize` or `server/discover`. */
  get introduction(): unknown {
    return this.greeting && resultOf(this.greeting);
  }

  /** Whether it declares a capability, such as `tools` or `resources.subscribe`. */
  declares(capability: string): boolean {
    return Boolean(valueAt(this.introduction, ['capabilities', ...capability.split('.')]));
  }

  /** Does something once in a run, however many rules ask for it. */
  once<Value>(key: unknown, make: () => Value): Value {
    if (!this.#memory.has(key)) this.#memory.set(key, make());
    return this.#memory.get(key) as Value;
  }

  /** A session that has been through the handshake and still answers. */
  async session(): Promise<Session> {
    if (this.lost) throw this.lost;
    const kept = this.#session;
    if (kept && !kept.link.inbox?.closed && (!kept.mayBeDown || (await this.isAlive(kept)).isAlive))
      return kept;
    try {
      await this.closeSession();
      if (kept && this.http?.process) this.http = undefined;
      const session = await this.#greet();
      this.wasOpened = true;
      return session;
    } catch (error) {
      if (error instanceof Blocked) this.lost = error;
      throw error;
    }
  }

  async isAlive(session: Session): Promise<{ isAlive: boolean; trip: Trip }> {
    const trip = await session.probe();
    session.mayBeDown = !trip.response || (statusOf(trip) >= 400 && !hasResult(trip));
    return { isAlive: !session.mayBeDown, trip };
  }

  /** Sends a request with the target's credentials. If the server refuses those, the rule is blocked. */
  async request(method: string, params?: Record<string, unknown>, options?: RequestOptions): Promise<Trip> {
    const trip = await (await this.session()).request(method, params, options);
    refuseUnauthorized(trip);
    return trip;
  }

  async probe(options?: RequestOptions): Promise<Trip> {
    const trip = await (await this.session()).probe(options);
    // A 403 may be the refusal that a rule is looking for.
    if (statusOf(trip) === 401) refuseUnauthorized(trip);
    return trip;
  }

  /** Uses a session with no handshake yet. Two processes may need the same files, so only one runs at a time. */
  async apart<Value>(use: (session: Session) => Promise<Value>): Promise<Value> {
    if (this.transport === 'stdio') await this.closeSession();
    else if (this.#session?.mayBeDown) await this.session();
    const session = await this.#open();
    try {
      return await use(session);
    } finally {
      await session.close();
    }
  }

  /** Makes one plain HTTP request that belongs to no session. Of a stream, only the status is awaited. */
  async outside(sent: Outgoing): Promise<Trip> {
    const http = this.http as HttpSubject;
    const session = new Session(this.#run, (listener) => httpLink(http, listener), http.process);
    return session.send({ ...sent, isInvalid: true, until: isStream }).finally(() => session.close());
  }

  /** Sends the request that opens a conversation at a version. */
  async opening(session: Session, version: string, options: RequestOptions = {}): Promise<Trip> {
    const limit = this.startLimit;
    if (isStateless(version))
      return session.request('server/discover', {}, { version, limit, silence: 500, ...options });
    const params = { protocolVersion: version, capabilities: session.capabilities, clientInfo: identity };
    const trip = await session.request('initialize', params, { version, limit, ...options });
    session.id = header(trip, 'mcp-session-id');
    // Redacting a short id would also cut ordinary numbers and words from messages.
    if (session.id && session.id.length >= 8) this.#options.addSecret?.(session.id);
    return trip;
  }

  async closeSession(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }

  async #pace(): Promise<void> {
    const pause = (this.http && this.#options.pause?.(this.http)) ?? 0;
    const wait = this.#lastSent + pause - performance.now();
    if (wait > 0) await delay(wait);
    this.#lastSent = performance.now();
  }

  async #open(): Promise<Session> {
    const { access } = this.#options;
    if ('spawn' in access) {
      const process = access.spawn();
      return new Session(this.#run, (listener) => stdioLink(process, listener), process);
    }
    const http = (this.http ??= await access.reach());
    if (this.transport === 'http')
      return new Session(this.#run, (listener) => httpLink(http, listener), http.process);

    const session = new Session(this.#run, (listener) => sseLink(http, listener), http.process);
    const trip = await session.send({
      httpMethod: 'GET',
      headers: { Accept: 'text/event-stream' },
      until: (trip) => Boolean(endpointOf(trip)),
    });
    const endpoint = endpointOf(trip);
    for (const value of endpoint?.searchParams.values() ?? [])
      if (value.length >= 8) this.#options.addSecret?.(value);
    if (endpoint?.origin === http.url.origin) return session;
    await session.close();
    refuseUnauthorized(trip);
    const what = endpoint
      ? 'names an endpoint on another origin, to which nothing is sent'
      : 'sent no `endpoint` event on its event stream';
    throw new Blocked('subject-unreachable', `The server ${what}.`, [trip]);
  }

  async #greet(): Promise<Session> {
    const { version } = this;
    let session = (this.#session = await this.#open());
    let trip = await this.opening(session, version);
    if (await speaksSse(this, trip)) {
      if (isStateless(version))
        throw new Blocked(
          'version-not-served',
          `The server speaks HTTP+SSE, which ${version} does not have.`,
          [trip],
        );
      await session.close();
      this.transport = 'sse';
      this.trips.length = 0;
      session = this.#session = await this.#open();
      trip = await this.opening(session, version);
    }
    this.greeting ??= trip;
    const named = versionsIn(trip.response);
    // A result that names no version is flawed, and a rule says so. It is no reason to test nothing.
    const isUnnamed = named.length === 0 && isObject(valueAt(resultOf(trip), ['capabilities']));
    if (!hasResult(trip) || !(named.includes(version) || isUnnamed)) throw await whyRefused(this, trip);
    if (isStateless(version)) return session;

    const notice = await session.confirm();
    if (notice.fault)
      throw new Blocked(
        'subject-unreachable',
        `After notifications/initialized, the server ${whatCame(notice)}.`,
        [notice],
      );
    if (this.greeting === trip) this.#run.probe = await chooseProbe(this, session);
    return session;
  }
}
