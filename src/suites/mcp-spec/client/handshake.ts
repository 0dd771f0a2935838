import { isStateless, versionsIn } from '../../mcp/connection/messages.ts';
import { lastWithHandshake } from '../versions.ts';
import { quoted, whatCame } from './describe.ts';
import type { Server } from './server.ts';
import type { Session } from './session.ts';
import { Blocked, errorOf, hasResult, isStream, statusOf, type Trip } from './trip.ts';

// What a server's first answers say about how to speak to it, or why it cannot be tested.

export function refuseUnauthorized(trip: Trip): void {
  if (![401, 403].includes(statusOf(trip))) return;
  throw new Blocked(
    'unauthorized',
    `Asked for ${trip.sent.method ?? 'its event stream'}, the server ${whatCame(trip)}.`,
    [trip],
  );
}

/** Whether a server that turned down a POST has the older transport at this address. */
export async function speaksSse(server: Server, trip: Trip): Promise<boolean> {
  const status = statusOf(trip);
  const isTurnedDown = status === 404 || status === 405 || (status === 400 && !trip.response);
  if (server.transport !== 'http' || !isTurnedDown || versionsIn(trip.response).length > 0) return false;
  const stream = await server.outside({ httpMethod: 'GET', headers: { Accept: 'text/event-stream' } });
  return statusOf(stream) === 200 && isStream(stream);
}

/** Many rules need a request that works. If `ping` does not, a listing stands in, so that only the rule on pings fails. */
export async function chooseProbe(server: Server, session: Session): Promise<string> {
  const listings = ['tools', 'prompts', 'resources'].filter((name) => server.declares(name));
  const trips: Trip[] = [];
  for (const method of ['ping', ...listings.map((name) => `${name}/list`)]) {
    if (session.link.inbox?.closed) break;
    const trip = await session.request(method);
    refuseUnauthorized(trip);
    trips.push(trip);
    if (!hasResult(trip)) continue;
    session.mayBeDown = false;
    return method;
  }
  const [first] = trips;
  if (first && statusOf(first) === 400 && first.http?.requestHeaders['MCP-Protocol-Version'] && !session.id)
    throw new Blocked(
      'version-not-served',
      `The server agrees to ${server.version}, and then refuses requests that name it.`,
      trips,
    );
  if (first && errorOf(first) && statusOf(first) < 400) return 'ping';
  // The server may have died of the ping itself, so a listing serves as the probe in its next process.
  if (first?.stderr !== undefined && listings[0]) return `${listings[0]}/list`;
  const what = first ? whatCame(first) : session.link.inbox?.closed;
  throw new Blocked('subject-unreachable', `After the handshake, the server ${what}.`, trips);
}

/** Why the opening request failed. A server that turns down one generation of versions may speak the other. */
export async function whyRefused(server: Server, trip: Trip): Promise<Blocked> {
  refuseUnauthorized(trip);
  let named = versionsIn(trip.response);
  if (named.length === 0 && trip === server.greeting) {
    await server.closeSession();
    const other = isStateless(server.version) ? lastWithHandshake : '2026-07-28';
    const limit = trip.fault?.kind === 'silence' ? server.limit : undefined;
    const retry = await server.apart((session) => server.opening(session, other, limit ? { limit } : {}));
    named = versionsIn(retry.response);
  }
  if (named.length > 0 && !named.includes(server.version))
    return new Blocked(
      'version-not-served',
      `The server speaks ${quoted(named.join(', '), 200).replaceAll('"', '')}, not ${server.version}.`,
      [trip],
    );
  const code = trip.fault?.kind === 'silence' ? 'timed-out' : 'subject-unreachable';
  return new Blocked(code, `Asked for ${trip.sent.method}, the server ${whatCame(trip)}.`, [trip]);
}

/**
 * Whether a request fails only for want of sampling, elicitation or roots. Before 2026-07-28 no error code says so,
 * so the request is sent again by a client that declares them. Never for a tool, which would run twice.
 */
export async function needsCapableClient(server: Server, failed: Trip): Promise<boolean> {
  const { method = '', params } = failed.sent;
  if (isStateless(server.version) || !errorOf(failed)) return false;
  return server.apart(async (session) => {
    session.capabilities = { sampling: {}, elicitation: {}, roots: {} };
    await server.opening(session, server.version, { isInvalid: true });
    await session.confirm();
    const asks = ({ messages }: Trip) =>
      messages.some(
        ({ id, method }) => id !== undefined && /^(?:sampling|elicitation|roots)\//.test(String(method)),
      );
    return asks(
      await session.request(method, params, {
        isInvalid: true,
        until: (trip) => asks(trip) || Boolean(trip.response),
      }),
    );
  });
}
