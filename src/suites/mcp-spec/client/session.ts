import { addAbortListener } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import ms from 'ms';
import { isObject } from '../../../util/json-schema.ts';
import { describeExit } from '../../../model/exit.ts';
import { longestTimer, type RunningProcess } from '../../../process/process.ts';
import { compose } from '../../mcp/connection/endpoint.ts';
import { isStateless, type Message } from '../../mcp/connection/messages.ts';
import type { Version } from '../versions.ts';
import type { Link, Listener } from './link.ts';
import { Blocked, statusOf, type Outgoing, type Trip } from './trip.ts';

/** What all sessions of one run share. */
export interface Conversation {
  version: Version;
  /** The time limit for an answer, in milliseconds. */
  limit: number;
  signal: AbortSignal;
  /** Every trip of the run, in order. */
  trips: Trip[];
  /** A harmless request that the server answers, which shows that it is alive. */
  probe: string;
  /** Waits until the next request may go. */
  pace(): Promise<void>;
}

export interface RequestOptions extends Omit<Outgoing, 'text' | 'method' | 'params'> {
  /** Added to the request's `_meta`. An undefined value removes a key. */
  meta?: Record<string, unknown>;
  /** The version to speak, if not the run's. */
  version?: string;
  /** Changes the message before it is written. */
  edit?(message: Record<string, unknown>): unknown;
}

/** The statuses with which something in front of a server answers in its place. */
const gatewayStatuses = [502, 503, 504];

/** One process, event stream or HTTP session, through which anything can be sent. */
export class Session {
  /** The `Mcp-Session-Id`. */
  id?: string;
  /** Something went unanswered, so the server may have hung or died. */
  mayBeDown = false;
  /** What the client declares. */
  capabilities = {};
  readonly link: Link;
  readonly process?: RunningProcess;
  readonly #run: Conversation;
  readonly #waiters = new Set<() => void>();

  constructor(run: Conversation, openLink: (listener: Listener) => Link, process?: RunningProcess) {
    this.#run = run;
    this.process = process;
    this.link = openLink({
      changed: () => this.#waiters.forEach((check) => check()),
      received: (message) => this.#answer(message),
    });
  }

  /** A request or notification as the run's version wants it, with any changes that `options` asks for. */
  compose(method: string, params: Record<string, unknown> = {}, options: RequestOptions = {}): Outgoing {
    const { meta, version = this.#run.version, edit = (message) => message, ...rest } = options;
    const question = {
      method,
      params,
      id: rest.id,
      protocol: version,
      session: this.id,
      capabilities: this.capabilities,
    };
    const { headers, body } = compose(question);
    if (version < '2025-06-18') delete headers['MCP-Protocol-Version'];
    const own = (body.params as Record<string, unknown>)._meta;
    if (meta) body.params = { ...body.params, _meta: { ...(isObject(own) && own), ...meta } };
    return {
      ...rest,
      text: JSON.stringify(edit(body)),
      id: body.id as Outgoing['id'],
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

  request(method: string, params?: Record<string, unknown>, options?: RequestOptions): Promise<Trip> {
    return this.send(this.compose(method, params, options));
  }

  probeMessage(options?: RequestOptions): Outgoing {
    return this.compose(this.#run.probe, {}, options);
  }

  probe(options?: RequestOptions): Promise<Trip> {
    return this.send(this.probeMessage(options));
  }

  /** Ends the handshake. */
  confirm(): Promise<Trip> {
    // Over a shared channel nothing comes back for it, but for the status of an HTTP+SSE post.
    const until = ({ http }: Trip) => !http || Boolean(http.status && this.link.inbox);
    return this.request('notifications/initialized', {}, { until });
  }

  async send(sent: Outgoing): Promise<Trip> {
    const { inbox } = this.link;
    const limit = sent.limit ?? this.#run.limit;
    const trip = await this.#start(sent);
    const isDone = () => Boolean(trip.isOver || (sent.until ? sent.until(trip) : this.#isAnswered(trip)));
    const isTimely =
      inbox && sent.silence !== undefined
        ? await this.#waitBehindProbe(trip, isDone, sent.silence)
        : await this.wait(isDone, limit);
    // An error with no id may be a late reply to something else.
    if (inbox && sent.id !== undefined && trip.response && trip.response.id == null && !sent.isInvalid)
      await this.wait(() => trip.response?.id != null, 200);

    if (!isDone() && inbox?.closed) trip.fault ??= { kind: 'gone', what: inbox.closed };
    else if (!isTimely) trip.fault ??= { kind: 'silence', what: `did not answer within ${ms(limit)}` };
    if (trip.fault) await this.#explain(trip, trip.fault);
    const status = statusOf(trip);
    if (status === 429) throw new Blocked('rate-limited', 'The server answered with HTTP 429.', [trip]);
    if (gatewayStatuses.includes(status) && !trip.response)
      throw new Blocked('subject-unreachable', `The server, or a gateway, answered with HTTP ${status}.`, [
        trip,
      ]);
    return trip;
  }

  /** Whether `isDone` came true, or the channel closed, within the limit. */
  async wait(isDone: () => boolean, limit: number): Promise<boolean> {
    const { signal } = this.#run;
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const check = () => void ((isDone() || this.link.inbox?.closed) && resolve(true));
    const timer = setTimeout(resolve, Math.min(limit, longestTimer), false);
    const abort = addAbortListener(signal, () => resolve(false));
    this.#waiters.add(check);
    check();
    const isTimely = await promise;
    clearTimeout(timer);
    abort[Symbol.dispose]();
    this.#waiters.delete(check);
    if (signal.aborted) throw new Blocked('timed-out', 'The run reached its time limit.');
    return isTimely;
  }

  /** Ends the session, as a client that is done with it would. */
  async close(): Promise<void> {
    const { id, mayBeDown } = this;
    if (id && !mayBeDown) await this.end().catch(() => undefined);
    await this.link.close();
  }

  async end(): Promise<Trip> {
    const headers = this.headers(false);
    this.id = undefined;
    return this.send({ httpMethod: 'DELETE', headers, until: ({ http }) => Boolean(http?.status) });
  }

  #isAnswered(trip: Trip): boolean {
    return Boolean(trip.response && (this.link.inbox || trip.sent.id !== undefined));
  }

  async #start(sent: Outgoing, isCurrent = true): Promise<Trip> {
    await this.#run.pace();
    const trip: Trip = { sent, connection: this, received: [], messages: [], junk: [] };
    const { inbox } = this.link;
    if (inbox && isCurrent) inbox.current = trip;
    inbox?.expect(trip);
    this.#run.trips.push(trip);
    this.link.send(trip);
    return trip;
  }

  async #waitBehindProbe(trip: Trip, isDone: () => boolean, silence: number): Promise<boolean> {
    const { probe } = this.#run;
    const limit = trip.sent.limit ?? this.#run.limit;
    // Over HTTP+SSE the probe must not overtake the message.
    if (trip.http) await this.wait(() => Boolean(trip.http?.status) || isDone(), limit);
    if (trip.sent.id !== undefined) await this.wait(isDone, silence / 5);
    if (isDone() || this.link.inbox?.closed) return true;
    // A server that speaks only older versions may ignore `server/discover`, and all of those know `ping`.
    const method = trip.sent.method === 'server/discover' && !trip.sent.isInvalid ? 'ping' : probe;
    const marker = await this.#start(this.compose(method, {}, { isInvalid: method !== probe }), false);
    if (!(await this.wait(() => isDone() || Boolean(marker.response || marker.isOver), limit))) return false;
    await this.wait(isDone, silence);
    return true;
  }

  async #explain(trip: Trip, fault: NonNullable<Trip['fault']>): Promise<void> {
    this.mayBeDown = true;
    // A server with one thread would never get past an open request.
    trip.http?.close();
    if (fault.kind !== 'gone' || !this.process) return;
    // A process drops its connections a moment before its exit is known.
    const exit = await Promise.race([this.process.exited, delay(300, undefined, { ref: false })]);
    if (exit)
      Object.assign(trip, { fault: { kind: 'gone', what: describeExit(exit) }, stderr: this.process.tail() });
  }

  /** Answers the server's own requests. It knows only `ping`. */
  #answer({ id, method }: Message): void {
    if (method === undefined || id == null || isStateless(this.#run.version)) return;
    const outcome =
      method === 'ping' ? { result: {} } : { error: { code: -32601, message: 'Method not found' } };
    const sent = { text: JSON.stringify({ jsonrpc: '2.0', id, ...outcome }), headers: this.headers(true) };
    this.link.send({ sent, connection: this, received: [], messages: [], junk: [] });
  }
}
