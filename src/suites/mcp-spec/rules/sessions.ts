import { hasResult, header, statusOf, type Exchange } from '../../mcp/connection/exchange.ts';
import type { Server } from '../server.ts';
import { expectStatus, finding } from './findings.ts';
import type { Found, Rule } from './rule.ts';

const idOf = (exchange: Exchange | undefined) => exchange && header(exchange, 'mcp-session-id');

const withId = (server: Server, id: string | undefined) => server.probeWithHeaders({ 'Mcp-Session-Id': id });

/** Sessions are optional, so these are left out for a server that opens none. */
const rules: (Pick<Rule, 'id' | 'title' | 'level' | 'remedy' | 'phase'> & {
  check(server: Server, id: string, handshake: Exchange): Found | Promise<Found>;
})[] = [
  {
    id: 'session-id-visible',
    title: 'A session id holds only visible ASCII',
    level: 'must',
    remedy: 'Use a UUID, or another id with no spaces.',
    check: (_, id, handshake) =>
      finding(/^[!-~]+$/.test(id), 'The id holds a space, or a character outside ASCII.', handshake),
  },
  {
    id: 'session-id-unguessable',
    title: 'Session ids are unique, and too long to guess',
    level: 'should',
    phase: 'closing',
    remedy: 'Make each id from a secure random source, such as a random UUID.',
    async check(server, id, handshake) {
      const other = await server.inNewSession((session) => session.open(server.version));
      if (idOf(other) === id) return finding(false, 'Two sessions got the same id.', handshake, other);
      // Even with all 94 visible characters, fewer than 10 cannot hold 64 bits.
      return finding(id.length >= 10, `The id has a length of ${id.length}.`, handshake);
    },
  },
  {
    id: 'session-id-missing',
    title: 'If it requires the session id, a request without one gets HTTP 400',
    level: 'should',
    phase: 'risky',
    remedy: 'Answer with 400. A 404 tells the client that its session has ended.',
    async check(server) {
      const exchange = await withId(server, undefined);
      return hasResult(exchange) ? undefined : expectStatus(exchange, 400);
    },
  },
  {
    id: 'session-id-unknown',
    title: 'A session id that it does not know gets HTTP 404',
    level: 'advice',
    phase: 'risky',
    remedy:
      'Answer with 404, which makes a client open a new session. After a restart, every client sends such an id.',
    check: async (server) => expectStatus(await withId(server, '00000000-0000-4000-8000-000000000000'), 404),
  },
  {
    id: 'session-ended',
    title: 'A session that has been ended gets HTTP 404',
    level: 'must',
    phase: 'closing',
    remedy:
      'After DELETE, answer that session’s id with 404. If sessions cannot be ended, answer DELETE with 405.',
    async check(server) {
      const session = await server.session();
      const headers = { 'Mcp-Session-Id': session.id };
      const deleted = await session.delete();
      const isEnded = statusOf(deleted) >= 200 && statusOf(deleted) < 300;
      const after = isEnded ? await session.probe({ headers, isInvalid: true }) : undefined;
      await server.closeSession();
      return after && { ...expectStatus(after, 404), exchanges: [deleted, after] };
    },
  },
];

export const sessionRules = rules.map(({ check, ...rule }): Rule => ({
  ...rule,
  until: '2025-11-25',
  transports: ['http'],
  section: { '2025-03-26': 'basic/transports#session-management' },
  check(server) {
    const id = idOf(server.handshake);
    return id && server.handshake ? check(server, id, server.handshake) : undefined;
  },
}));
