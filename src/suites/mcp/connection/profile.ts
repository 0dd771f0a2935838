// The witness's own requests to a server. They only list things, or ask for names that nothing has.
import { longestTimer } from '../../../process/process.ts';
import { fitsParts } from '../../../util/pattern.ts';
import { valueAt } from '../../../util/value-at.ts';
import { Blocked, blockedBy, gatewayStatuses, versionToTryNext, whyHandshakeFailed } from './blocked.ts';
import { resultOf, statusOf, type Exchange } from './exchange.ts';
import type { Endpoint } from './http-request.ts';
import { connectHttp } from './http.ts';
import {
  allListKinds,
  distinctItems,
  listKinds,
  readListing,
  type Listing,
  type ListKind,
} from './listing.ts';
import { capabilitiesIn, isRefusal, versionsIn } from './messages.ts';
import { suiteCapabilities } from './request.ts';
import { Session, type SessionOptions } from './session.ts';
import { absentFixture } from './tool-guard.ts';
import { isStateless } from './versions.ts';

export interface Client extends SessionOptions {
  endpoint: Endpoint;
}

/** What a server says that it has. */
export interface Profile {
  handshakeResult: unknown;
  capabilities: string[];
  /** Those that are declared and could be read, at least in part. */
  listings: Listing[];
  /** The names in those listings. */
  names: Partial<Record<ListKind, string[]>>;
}

async function inSession<Value>(client: Client, use: (session: Session) => Promise<Value>): Promise<Value> {
  const session = new Session(client, (listener) => connectHttp(client.endpoint, listener));
  session.capabilities = suiteCapabilities(client.version);
  return use(session).finally(() => session.close());
}

/** Makes the handshake at the target's version. Gives its result, or a `Blocked` that says why it failed. */
async function handshake(client: Client, session: Session): Promise<unknown> {
  const { version } = client;
  const limit = Math.min(client.limit / 2, longestTimer);
  let next: Promise<Exchange> | undefined;
  const tryNext = () =>
    (next ??= inSession(client, (other) => other.open(versionToTryNext(version), { limit })));
  // A silent server is asked for the other version at half time, so that the two waits do not add up.
  const halfTime = setTimeout(tryNext, limit);
  const exchange = await session.open().finally(() => clearTimeout(halfTime));
  const result = resultOf(exchange);
  if (!versionsIn(exchange.response).includes(version) || !valueAt(result, ['capabilities'])) {
    await session.close();
    return whyHandshakeFailed(exchange, version, tryNext);
  }
  if (!isStateless(version)) await session.confirm();
  return result;
}

/** Drops a listing that was refused outright or went unanswered, which says nothing about its paging. */
function usable(listing: Listing, version: string): Listing[] {
  const { pages, fault } = listing;
  const last = pages.at(-1) as Exchange;
  if (fault === 'refused' && (pages.length === 1 || !last.response)) return [];
  // Only the stateless versions say that "" is a cursor. Before them, many servers send it on the last page.
  const mayBeEnd = last.sent.params?.cursor === '' && !isStateless(version) && fault !== 'long';
  return [mayBeEnd ? { ...listing, fault: undefined } : listing];
}

/** Reads a server's capabilities and listings, or learns why it cannot be tested. */
export function readProfile(client: Client): Promise<Profile | Blocked> {
  return inSession(client, async (session) => {
    const handshakeResult = await handshake(client, session);
    if (handshakeResult instanceof Blocked) return handshakeResult;
    const capabilities = capabilitiesIn(handshakeResult);
    const declared = allListKinds.filter((kind) => capabilities.includes(listKinds[kind].capability));
    const read = await Promise.all(declared.map((kind) => readListing(kind, session)));
    const pages = read.flatMap((listing) => listing.pages);
    const unanswered = pages.filter(({ noAnswer }) => noAnswer);
    if (unanswered[0] && unanswered.length === declared.length) return blockedBy(unanswered[0]);
    // Without the listing, a fixture that the server lacks would read as a failure.
    const limited = pages.find((page) => statusOf(page) === 429);
    if (limited) return blockedBy(limited);
    const listings = read.flatMap((listing) => usable(listing, client.version));
    const names = listings.map((listing) => [listing.kind, distinctItems(listing).map(({ name }) => name)]);
    return { handshakeResult, capabilities, listings, names: Object.fromEntries(names) };
  });
}

/** Only a template in the suite's own scheme counts, since `{uri}` would fit anything. */
export const fitsTemplate = (template: string, uri: string): boolean =>
  template.startsWith('test://') && template.includes('{') && fitsParts(template.split(/\{[^}]*\}/), uri);

export function listsResource({ names }: Profile, uri: string): boolean | undefined {
  return names.template?.some((template) => fitsTemplate(template, uri)) || names.resource?.includes(uri);
}

/** Whether a method such as `tools/call` turns down a name that nothing has. */
export function refusesUnknown(client: Client, method: string): Promise<boolean> {
  return inSession(client, async (session) => {
    if ((await handshake(client, session)) instanceof Blocked) return false;
    const params =
      method === 'resources/read' ? { uri: 'test://absent-fixture' } : { name: absentFixture, arguments: {} };
    return isRefusal((await session.request(method, params)).response);
  });
}

/** Statuses which may mean that the server has gone, or that its credentials have expired. */
export const suspectStatuses = [401, ...gatewayStatuses];

/** Why the server is gone, if it is. `sessionId` names a session of the suite's, in which to ask. */
export function whyGone(client: Client, sessionId?: string): Promise<Blocked | undefined> {
  return inSession(client, async (session) => {
    const headers = { 'Mcp-Session-Id': sessionId };
    const exchange = await (sessionId ? session.request('ping', {}, { headers }) : session.open());
    return exchange.noAnswer || suspectStatuses.includes(statusOf(exchange))
      ? blockedBy(exchange)
      : undefined;
  });
}
