import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../util/json-schema.ts';
import { valueAt } from '../../../util/value-at.ts';
import { listAt, textAt, versionsIn } from '../../mcp/connection/messages.ts';
import { quoted } from '../client/describe.ts';
import { listings, listKinds } from '../client/listing.ts';
import type { Server } from '../client/server.ts';
import { hasCode, hasResult, resultOf, statusOf, type Trip } from '../client/trip.ts';
import { cacheFlaw, isCacheable, needsInput } from '../message-schemas.ts';
import { lastWithHandshake } from '../versions.ts';
import { metaKey } from './messages.ts';
import {
  everyMessage,
  expectError,
  expecting,
  finding,
  flawless,
  inTurn,
  named,
  validResult,
  type Finding,
  type Rule,
} from './rule.ts';

// What 2026-07-28 brought in place of the handshake.

const key = (name: string) => `io.modelcontextprotocol/${name}`;

/** An error with one of the codes, under HTTP 400 where there is a status. */
export function expectBadRequest(trip: Trip, ...codes: number[]): Finding {
  if (!trip.http) return expectError(trip, ...codes);
  const isRight = statusOf(trip) === 400 && hasCode(trip, ...codes);
  if (!isRight && hasCode(trip, ...codes))
    return finding(false, `The error came with HTTP ${statusOf(trip)}, not 400.`, trip);
  return expecting(trip, isRight, `HTTP 400 and error ${codes[0]}`);
}

/** The refusal of `initialize` by a server that speaks no older version. Undefined for one that does. */
export async function refusedHandshake(server: Server): Promise<Trip | undefined> {
  const trip = await server.once(refusedHandshake, () =>
    server.apart((session) => server.opening(session, lastWithHandshake, { isInvalid: true })),
  );
  return hasResult(trip) ? undefined : trip;
}

function results({ trips }: Server): Trip[] {
  return trips.filter((trip) => isObject(resultOf(trip)) && !trip.sent.isInvalid);
}

const errorCodes = (server: Server) =>
  everyMessage(server).flatMap(({ trip, message }) => {
    const code = valueAt(message, ['error', 'code']);
    // The answer to `initialize` belongs to an older version.
    return typeof code === 'number' && trip.sent.method !== 'initialize' && !trip.sent.httpMethod
      ? { trip, code }
      : [];
  });

const rules: Omit<Rule, 'since'>[] = [
  {
    id: 'discover',
    title: '`server/discover` gives the versions and the capabilities',
    level: 'must',
    section: 'server/discover#response',
    remedy: 'Return `supportedVersions` and `capabilities`.',
    check: (server) => server.greeting && validResult(server, server.greeting),
  },
  {
    id: 'meta-required',
    title: 'A request that lacks a required `_meta` field gets error -32602',
    level: 'must',
    phase: 'risky',
    section: 'basic#meta',
    remedy: 'Check `_meta` on every request, and keep nothing from earlier ones.',
    // Over stdio, a request with no version may be one of an older version.
    check: (server) =>
      inTurn(['clientCapabilities', ...(server.http ? ['protocolVersion'] : [])], async (name) => {
        const trip = await server.probe({ meta: { [key(name)]: undefined }, isInvalid: true });
        // A missing version is also one that differs from the header.
        return named(name, expectBadRequest(trip, -32602, ...(name === 'protocolVersion' ? [-32020] : [])));
      }),
  },
  {
    id: 'meta-client-info-optional',
    title: 'A request without `clientInfo` is served',
    level: 'must',
    phase: 'risky',
    section: 'basic#meta',
    remedy: 'Do not require `clientInfo`.',
    async check(server) {
      const trip = await server.probe({ meta: { [key('clientInfo')]: undefined } });
      return expecting(trip, hasResult(trip), 'a result');
    },
  },
  {
    id: 'version-unsupported',
    title: 'An unknown version gets error -32022, which lists the supported ones',
    level: 'must',
    phase: 'risky',
    section: 'basic/versioning#protocol-version-negotiation',
    remedy:
      'Check the version of every request, and answer with -32022 and `data: { supported, requested }`.',
    async check(server) {
      const version = '2099-01-01';
      const trip = await server.probe({ version, isInvalid: true });
      const refusal = expectBadRequest(trip, -32022);
      if (refusal.problem) return refusal;
      const isWhole =
        versionsIn(trip.response).includes(server.version) &&
        textAt(trip.response, 'error', 'data', 'requested') === version;
      const problem = `Its \`data\` must have ${server.version} among \`supported\`, and ${version} as \`requested\`.`;
      return { ...finding(isWhole, problem, trip), at: ['error', 'data'] };
    },
  },
  {
    id: 'lists-same-on-each-connection',
    title: 'Another connection gets the same lists, with no request before them',
    level: 'must',
    phase: 'closing',
    section: 'server/tools#capabilities',
    remedy: 'Build each list from the request alone, and keep no state for a connection.',
    async check(server) {
      const whole = (await listings(server)).filter(
        ({ kind, pages, end }) => kind !== 'template' && pages.length === 1 && end === 'complete',
      );
      if (whole.length === 0) return undefined;
      return server.apart((session) =>
        inTurn(whole, async ({ kind, pages, items }) => {
          const { method, list, key } = listKinds[kind];
          const trip = await session.request(method, {}, { limit: server.startLimit });
          const names = listAt(resultOf(trip), list)?.flatMap((item) => textAt(item, key) ?? []);
          if (!names) return named(method, expecting(trip, false, 'the list'));
          // Resources come and go by themselves, and a call may have changed anything.
          const mayDiffer =
            kind === 'resource' ||
            server.trips.some(({ sent }) => sent.method === 'tools/call' && !sent.isInvalid);
          const isSame = isDeepStrictEqual(new Set(names), new Set(items.map(({ name }) => name)));
          return named(
            method,
            finding(isSame || mayDiffer, 'The two connections got different lists.', ...pages, trip),
          );
        }),
      );
    },
  },
  {
    id: 'initialize-names-versions',
    title: 'If it refuses `initialize`, the error names the versions that it speaks',
    level: 'should',
    phase: 'closing',
    section: 'basic/versioning#backward-compatibility-with-initialization-based-versions',
    remedy: 'Name them in the error’s message or data. An older client has nothing else to show its user.',
    async check(server) {
      const trip = await refusedHandshake(server);
      return (
        trip &&
        expecting(
          trip,
          trip.received.join().includes(server.version),
          `an error that names ${server.version}`,
        )
      );
    },
  },
  {
    id: 'result-type',
    title: 'Every result has a `resultType` that the client can know',
    level: 'must',
    phase: 'review',
    section: 'basic#resulttype',
    remedy: 'Add `resultType: "complete"`. Use an extension’s own type only with a client that declares it.',
    check: (server) =>
      results(server).map((trip) => {
        const type = valueAt(resultOf(trip), ['resultType']);
        const found = finding(
          type === 'complete' || type === 'input_required',
          `The \`resultType\` is ${quoted(type)}.`,
          trip,
        );
        return named(trip.sent.method, { ...found, at: ['result', 'resultType'] });
      }),
  },
  {
    id: 'result-server-info',
    title: 'Every result names the server in its `_meta`',
    level: 'should',
    phase: 'review',
    section: 'basic#meta',
    remedy: `Add \`${key('serverInfo')}\` to the \`_meta\` of each result.`,
    check: (server) =>
      results(server).map((trip) => {
        const problem = `The result of ${trip.sent.method} has no \`${key('serverInfo')}\`.`;
        return finding(valueAt(resultOf(trip), ['_meta', key('serverInfo')]), problem, trip);
      }),
  },
  {
    id: 'caching-hints',
    title: 'Lists, reads and `server/discover` give `ttlMs` and `cacheScope`',
    level: 'must',
    phase: 'review',
    section: 'server/utilities/caching#cacheable-results',
    remedy: 'Add both. `ttlMs: 0` with `cacheScope: "private"` is always safe.',
    check: (server) =>
      results(server)
        .filter((trip) => isCacheable(trip.sent.method ?? '', resultOf(trip)))
        .map((trip) => named(trip.sent.method, flawless(cacheFlaw(resultOf(trip)), trip))),
  },
  {
    id: 'caching-same-scope',
    title: 'All pages of a list have the same `cacheScope`',
    level: 'must',
    section: 'server/utilities/caching#interaction-with-pagination',
    remedy: 'Choose the scope for the whole list.',
    check: async (server) =>
      (await listings(server)).flatMap(({ kind, pages: [first, ...rest] }) => {
        const scope = (trip?: Trip) => trip && textAt(resultOf(trip), 'cacheScope');
        return rest.filter(hasResult).map((page) => {
          const problem = `The first page is ${quoted(scope(first))}, and a later one ${quoted(scope(page))}.`;
          return named(listKinds[kind].method, finding(scope(page) === scope(first), problem, page));
        });
      }),
  },
  {
    id: 'no-server-requests',
    title: 'It sends no requests of its own',
    level: 'must',
    phase: 'review',
    section: 'basic/patterns/mrtr',
    remedy: 'Return a result of the type `input_required` instead.',
    check: (server) =>
      everyMessage(server).map(({ trip, message: { id, method } }) =>
        finding(
          id === undefined || method === undefined,
          `The server sent the request ${quoted(method)}.`,
          trip,
        ),
      ),
  },
  {
    id: 'input-required-results',
    title: 'It asks for input only where that is allowed, and only of a kind that the client declares',
    level: 'must',
    phase: 'review',
    section: 'basic/patterns/mrtr#server-requirements-basic-workflow',
    remedy: 'If the client lacks the capability that you need, answer with error -32021.',
    check: (server) =>
      results(server)
        .filter((trip) => needsInput(resultOf(trip)))
        .map((trip) => {
          const { inputRequests, requestState } = resultOf(trip) as Record<string, unknown>;
          if (!/^(?:tools\/call|prompts\/get|resources\/read)$/.test(trip.sent.method ?? ''))
            return finding(false, `${trip.sent.method} may not ask for input.`, trip);
          if (Object.keys(inputRequests ?? {}).length > 0)
            return finding(
              false,
              'The server asked for input from a client that declared no capability.',
              trip,
            );
          return finding(
            inputRequests ?? requestState !== undefined,
            'It has neither `inputRequests` nor `requestState`.',
            trip,
          );
        }),
  },
  {
    id: 'error-codes-reserved',
    title: 'It uses no error code that is retired, or reserved for the specification',
    level: 'must',
    phase: 'review',
    section: 'basic#error-codes',
    remedy: 'Use -32602 in place of -32002, and choose your own codes outside -32768 to -32000.',
    check: (server) =>
      errorCodes(server).map(({ trip, code }) =>
        finding(
          code !== -32002 && !(code >= -32099 && code <= -32023),
          `The server answered with the code ${code}.`,
          trip,
        ),
      ),
  },
  {
    id: 'extension-names',
    title: 'The name of each extension has a prefix, and is well formed',
    level: 'must',
    needs: 'extensions',
    section: 'basic/versioning#extension-negotiation',
    remedy: 'Name it like `com.example/name`.',
    check: ({ introduction, greeting }) =>
      Object.keys(valueAt(introduction, ['capabilities', 'extensions']) ?? {}).map((name) =>
        named(
          name,
          finding(
            name.includes('/') && metaKey.test(name),
            `${quoted(name)} is not a valid name.`,
            greeting as Trip,
          ),
        ),
      ),
  },
];

export const statelessRules = rules.map((rule): Rule => ({ ...rule, since: '2026-07-28' }));
