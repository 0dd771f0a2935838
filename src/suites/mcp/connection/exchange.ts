import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders } from 'node:http';
import type { EventSourceMessage } from 'eventsource-parser';
import { valueAt } from '../../../util/value-at.ts';
import { isAnswer, type Message } from './messages.ts';

/** Something to send, which may be malformed on purpose. */
export interface Outgoing {
  /** The line or the body. A list is written in pieces, with a pause between them. */
  text?: string | string[];
  /** The id that the response must have. Absent if no response is expected. */
  id?: string | number;
  method?: string;
  params?: Record<string, unknown>;
  /** It breaks the protocol or names something that does not exist, so the server need not give a result. */
  isInvalid?: boolean;
  /** POST by default. */
  httpMethod?: string;
  url?: URL;
  /** These override the target's headers. An undefined value removes a header. */
  headers?: Record<string, string | undefined>;
  /** Leaves out the target's headers, which hold its credentials. */
  isAnonymous?: boolean;
  /** When to stop waiting. By default, when the response has come. */
  until?(exchange: Exchange): boolean;
  /**
   * For a message that a server may ignore, over stdio or HTTP+SSE. Instead of waiting for the whole time limit,
   * the client sends a ping after it, and waits only this many milliseconds once the ping is answered.
   */
  grace?: number;
  /** The time limit in milliseconds. By default, the target's `timeouts.answer`. */
  limit?: number;
}

export interface HttpExchange {
  method: string;
  url: URL;
  requestHeaders: Record<string, string>;
  status?: number;
  headers: IncomingHttpHeaders;
  /** The body, unless it is an event stream. */
  body: string;
  events: EventSourceMessage[];
  /** Resolves when the connection closes: to true if the server ended its answer properly. */
  ended: Promise<boolean>;
  close(): void;
}

/** One thing that was sent, and all that came back for it. It is filled in as the answer arrives. */
export interface Exchange {
  sent: Outgoing;
  session: { capabilities: object };
  http?: HttpExchange;
  /** Each line, event or body that came back, as text. */
  received: string[];
  messages: Message[];
  /** The lines or events that should have been messages, and were not. */
  strayText: string[];
  hasBadUtf8?: boolean;
  response?: Message;
  /** The HTTP answer has ended, so nothing more can come. */
  isOver?: boolean;
  /** Why no answer came. `what` completes the sentence "The server …". */
  noAnswer?: { kind: 'timeout' | 'closed'; what: string };
  /** The end of the server's log, if it died. */
  stderr?: string;
}

/** Decodes bytes that came back, and notes if they are not UTF-8. */
export function decode(exchange: Exchange, bytes: Buffer): string {
  if (!isUtf8(bytes)) exchange.hasBadUtf8 = true;
  return bytes.toString();
}

export function addMessages(exchange: Exchange, text: string, messages: Message[]): void {
  exchange.received.push(text);
  exchange.messages.push(...messages);
  exchange.response ??= messages.find(isAnswer);
}

/** Keeps only the first lines, so that a flood of them takes no memory. */
export function addStrayText(exchange: Exchange, text: string): void {
  if (exchange.strayText.length >= 20) return;
  exchange.strayText.push(text);
  exchange.received.push(text);
}

/** A code that is sent as text is read as a number, so that this defect fails only `messages-valid`. */
export function errorOf({ response }: Exchange): { code: number; message: unknown } | undefined {
  const error = response?.error;
  return error ? { code: Number(valueAt(error, ['code'])), message: valueAt(error, ['message']) } : undefined;
}

export function hasCode(exchange: Exchange, ...codes: number[]): boolean {
  return codes.includes(errorOf(exchange)?.code ?? NaN);
}

export function resultOf(exchange: Exchange): unknown {
  return errorOf(exchange) ? undefined : exchange.response?.result;
}

export function hasResult(exchange: Exchange): boolean {
  return resultOf(exchange) !== undefined;
}

/** The HTTP status, or 0 if there is none. */
export function statusOf({ http }: Exchange): number {
  return http?.status ?? 0;
}

export function mediaType(answer: { headers: IncomingHttpHeaders } | undefined): string | undefined {
  return answer?.headers['content-type']?.split(';')[0]?.trim().toLowerCase();
}

export function isStream({ http }: Exchange): boolean {
  return mediaType(http) === 'text/event-stream';
}

export function header({ http }: Exchange, name: string): string | undefined {
  return http?.headers[name]?.toString();
}
