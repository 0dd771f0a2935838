import { request as http, type ClientRequest } from 'node:http';
import { request as https } from 'node:https';
import { setTimeout as delay } from 'node:timers/promises';
import { longestTimer } from '../../../process/process.ts';
import type { RawExchange } from './exchange.ts';
import {
  isResponse,
  isStateless,
  versionKey,
  watchMessages,
  type Message,
  type StreamPosition,
} from './messages.ts';

/** A server's address, and the headers that the target adds to each request. */
export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
  protocol: string;
  /** Takes each exchange that `call` begins, which is filled in as its answer arrives. */
  record?(exchange: RawExchange): void;
}

export type Answer =
  | { kind: 'message'; message: Message; status: number; session?: string }
  /** HTTP, with no JSON-RPC response in it. */
  | { kind: 'other'; status: number; type?: string; location?: string; body: 'empty' | 'json' | 'text' }
  | { kind: 'silence' }
  | { kind: 'broken'; cause: string };

/** Opens a request on a connection of its own: a kept one that the server has just closed would fail it. */
export function open(
  endpoint: Endpoint,
  method: string | undefined,
  headers: Record<string, string>,
  signal?: AbortSignal,
): ClientRequest {
  const request = endpoint.url.protocol === 'https:' ? https : http;
  // Firewalls turn away a request with no User-Agent, and the witness must be able to read the answer.
  const all = {
    'User-Agent': 'starlight-verdicts',
    ...headers,
    'Accept-Encoding': 'identity',
    ...endpoint.headers,
  };
  return request(endpoint.url, { method, headers: all, agent: false, signal });
}

export interface Call {
  method: string;
  /** A new number when absent. A notification has none. */
  id?: unknown;
  /** What a stateless request declares, if not `clientCapabilities`. */
  capabilities?: object;
  params?: Record<string, unknown>;
  /** The version to speak, if not the target's. */
  protocol?: string;
  session?: string;
}

export const identity = { name: 'verdicts-witness', version: '1' };

/** What the suite declares, since a server may list other tools to a client that can do less. */
export const clientCapabilities = { sampling: {}, elicitation: {} };

let lastId = 0;

/** A name as `Mcp-Name` carries it: in Base64 unless it is plain ASCII. */
export function headerValue(name: string): string {
  const isPlain = /^[!-~](?:[ -~]*[!-~])?$/.test(name) && !/^=\?base64\?.*\?=$/.test(name);
  return isPlain ? name : `=?base64?${Buffer.from(name).toString('base64')}?=`;
}

/** The headers and the message of a request, as its protocol version wants them. */
export function compose(question: Call) {
  const { method, params = {}, session, protocol = '' } = question;
  const { capabilities = { ...clientCapabilities, roots: { listChanged: true } } } = question;
  const headers: Record<string, string> = {
    'Content-Type': 'application/json',
    Accept: 'application/json, text/event-stream',
  };
  if (method !== 'initialize') headers['MCP-Protocol-Version'] = protocol;
  if (session) headers['Mcp-Session-Id'] = session;
  const id = method.startsWith('notifications/') ? undefined : (question.id ?? ++lastId);
  if (!isStateless(protocol)) return { headers, body: { jsonrpc: '2.0', id, method, params } };

  headers['Mcp-Method'] = method;
  const name = params.name ?? params.uri;
  if (typeof name === 'string') headers['Mcp-Name'] = headerValue(name);
  const _meta = {
    [versionKey]: protocol,
    'io.modelcontextprotocol/clientInfo': identity,
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  return { headers, body: { jsonrpc: '2.0', id, method, params: { ...params, _meta } } };
}

/** Sends a request and reads its answer, or as much as tells that it is none. */
function send(request: ClientRequest, exchange: RawExchange, signal: AbortSignal) {
  let position: StreamPosition = {};
  const answer = new Promise<Answer>((resolve) => {
    const onError = ({ code, message }: NodeJS.ErrnoException) =>
      resolve(signal.aborted ? { kind: 'silence' } : { kind: 'broken', cause: code ?? message });
    request.on('error', onError).on('response', (response) => {
      const { statusCode: status = 0, headers } = response;
      const session = exchange.responseHeaders?.['mcp-session-id'] ?? headers['mcp-session-id'];
      let body: 'empty' | 'json' | 'text' = 'empty';
      position = watchMessages(response, exchange, (message) => {
        body = 'json';
        if (isResponse(message)) resolve({ kind: 'message', message, status, session: session?.toString() });
      });
      response.once('data', () => (body = body === 'empty' ? 'text' : body));
      response.on('error', onError).on('end', () => {
        const type = headers['content-type']?.split(';')[0];
        resolve({ kind: 'other', status, type, location: headers.location, body });
      });
    });
  });
  return answer.finally(() => request.destroy()).then((got) => ({ answer: got, ...position }));
}

/** Asks the server a question of Verdicts' own. It is `silence` once the signal aborts. */
export async function call(endpoint: Endpoint, question: Call, signal: AbortSignal): Promise<Answer> {
  const { protocol = endpoint.protocol } = question;
  const { headers, body } = compose({ ...question, protocol });
  const request = JSON.stringify(body);
  const exchange: RawExchange = { httpMethod: 'POST', requestHeaders: headers, request, responses: [] };
  endpoint.record?.(exchange);
  let sent = await send(open(endpoint, 'POST', headers, signal).end(request), exchange, signal);
  let retry = defaultRetry;

  // A server may close a stream after an event with an id, and send the answer when the client resumes it.
  for (
    let resumeAt = sent.lastEventId;
    resumeAt && isCutShort(sent.answer);
    resumeAt = sent.lastEventId ?? resumeAt
  ) {
    retry = sent.retry ?? retry;
    await delay(Math.min(retry, longestTimer), undefined, { signal }).catch(() => undefined);
    const session = question.session ?? exchange.responseHeaders?.['mcp-session-id']?.toString();
    const resuming = {
      Accept: 'text/event-stream',
      'MCP-Protocol-Version': protocol,
      'Last-Event-ID': Buffer.from(resumeAt)
        .toString('latin1')
        .replace(/[^ -~\x80-\xff]/g, ''),
      ...(session && { 'Mcp-Session-Id': session }),
    };
    sent = await send(open(endpoint, 'GET', resuming, signal).end(), exchange, signal);
  }
  return sent.answer;
}

const defaultRetry = 100;

function isCutShort(answer: Answer): boolean {
  if (answer.kind === 'broken') return answer.cause === 'ECONNRESET';
  return answer.kind === 'other' && answer.status === 200 && answer.type === 'text/event-stream';
}

export function resultOf(answer: Answer): unknown {
  return answer.kind === 'message' && !answer.message.error ? answer.message.result : undefined;
}

export function endSession(
  endpoint: Endpoint,
  session: string | undefined,
  signal: AbortSignal,
): Promise<unknown> {
  if (!session) return Promise.resolve();
  const headers = { 'Mcp-Session-Id': session, 'MCP-Protocol-Version': endpoint.protocol };
  const request = open(endpoint, 'DELETE', headers, signal).end();
  return new Promise((done) => request.on('response', done).on('error', done)).finally(() =>
    request.destroy(),
  );
}
