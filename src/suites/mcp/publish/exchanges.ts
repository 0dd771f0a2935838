import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Exchange as PublishedExchange } from '../../../model/facts.ts';
import type { RunContext } from '../../../process/runner.ts';
import { formatPath } from '../../../util/issues.ts';
import { isObject } from '../../../util/json-schema.ts';
import { safeName } from '../../../util/names.ts';
import { pathFrom } from '../../../util/paths.ts';
import { valueAt } from '../../../util/value-at.ts';
import { clip } from '../../reading/files.ts';
import type { Exchange } from '../connection/exchange.ts';
import { jsonValue, parseMessage, textAt, withParams } from '../connection/messages.ts';
import { isSecretId } from '../connection/session.ts';
import { hasCredentials, localhost, type ConnectionSettings } from '../connection/settings.ts';
import { repeatCommand, sessionHeader } from './repeat.ts';
import { abridged, shortened } from './shape.ts';

type Headers = Record<string, string | string[] | undefined>;

/** An exchange as text, before it is made safe to publish. Over stdio it has no HTTP method, headers or status. */
export interface RawExchange {
  /** By default, its method and the name that it asked for. */
  title?: string;
  httpMethod?: string;
  requestHeaders?: Headers;
  /** The body or the line, which need not be JSON. Absent for what the server sent unasked. */
  request?: string;
  status?: number;
  responseHeaders?: Headers;
  /** Each message that came back, or the body if it held none. */
  responses: string[];
  /** The path to the offending part, such as `['result', 'content', 0]`, in one of `responses` (by default the last). */
  fault?: { response?: number; path: (string | number)[] };
  /** A sentence on why no proper answer came. */
  ending?: string;
  /** The end of the server's standard error, if it died. */
  stderr?: string;
  /** It asked for a test fixture, or for a name that nothing has, so what came back is not private. */
  isFixture?: boolean;
  /** No shell command could send it again. */
  isUnrepeatable?: boolean;
}

export function toRaw({ sent, http, received, noAnswer, stderr }: Exchange): RawExchange {
  return {
    httpMethod: http?.method,
    requestHeaders: http?.requestHeaders,
    request: sent.text === undefined ? undefined : [sent.text].flat().join(''),
    status: http?.status,
    responseHeaders: http?.status ? http.headers : undefined,
    responses: received,
    ending: noAnswer && `The server ${noAnswer.what}.`,
    stderr,
  };
}

const maxExchanges = 4;
const maxResponses = 6;
const maxLines = 20;
const maxLength = 2000;

const shownHeaders =
  /^(?:content-type|accept|host|origin|allow|retry-after|last-event-id|www-authenticate|mcp-.*)$/i;
const credentialHeaders = /^(?:(?:proxy-)?authorization|(?:set-)?cookie)$/i;
const sessionMark = '[session]';

// Methods whose answers describe the server, as its interface page does. Any other answer may hold users' data.
const describesServer =
  /^(?:initialize|ping|server\/discover|logging\/setLevel|(?:tools|prompts|resources\/templates)\/list)$/;

/** A copy of a JSON value, with each of `from` replaced in all of its strings. */
export function replaced<Value>(value: Value, from: string[], to: string): Value {
  const replace = (text: string) => from.reduce((rest, each) => rest.replaceAll(each, () => to), text);
  return JSON.parse(JSON.stringify(value), (_, part: unknown) =>
    typeof part === 'string' ? replace(part) : part,
  ) as Value;
}

function sessionsIn({ requestHeaders, responseHeaders }: RawExchange): string[] {
  return [requestHeaders, responseHeaders]
    .flatMap((headers = {}) => Object.entries(headers))
    .flatMap(([name, value = []]) => (sessionHeader.test(name) ? value : []))
    .filter(isSecretId);
}

/** The whole exchange, without the target's headers, other credentials and session ids. */
function withoutCredentials(raw: RawExchange, targetHeaders: string[]): RawExchange {
  const isCredential = (name: string) =>
    credentialHeaders.test(name) || targetHeaders.includes(name.toLowerCase());
  const kept = (headers?: Headers) =>
    headers &&
    Object.fromEntries(
      Object.entries(headers)
        .filter(([name, value]) => value !== undefined && !isCredential(name))
        .map(([name, value]) => [name, sessionHeader.test(name) ? sessionMark : value]),
    );
  const rest = {
    ...raw,
    requestHeaders: kept(raw.requestHeaders),
    responseHeaders: kept(raw.responseHeaders),
  };
  return replaced(rest, sessionsIn(raw), sessionMark);
}

function shownOf(headers: Headers | undefined): PublishedExchange['requestHeaders'] {
  const entries = Object.entries(headers ?? {}).flatMap(([name, value]) => {
    return shownHeaders.test(name) && value !== undefined ? [[name, shortened(String(value))]] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries.slice(0, 20)) : undefined;
}

/** The exchange without the address of the real resource that it asked for. */
function withoutAddress(raw: RawExchange): RawExchange {
  const request = parseMessage(raw.request);
  const uri = textAt(request, 'params', 'uri');
  if (!request || !uri || raw.isFixture) return raw;
  const mark = `${/^[a-z][\w+.-]*:/i.exec(uri)?.[0] ?? ''}[address]`;
  const names = Object.keys(raw.requestHeaders ?? {}).filter((name) => /^mcp-name$/i.test(name));
  return {
    ...replaced(raw, [uri], mark),
    request: JSON.stringify(withParams(request, { uri: mark })),
    requestHeaders: raw.requestHeaders && {
      ...raw.requestHeaders,
      ...Object.fromEntries(names.map((name) => [name, mark])),
    },
  };
}

function callOf(message: unknown): string | undefined {
  const method = textAt(message, 'method');
  const name = textAt(message, 'params', 'name') ?? textAt(message, 'params', 'uri');
  return method && name ? `${method} ${name}` : method;
}

function titleOf({ httpMethod, request }: RawExchange): string {
  if (!request) return httpMethod ?? 'Sent by the server unasked';
  // One write to a stdio server may hold several lines.
  const lines = jsonValue(request) === undefined ? request.split('\n').map(jsonValue) : [jsonValue(request)];
  const [first] = lines;
  if (lines.includes(undefined)) return 'Text that is not JSON';
  const calls = lines.flat().map((message) => callOf(message) ?? 'a message with no method name');
  if (lines.length > 1) return `${lines.length} messages in one write: ${calls.join(', ')}`;
  if (Array.isArray(first)) return calls.length > 0 ? `A batch: ${calls.join(', ')}` : 'An empty batch';
  return callOf(first) || (isObject(first) ? 'A message with no method name' : 'JSON that is not an object');
}

function publishable(
  whole: RawExchange,
  target: RunContext<ConnectionSettings>['target'],
): PublishedExchange {
  const raw = withoutAddress(whole);
  const method = textAt(parseMessage(raw.request), 'method');
  const isListingPrivate = target.interface === false || hasCredentials(target);
  const isPublic = raw.isFixture || (describesServer.test(method ?? '') && !isListingPrivate);
  const faulty = raw.fault?.response ?? raw.responses.length - 1;
  let shapeOnly: true | undefined;

  const responses = raw.responses.flatMap((text, index) => {
    if (index !== faulty && index < raw.responses.length - maxResponses) return [];
    const path = index === faulty ? raw.fault?.path : undefined;
    const message = parseMessage(text);
    const isStray = !raw.request && !(message && 'jsonrpc' in message);
    // Text that is not JSON has no shape to show. It is shown if it is the fault, or answers no method.
    const isShown = isPublic || isStray || (!message && (!method || path?.length === 0));
    // An error with no `data` is the same as its shape.
    const isPlainError = message?.error && !valueAt(message, ['error', 'data']);
    if (!isShown && !isPlainError) shapeOnly = true;
    if (!message)
      return isShown ? (clip(text, maxLength / 4) ?? []) : `(${text.length} characters, not JSON)`;
    return clip(JSON.stringify(abridged(message, { path, keepsValues: isShown })), maxLength) ?? [];
  });
  const shown = {
    title: raw.title ?? clip(titleOf(raw), 200) ?? '',
    httpMethod: raw.httpMethod,
    requestHeaders: shownOf(raw.requestHeaders),
    request: clip(raw.request, maxLength),
  };
  const canRepeat = !raw.isUnrepeatable && shown.request === raw.request?.trim();
  return {
    ...shown,
    status: raw.status,
    responseHeaders: shownOf(raw.responseHeaders),
    responses,
    place: clip(formatPath(raw.fault?.path ?? []), 200),
    ending: raw.ending,
    stderr: raw.stderr?.split('\n').slice(-maxLines).map(shortened).join('\n'),
    shapeOnly,
    repeat: canRepeat ? repeatCommand(shown, target) : undefined,
  };
}

/** The host of a server that is not on this machine, which may be private. */
function remoteHost({ target: { url }, interpolate }: RunContext): string[] {
  const host = url && URL.parse(interpolate(url, { PORT: '1' }))?.hostname;
  return host && !localhost.includes(host) ? [host] : [];
}

/**
 * Saves the exchanges behind one check under `.verdicts/`, and gives the last few as they may be published:
 * bounded, with no credential or session id, and with real content reduced to its shape and its offending part.
 * Known secrets are taken out later, with the rest of the run. `name` is unique to the check.
 */
export function publishExchanges(
  context: RunContext<ConnectionSettings>,
  name: string,
  exchanges: RawExchange[],
): PublishedExchange[] | undefined {
  if (exchanges.length === 0) return undefined;
  const { target, project, scratch } = context;
  const targetHeaders = Object.keys(target.headers ?? {}).map((header) => header.toLowerCase());
  // A server may quote its session id in an error, and the check's message then has it too.
  for (const id of exchanges.flatMap(sessionsIn)) context.addSecret(id);
  const whole = exchanges.map((exchange) => withoutCredentials(exchange, targetHeaders));
  const path = join(scratch, 'exchanges', `${safeName(name)}.json`);
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, `${JSON.stringify(whole, null, 2)}\n`);
  const file = pathFrom(project.root, path);
  return whole
    .slice(-maxExchanges)
    .map((exchange) => ({ ...publishable(replaced(exchange, remoteHost(context), '[host]'), target), file }));
}
