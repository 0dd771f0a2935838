import { request as http, type ClientRequest } from 'node:http';
import { request as https } from 'node:https';
import { isResponse, isStateless, versionKey, watchMessages, type Message } from './messages.ts';

/** A server's address, and the headers that the target adds to each request. */
export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
  protocol: string;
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
function headerValue(name: string): string {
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

/** Asks the server one thing of the witness's own. It is `silence` once the signal aborts. */
export function call(endpoint: Endpoint, question: Call, signal: AbortSignal): Promise<Answer> {
  const { headers, body } = compose({ protocol: endpoint.protocol, ...question });
  const request = open(endpoint, 'POST', headers, signal);
  return new Promise<Answer>((resolve) => {
    const onError = ({ code, message }: NodeJS.ErrnoException) =>
      resolve(signal.aborted ? { kind: 'silence' } : { kind: 'broken', cause: code ?? message });
    request.on('error', onError).on('response', (response) => {
      const { statusCode: status = 0, headers: received } = response;
      const session = received['mcp-session-id']?.toString();
      let held: 'empty' | 'json' | 'text' = 'empty';
      watchMessages(response, (message) => {
        held = 'json';
        if (isResponse(message)) resolve({ kind: 'message', message, status, session });
      });
      response.once('data', () => (held = held === 'empty' ? 'text' : held));
      response.on('error', onError).on('end', () => {
        const type = received['content-type']?.split(';')[0];
        resolve({ kind: 'other', status, type, location: received.location, body: held });
      });
    });
    request.end(JSON.stringify(body));
  }).finally(() => request.destroy());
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
