import { request as plain, type Agent, type ClientRequest, type IncomingMessage } from 'node:http';
import { request as secure } from 'node:https';
import type { EventSourceParser } from 'eventsource-parser';
import { mediaType } from './exchange.ts';
import { maxAnswerBytes } from './messages.ts';

/** A server's address, and the headers that the target adds to each request. */
export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
  /** Lets the witness reuse its connections to the stdio bridge, which never closes an idle one. */
  agent?: Agent;
}

/** Later layers override earlier ones, in any letter case. An undefined value removes a header. */
export function mergeHeaders(...layers: Record<string, string | undefined>[]): Record<string, string> {
  // Firewalls turn away a request with no User-Agent, and a compressed answer could not be read.
  const entries = [{ 'User-Agent': 'starlight-verdicts' }, ...layers, { 'Accept-Encoding': 'identity' }];
  const byName = new Map(entries.flatMap(Object.entries).map((pair) => [pair[0].toLowerCase(), pair]));
  return Object.fromEntries([...byName.values()].filter(([, value]) => value !== undefined));
}

/** Without an `agent`, each request has its own connection, since reusing one that the server has just closed would fail it. */
export function openRequest(
  url: URL,
  method: string | undefined,
  headers: Endpoint['headers'],
  agent: Agent | false = false,
): ClientRequest {
  // Credentials in the URL are already among the target's headers.
  return (url.protocol === 'https:' ? secure : plain)(url, { method, headers, agent, auth: null });
}

export const tooLong = new Error('sent an answer of over 64 MB');

/** Feeds an event stream to `events` as it arrives. `onEnd` gets the whole body, of any type. */
export function readBody(
  response: IncomingMessage,
  events: EventSourceParser,
  onEnd: (body: Buffer) => void,
) {
  const isStream = mediaType(response) === 'text/event-stream';
  const decoder = new TextDecoder();
  const chunks: Buffer[] = [];
  let size = 0;
  response.on('data', (chunk: Buffer) => {
    if ((size += chunk.length) > maxAnswerBytes) return void response.destroy(tooLong);
    chunks.push(chunk);
    if (isStream) events.feed(decoder.decode(chunk, { stream: true }));
  });
  response.on('end', () => onEnd(Buffer.concat(chunks)));
}
