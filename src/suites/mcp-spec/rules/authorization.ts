import { isObject } from '../../../util/json-schema.ts';
import { quoted } from '../../mcp/connection/describe.ts';
import { header, statusOf, type Exchange } from '../../mcp/connection/exchange.ts';
import { jsonValue, listAt, textAt } from '../../mcp/connection/messages.ts';
import { clientInfo } from '../../mcp/connection/request.ts';
import { streamRequest, type HttpSubject, type Server } from '../server.ts';
import { blockedFinding, expectStatus, finding } from './findings.ts';
import type { Found, Rule } from './rule.ts';

/** How a server turns away a client that has no credentials. */
interface Protection {
  /** The answer to a request with no credentials. */
  refusal: Exchange;
  /** Its `WWW-Authenticate` header. */
  challenge: string;
  /** The metadata's address, as the challenge gives it. */
  metadataUrl?: string;
  /** That address is on another origin, from which nothing is fetched. */
  isCrossOrigin: boolean;
  lookups: Exchange[];
  metadata?: Record<string, unknown>;
}

const parameter = (challenge: string, name: string) =>
  new RegExp(`(?:^|[\\s,])${name}\\s*=\\s*(?:"([^"]*)"|([^\\s,]+))`, 'i')
    .exec(challenge)
    ?.slice(1)
    .find((value) => value !== undefined);

/** Repeats the opening request with these headers in place of the target's. */
function withoutCredentials(server: Server, headers: Record<string, string> = {}): Promise<Exchange> {
  const first = server.transport === 'http' ? server.handshake?.sent : undefined;
  const sent = first ?? streamRequest;
  return server.sendWithoutSession({ ...sent, isAnonymous: true, headers: { ...sent.headers, ...headers } });
}

async function findProtection(server: Server): Promise<Protection | undefined> {
  const { http, handshake } = server;
  if (!http || !handshake) return undefined;
  const hasCredentials = Object.keys(http.headers).length > 0;
  const refusal = hasCredentials ? await withoutCredentials(server) : handshake;
  // A 403 may come from a firewall, so it counts only if the same request succeeded with credentials.
  if (statusOf(refusal) !== 401 && !(statusOf(refusal) === 403 && statusOf(handshake) < 400))
    return undefined;

  const challenge = header(refusal, 'www-authenticate') ?? '';
  const metadataUrl = parameter(challenge, 'resource_metadata');
  const parsed = metadataUrl === undefined ? null : URL.parse(metadataUrl);
  const isCrossOrigin = Boolean(parsed && parsed.origin !== http.url.origin);
  const wellKnown = [http.url.pathname.replace(/\/$/, ''), ''].map(
    (path) => `${http.url.origin}/.well-known/oauth-protected-resource${path}`,
  );
  const lookups: Exchange[] = [];
  for (const url of parsed && !isCrossOrigin ? [parsed.href] : new Set(wellKnown)) {
    const exchange = await server.sendWithoutSession({
      httpMethod: 'GET',
      url: new URL(url),
      isAnonymous: true,
      headers: { Accept: 'application/json' },
    });
    lookups.push(exchange);
    const metadata = statusOf(exchange) === 200 && jsonValue(exchange.http?.body ?? '');
    if (isObject(metadata)) return { refusal, challenge, metadataUrl, isCrossOrigin, lookups, metadata };
  }
  return { refusal, challenge, metadataUrl, isCrossOrigin, lookups };
}

const usesOAuth = new WeakSet<Server>();

function isOwnResource(resource: URL, { url, isLocal }: HttpSubject): boolean {
  // A local server has several names, and behind a proxy it is known by yet another.
  const isSameHost = isLocal || resource.origin === url.origin;
  const isPrefix = `${url.pathname}/`.startsWith(resource.pathname.replace(/\/?$/, '/'));
  return isSameHost && (isPrefix || (isLocal && resource.port !== url.port));
}

const page = 'basic/authorization';
const discovery = {
  '2025-06-18': `${page}#authorization-server-location`,
  '2026-07-28': `${page}/authorization-server-discovery#authorization-server-location`,
};

const rules: (Omit<Rule, 'check'> & {
  check(protection: Protection, server: Server): Found | Promise<Found>;
})[] = [
  {
    id: 'auth-challenge',
    title: 'A request with no credentials gets HTTP 401 and a challenge',
    level: 'must',
    since: '2025-03-26',
    section: `${page}#error-handling`,
    remedy: 'Answer with 401 and `WWW-Authenticate: Bearer resource_metadata="…"`.',
    check({ refusal, challenge, metadataUrl, metadata }, { version }) {
      if (statusOf(refusal) !== 401) return expectStatus(refusal, 401);
      if (version === '2025-06-18')
        return finding(metadataUrl, 'The 401 has no WWW-Authenticate with `resource_metadata`.', refusal);
      // From 2025-11-25, metadata at its well-known address will do.
      return finding(
        challenge || metadata || version < '2025-06-18',
        'The 401 has no WWW-Authenticate header.',
        refusal,
      );
    },
  },
  {
    id: 'auth-invalid-token',
    title: 'An invalid token gets HTTP 401',
    level: 'must',
    since: '2025-03-26',
    section: `${page}#token-handling`,
    remedy: 'Verify each token, and answer with 401 whenever that fails.',
    check: async (_, server) =>
      expectStatus(await withoutCredentials(server, { Authorization: `Bearer ${clientInfo.name}` }), 401),
  },
  {
    id: 'auth-metadata',
    title: 'Its protected resource metadata can be found, and names an authorization server',
    level: 'must',
    since: '2025-06-18',
    section: discovery,
    remedy:
      'Serve it without credentials at /.well-known/oauth-protected-resource, with `authorization_servers`.',
    check({ metadata, lookups, isCrossOrigin, refusal }) {
      if (!metadata && isCrossOrigin)
        return blockedFinding(
          'not-testable',
          'The metadata is on another origin, from which nothing is fetched.',
          refusal,
        );
      if (!metadata) return finding(false, 'No metadata was found.', refusal, ...lookups);
      const servers = listAt(metadata, 'authorization_servers') ?? [];
      const isRight =
        servers.length > 0 && servers.every((each) => typeof each === 'string' && URL.canParse(each));
      return finding(
        isRight,
        'Its `authorization_servers` is not a list of one URL or more.',
        ...lookups.slice(-1),
      );
    },
  },
  {
    id: 'auth-metadata-resource',
    title: 'The metadata’s `resource` is the server’s own address',
    level: 'must',
    since: '2025-06-18',
    section: discovery,
    remedy: 'Set `resource` to the URL that clients connect to. They refuse metadata that names another.',
    check({ metadata, lookups }, { http }) {
      const text = textAt(metadata, 'resource');
      const resource = URL.parse(text ?? '');
      const isRight = resource && !resource.hash && http && isOwnResource(resource, http);
      return metadata && finding(isRight, `Its \`resource\` is ${quoted(text)}.`, ...lookups.slice(-1));
    },
  },
  {
    id: 'auth-challenge-scope',
    title: 'If it has scopes, the challenge names those that are needed',
    level: 'should',
    since: '2025-11-25',
    section: {
      '2025-11-25': `${page}#protected-resource-metadata-discovery-requirements`,
      '2026-07-28': `${page}#scope-selection-strategy`,
    },
    remedy: 'Add `scope="…"` to WWW-Authenticate, so that clients do not ask for every scope.',
    check: ({ metadata, challenge, refusal }) =>
      listAt(metadata, 'scopes_supported')?.length
        ? finding(parameter(challenge, 'scope'), 'The challenge has no `scope`.', refusal)
        : undefined,
  },
  {
    id: 'auth-no-offline-access',
    title: 'It does not ask for the scope `offline_access`',
    level: 'should',
    since: '2026-07-28',
    section: `${page}#refresh-tokens`,
    remedy:
      'Take it out of the challenge and of `scopes_supported`. Refresh tokens are the client’s concern.',
    check({ metadata, challenge, refusal, lookups }) {
      const scopes = [
        ...(listAt(metadata, 'scopes_supported') ?? []),
        ...(parameter(challenge, 'scope')?.split(' ') ?? []),
      ];
      const problem = 'The challenge or the metadata has `offline_access`.';
      return scopes.length > 0
        ? finding(!scopes.includes('offline_access'), problem, refusal, ...lookups.slice(-1))
        : undefined;
    },
  },
];

/** They are left out for a server that asks for no credentials. */
export const authorizationRules = rules.map(({ check, ...rule }): Rule => ({
  ...rule,
  transports: ['http', 'sse'],
  needsNoSession: true,
  lower:
    rule.level === 'must'
      ? {
          to: 'should',
          where: 'for a server that shows no sign of OAuth, since it may have a scheme of its own',
          when: (server) => !usesOAuth.has(server),
        }
      : undefined,
  async check(server) {
    const protection = await server.once(findProtection, () => findProtection(server));
    if (protection?.metadataUrl ?? protection?.metadata) usesOAuth.add(server);
    return protection && check(protection, server);
  },
}));
