import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { valueAt } from '../../../util/value-at.ts';
import type { RawExchange } from './exchange.ts';

/** A JSON-RPC message, of which nothing can be assumed. */
export type Message = Partial<Record<'id' | 'method' | 'params' | 'result' | 'error', unknown>>;

/** The most that one answer may hold, so that a server which streams for ever is cut off. */
export const maxAnswerBytes = 64 * 2 ** 20;

export const protocolVersions = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'];

export const versionKey = 'io.modelcontextprotocol/protocolVersion';

/** Whether a protocol version sends `_meta` with each request, in place of a handshake. */
export function isStateless(protocol: string): boolean {
  return protocol >= '2026-07-28';
}

export function textAt(value: unknown, ...path: PropertyKey[]): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}

export function listAt(value: unknown, ...path: PropertyKey[]): unknown[] | undefined {
  const found = valueAt(value, path);
  return Array.isArray(found) ? found : undefined;
}

/** The value of a JSON text, or undefined if it is not JSON. */
export function jsonValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseMessage(text: string): Message | undefined {
  const value = jsonValue(text);
  return typeof value === 'object' && value !== null ? value : undefined;
}

/** The versions that an answer to an opening request names, in a result or in an error. */
export function versionsIn(answer: Message | undefined): string[] {
  const listed =
    listAt(answer, 'result', 'supportedVersions') ?? listAt(answer, 'error', 'data', 'supported');
  return (listed ?? [textAt(answer, 'result', 'protocolVersion')]).filter((each) => typeof each === 'string');
}

export function withParams(message: Message, params: object): Message {
  return { ...message, params: { ...(message.params as object), ...params } };
}

export function isResponse(message: Message): boolean {
  return message.method === undefined && (message.result !== undefined || message.error !== undefined);
}

/** Where a stream of events stopped, so that it can be resumed. */
export interface StreamPosition {
  lastEventId?: string;
  /** How long the server asked its client to wait first, in milliseconds. */
  retry?: number;
}

const maxRecorded = 100;

/** Reads along with a body of JSON or server-sent events, without holding it up, and records it in `exchange`. */
export function watchMessages(
  response: IncomingMessage,
  exchange: RawExchange,
  onMessage: (message: Message) => void,
): StreamPosition {
  exchange.status ??= response.statusCode;
  exchange.responseHeaders ??= response.headers;
  const position: StreamPosition = {};
  const emit = (text: string) => {
    const message = parseMessage(text);
    const isKept = exchange.responses.length < maxRecorded || (message && isResponse(message));
    if (isKept && text.trim()) exchange.responses.push(text);
    if (message) onMessage(message);
  };
  const isStream = response.headers['content-type']?.includes('text/event-stream');
  const events = createParser({
    onRetry: (retry) => (position.retry = retry),
    onEvent({ id, data }) {
      position.lastEventId = id ?? position.lastEventId;
      emit(data);
    },
  });
  const decoder = new TextDecoder();
  let body = '';
  let bytes = 0;
  response.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > maxAnswerBytes) return void response.destroy(new Error('its answer is over 64 MB'));
    const text = decoder.decode(chunk, { stream: true });
    if (isStream) events.feed(text);
    else body += text;
  });
  response.on('end', () => (isStream ? events.feed('\n\n') : emit(body)));
  return position;
}
