import { metaKey } from './messages.ts';
import { isStateless } from './versions.ts';

interface Call {
  method: string;
  params?: Record<string, unknown>;
  version: string;
  /** What the client declares. Stateless versions send it with every request. */
  capabilities?: object;
  /** The next unused number by default. A notification has none. */
  id?: string | number;
  session?: string;
}

export const clientInfo = { name: 'verdicts-witness', version: '1' };

let lastId = 0;

/** A value as `Mcp-Name` and `Mcp-Param-*` carry it: in Base64 unless it is plain ASCII. */
export function headerValue(value: string): string {
  const isPlain = /^[!-~](?:[ -~]*[!-~])?$/.test(value) && !/^=\?base64\?.*\?=$/.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** The HTTP headers and the message of a well-formed request or notification. */
export function compose({ method, params = {}, version, capabilities, session, ...call }: Call) {
  const headers: Record<string, string> = {
    'Content-Type': 'application/json',
    Accept: 'application/json, text/event-stream',
  };
  if (method !== 'initialize' && version >= '2025-06-18') headers['MCP-Protocol-Version'] = version;
  if (session) headers['Mcp-Session-Id'] = session;
  const id = method.startsWith('notifications/') ? undefined : (call.id ?? ++lastId);
  const body = { jsonrpc: '2.0', id, method, params };
  if (!isStateless(version)) return { headers, body };

  headers['Mcp-Method'] = method;
  const name = params.name ?? params.uri;
  if (typeof name === 'string') headers['Mcp-Name'] = headerValue(name);
  const _meta = {
    [metaKey('protocolVersion')]: version,
    [metaKey('clientInfo')]: clientInfo,
    [metaKey('clientCapabilities')]: capabilities,
  };
  body.params = { ...params, _meta };
  return { headers, body };
}

/** The request with which a client begins. */
export function firstCall(version: string, capabilities: object): Call {
  if (isStateless(version)) return { method: 'server/discover', version, capabilities };
  return { method: 'initialize', version, params: { protocolVersion: version, capabilities, clientInfo } };
}

/** What the official suite declares. A server may list other tools to a client that can do less. */
export function suiteCapabilities(version: string): object {
  return { sampling: {}, elicitation: {}, ...(isStateless(version) && { roots: { listChanged: true } }) };
}
