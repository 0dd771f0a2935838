import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders } from 'node:http';
import type { EventSourceMessage } from 'eventsource-parser';
import { isObject } from '../../../util/json-schema.ts';
import type { RecordedReason } from '../../../model/verdict.ts';
import { valueAt } from '../../../util/value-at.ts';
import { isResponse, jsonValue, type Message } from '../../mcp/connection/messages.ts';

/** Something to send, which may be malformed on purpose. */
export interface Outgoing {
  /** The bytes of a line or a body. A list is written in pieces, with a pause between them. */
  text?: string | string[];
  /** The id that a response must have. Absent where no response is owed. */
  id?: string | number;
  method?: string;
  params?: Record<string, unknown>;
  /** It breaks the protocol, or names something that does not exist, so a result is not what is asked for. */
  isInvalid?: boolean;
  /** POST when absent. */
  httpMethod?: string;
  url?: URL;
  /** They win over the target's own. An undefined value removes a header. */
  headers?: Record<string, string | undefined>;
  /** Leaves out the target's headers, which hold its credentials. */
  isAnonymous?: boolean;
  /** What to wait for, if not the response. */
  until?(trip: Trip): boolean;
  /**
   * For what a server may pass over in silence. A ping follows it, and the wait ends this many
   * milliseconds after the ping is answered, long before the time limit.
   */
  silence?: number;
  /** The time limit, if not the target's `timeouts.answer`. */
  limit?: number;
}

export interface HttpTrip {
  method: string;
  url: URL;
  requestHeaders: Record<string, string>;
  status?: number;
  headers: IncomingHttpHeaders;
  /** A body that is not an event stream. */
  body: string;
  events: EventSourceMessage[];
  /** Resolves when the connection closes, to whether it was the server that ended the answer. */
  ended: Promise<boolean>;
  close(): void;
}

/** A round trip: one thing that was sent, and all that came back for it. */
export interface Trip {
  sent: Outgoing;
  /** Tells the trips of one session or process from those of another. */
  connection: { capabilities: object };
  http?: HttpTrip;
  /** Each line, event or body that came back, as text. */
  received: string[];
  messages: Message[];
  /** What was received where only messages may be, and was none. */
  junk: string[];
  hasBadUtf8?: boolean;
  response?: Message;
  /** The HTTP answer has ended, and no more can come for it. */
  isOver?: boolean;
  /** Why no answer came, to go on from "The server". */
  fault?: { kind: 'silence' | 'gone'; what: string };
  /** The end of the server's log, if it died. */
  stderr?: string;
}

/** Thrown where the server could not be asked, so that a rule is blocked and does not fail. */
export class Blocked extends Error {
  readonly reason: RecordedReason;
  readonly trips: Trip[];

  constructor(code: RecordedReason['code'], detail: string, trips: Trip[] = []) {
    super(detail);
    this.reason = { code, detail };
    this.trips = trips;
  }
}

/** The messages in a text. It is lenient, so that a flawed message fails only the rule on its shape. */
export function messagesIn(text: string): Message[] {
  const values = [jsonValue(text.replace(/^\uFEFF/, ''))].flat();
  const isMessage = (value: unknown) =>
    isObject(value) && ('jsonrpc' in value || ('id' in value && ('result' in value || 'error' in value)));
  return values.every(isMessage) ? (values as Message[]) : [];
}

/** Whether a message answers a request, even if it has neither result nor error. */
export function isAnswer(message: Message): boolean {
  return isResponse(message) || (message.method === undefined && 'id' in message);
}

export function decode(trip: Trip, bytes: Buffer): string {
  if (!isUtf8(bytes)) trip.hasBadUtf8 = true;
  return bytes.toString();
}

export function addMessages(trip: Trip, text: string, messages: Message[]): void {
  trip.received.push(text);
  trip.messages.push(...messages);
  trip.response ??= messages.find(isAnswer);
}

/** A code that is sent as text is read as its number, so that it fails only the rule on the shape of messages. */
export function errorOf({ response }: Trip): { code: number; message: unknown } | undefined {
  const error = response?.error;
  return error ? { code: Number(valueAt(error, ['code'])), message: valueAt(error, ['message']) } : undefined;
}

export function hasCode(trip: Trip, ...codes: number[]): boolean {
  return codes.includes(errorOf(trip)?.code ?? NaN);
}

export function resultOf(trip: Trip): unknown {
  return errorOf(trip) ? undefined : trip.response?.result;
}

export function hasResult(trip: Trip): boolean {
  return resultOf(trip) !== undefined;
}

export function statusOf(trip: Trip): number {
  return trip.http?.status ?? 0;
}

export function isStream({ http }: Trip): boolean {
  return mediaType(http) === 'text/event-stream';
}

export function mediaType(http: HttpTrip | undefined): string | undefined {
  return http?.headers['content-type']?.split(';')[0]?.trim().toLowerCase();
}

export function header(trip: Trip, name: string): string | undefined {
  return trip.http?.headers[name]?.toString();
}
