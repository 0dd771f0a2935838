import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../util/json-schema.ts';
import { valueAt } from '../../../util/value-at.ts';
import { quoted } from '../../mcp/connection/describe.ts';
import { hasResult, resultOf, type Exchange } from '../../mcp/connection/exchange.ts';
import { listKinds } from '../../mcp/connection/listing.ts';
import { metaKey, textAt, versionsIn } from '../../mcp/connection/messages.ts';
import { lastWithHandshake } from '../../mcp/connection/versions.ts';
import { listings } from '../listings.ts';
import { cacheFlaw, isCacheable, needsInput } from '../message-schemas.ts';
import type { Server } from '../server.ts';
import {
  expectBadRequest,
  expecting,
  expectNoFlaw,
  expectResult,
  expectValidResult,
  finding,
  named,
} from './findings.ts';
import { namesOn } from './listed-items.ts';
import { validMetaKey } from './messages.ts';
import { everyMessage, inTurn, type Rule } from './rule.ts';

// From 2026-07-28 there is no `initialize`, and each request carries the client's details in `_meta`.

/** The refusal of `initialize` by a server that speaks no older version. Undefined for one that does. */
export async function refusedHandshake(server: Server): Promise<Exchange | undefined> {
  const exchange = await server.once(refusedHandshake, () =>
    server.inNewSession((session) => session.open(lastWithHandshake, { isInvalid: true })),
  );
  return hasResult(exchange) ? undefined : exchange;
}

function results({ exchanges }: Server): Exchange[] {
  return exchanges.filter((exchange) => isObject(resultOf(exchange)) && !exchange.sent.isInvalid);
}

const errorCodes = (server: Server) =>
  everyMessage(server).flatMap(({ exchange, message }) => {
    const code = valueAt(message, ['error', 'code']);
    // The answer to `initialize` belongs to an older version.
    return typeof code === 'number' && exchange.sent.method !== 'initialize' && !exchange.sent.httpMethod
      ? { exchange, code }
      : [];
  });

const rules: Omit<Rule, 'since'>[] = [
  {
    id: 'discover',
    title: '`server/discover` gives the versions and the capabilities',
    level: 'must',
    section: 'server/discover#response',
    remedy: 'Return `supportedVersions` and `capabilities`.',
    check: (server) => server.handshake && expectValidResult(server, server.handshake),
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
        const exchange = await server.probe({ meta: { [metaKey(name)]: undefined }, isInvalid: true });
        // A missing version is also one that differs from the header.
        return named(
          name,
          expectBadRequest(exchange, -32602, ...(name === 'protocolVersion' ? [-32020] : [])),
        );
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
      const exchange = await server.probe({ meta: { [metaKey('clientInfo')]: undefined } });
      return expectResult(exchange);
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
      const exchange = await server.probe({ version, isInvalid: true });
      const refusal = expectBadRequest(exchange, -32022);
      if (refusal.problem) return refusal;
      const isWhole =
        versionsIn(exchange.response).includes(server.version) &&
        textAt(exchange.response, 'error', 'data', 'requested') === version;
      const problem = `Its \`data\` must have ${server.version} among \`supported\`, and ${version} as \`requested\`.`;
      return { ...finding(isWhole, problem, exchange), at: ['error', 'data'] };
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
        ({ kind, pages, fault }) => kind !== 'template' && pages.length === 1 && !fault,
      );
      if (whole.length === 0) return undefined;
      return server.inNewSession((session) =>
        inTurn(whole, async ({ kind, pages, items }) => {
          const { method } = listKinds[kind];
          const exchange = await session.request(method, {}, { limit: server.startLimit });
          const names = namesOn(exchange, kind)?.filter((name) => name !== undefined);
          if (!names) return named(method, expecting(exchange, false, 'the list'));
          // Resources come and go by themselves, and a call may have changed anything.
          const mayDiffer =
            kind === 'resource' ||
            server.exchanges.some(({ sent }) => sent.method === 'tools/call' && !sent.isInvalid);
          const isSame = isDeepStrictEqual(new Set(names), new Set(items.map(({ name }) => name)));
          return named(
            method,
            finding(isSame || mayDiffer, 'The two connections got different lists.', ...pages, exchange),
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
      const exchange = await refusedHandshake(server);
      return (
        exchange &&
        expecting(
          exchange,
          exchange.received.join().includes(server.version),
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
      results(server).map((exchange) => {
        const type = valueAt(resultOf(exchange), ['resultType']);
        const found = finding(
          type === 'complete' || type === 'input_required',
          `The \`resultType\` is ${quoted(type)}.`,
          exchange,
        );
        return named(exchange.sent.method, { ...found, at: ['result', 'resultType'] });
      }),
  },
  {
    id: 'result-server-info',
    title: 'Every result names the server in its `_meta`',
    level: 'should',
    phase: 'review',
    section: 'basic#meta',
    remedy: `Add \`${metaKey('serverInfo')}\` to the \`_meta\` of each result.`,
    check: (server) =>
      results(server).map((exchange) => {
        const problem = `The result of ${exchange.sent.method} has no \`${metaKey('serverInfo')}\`.`;
        return finding(valueAt(resultOf(exchange), ['_meta', metaKey('serverInfo')]), problem, exchange);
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
        .filter((exchange) => isCacheable(exchange.sent.method ?? '', resultOf(exchange)))
        .map((exchange) =>
          named(exchange.sent.method, expectNoFlaw(cacheFlaw(resultOf(exchange)), exchange)),
        ),
  },
  {
    id: 'caching-same-scope',
    title: 'All pages of a list have the same `cacheScope`',
    level: 'must',
    section: 'server/utilities/caching#interaction-with-pagination',
    remedy: 'Choose the scope for the whole list.',
    check: async (server) =>
      (await listings(server)).flatMap(({ kind, pages: [first, ...rest] }) => {
        const scope = (exchange?: Exchange) => exchange && textAt(resultOf(exchange), 'cacheScope');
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
      everyMessage(server).map(({ exchange, message: { id, method } }) =>
        finding(
          id === undefined || method === undefined,
          `The server sent the request ${quoted(method)}.`,
          exchange,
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
        .filter((exchange) => needsInput(resultOf(exchange)))
        .map((exchange) => {
          const { inputRequests, requestState } = resultOf(exchange) as Record<string, unknown>;
          if (!/^(?:tools\/call|prompts\/get|resources\/read)$/.test(exchange.sent.method ?? ''))
            return finding(false, `${exchange.sent.method} may not ask for input.`, exchange);
          const undeclared = 'The server asked for input from a client that declared no capability.';
          if (Object.keys(inputRequests ?? {}).length > 0) return finding(false, undeclared, exchange);
          const isUsable = inputRequests ?? requestState !== undefined;
          return finding(isUsable, 'It has neither `inputRequests` nor `requestState`.', exchange);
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
      errorCodes(server).map(({ exchange, code }) =>
        finding(
          code !== -32002 && !(code >= -32099 && code <= -32023),
          `The server answered with the code ${code}.`,
          exchange,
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
    check: ({ handshakeResult, handshake }) =>
      Object.keys(valueAt(handshakeResult, ['capabilities', 'extensions']) ?? {}).map((name) =>
        named(
          name,
          finding(
            name.includes('/') && validMetaKey.test(name),
            `${quoted(name)} is not a valid name.`,
            handshake as Exchange,
          ),
        ),
      ),
  },
];

export const statelessRules = rules.map((rule): Rule => ({ ...rule, since: '2026-07-28' }));
