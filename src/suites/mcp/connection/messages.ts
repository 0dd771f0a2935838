import { isObject } from '../../../util/json-schema.ts';
import { valueAt } from '../../../util/value-at.ts';

/** A JSON-RPC message, which may be malformed. */
export type Message = Partial<Record<'id' | 'method' | 'params' | 'result' | 'error', unknown>>;

/** The most that one answer may hold, so that a server which streams for ever is cut off. */
export const maxAnswerBytes = 64 * 2 ** 20;

/** A key of `_meta` that the specification defines. */
export const metaKey = (name: string) => `io.modelcontextprotocol/${name}`;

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

export function parseMessage(text = ''): Message | undefined {
  const value = jsonValue(text);
  return typeof value === 'object' && value !== null ? value : undefined;
}

/** Tells a message, even a flawed one, from a log line in JSON, which may also have a `method` or an `error`. */
export function isMessage(value: unknown): value is Message {
  return (
    isObject(value) && ('jsonrpc' in value || ('id' in value && ('result' in value || 'error' in value)))
  );
}

/** The message or the batch in a text. Empty if the text holds anything else. */
export function messagesIn(text: string): Message[] {
  const values = [jsonValue(text.replace(/^\uFEFF/, ''))].flat();
  return values.every(isMessage) ? values : [];
}

export function isResponse(message: Message): boolean {
  return message.method === undefined && (message.result !== undefined || message.error !== undefined);
}

/** Like `isResponse`, but also true of a malformed response that has neither result nor error. */
export function isAnswer(message: Message): boolean {
  return isResponse(message) || (message.method === undefined && 'id' in message);
}

/** Whether a response is a JSON-RPC error, or a tool's result with `isError`. */
export function isRefusal(response: Message | undefined): boolean {
  return Boolean(response?.error || valueAt(response, ['result', 'isError']));
}

/** The versions that a response to `initialize` or `server/discover` names, in its result or its error. */
export function versionsIn(response: Message | undefined): string[] {
  const listed =
    listAt(response, 'result', 'supportedVersions') ?? listAt(response, 'error', 'data', 'supported');
  const named = listed ?? [textAt(response, 'result', 'protocolVersion')];
  return named.filter((each) => typeof each === 'string');
}

export function withParams(message: Message, params: object): Message {
  return { ...message, params: { ...(message.params as object), ...params } };
}

/** Each declared capability, and each of its parts, as a dotted name. */
export function capabilitiesIn(handshakeResult: unknown): string[] {
  const keysOf = (value: unknown) =>
    Object.entries(isObject(value) ? value : {}).flatMap(([key, part]) => (part ? key : []));
  const declared = valueAt(handshakeResult, ['capabilities']);
  return keysOf(declared)
    .filter((name) => name !== 'experimental')
    .flatMap((name) => [name, ...keysOf(valueAt(declared, [name])).map((part) => `${name}.${part}`)])
    .sort();
}

/** The steps of a JSON Pointer, as validators give one for the place of an error. */
export function pointerPath(pointer: string): (string | number)[] {
  const steps = pointer.split('/').slice(1);
  return steps.map((key) =>
    /^\d+$/.test(key) ? Number(key) : key.replaceAll('~1', '/').replaceAll('~0', '~'),
  );
}
