import { setTimeout as delay } from 'node:timers/promises';
import ms from 'ms';
import { isObject } from '../../../util/json-schema.ts';
import { quoted } from '../../mcp/connection/describe.ts';
import { errorOf, hasResult, resultOf, type Exchange } from '../../mcp/connection/exchange.ts';
import { listKinds } from '../../mcp/connection/listing.ts';
import { listAt, textAt } from '../../mcp/connection/messages.ts';
import { isVersion } from '../../mcp/connection/versions.ts';
import type { Server } from '../server.ts';
import { expecting, expectValidResult, finding } from './findings.ts';
import { inTurn, type Rule } from './rule.ts';

const unpublished = '1999-01-01';

/** An `initialize` that asks for a version which never existed. */
function negotiation(server: Server): Promise<Exchange> {
  return server.once(negotiation, () =>
    server.inNewSession((session) => session.open(unpublished, { isInvalid: true })),
  );
}

const offered = (exchange: Exchange) => textAt(resultOf(exchange), 'protocolVersion');

/** Whether the server agreed to a version that never existed. It would then agree to any version. */
export function agreesToAnything({ exchanges }: Server): boolean {
  return exchanges.some((exchange) => offered(exchange) === unpublished);
}

export const lifecycleRules: Rule[] = [
  {
    id: 'initialize',
    title: '`initialize` gives the version, the capabilities and the server’s name',
    level: 'must',
    until: '2025-11-25',
    section: 'basic/lifecycle#initialization',
    remedy: 'Return `protocolVersion`, `capabilities`, and `serverInfo` with a name and a version.',
    check: (server) => server.handshake && expectValidResult(server, server.handshake),
  },
  {
    id: 'ping',
    title: '`ping` gets an empty result',
    level: 'must',
    until: '2025-11-25',
    section: 'basic/utilities/ping#behavior-requirements',
    remedy: 'Answer `ping` with the result `{}`.',
    check({ exchanges }) {
      const exchange = exchanges.find(({ sent }) => sent.method === 'ping');
      const result = exchange && resultOf(exchange);
      const isEmpty = isObject(result) && Object.keys(result).every((key) => key === '_meta');
      return exchange && expecting(exchange, isEmpty, 'the result {}');
    },
  },
  {
    id: 'capabilities-declared',
    title: 'It declares each capability that it has',
    level: 'must',
    phase: 'risky',
    section: 'server/tools#capabilities',
    remedy: 'Add it to `capabilities`. Clients do not ask for what is not declared.',
    check: (server) =>
      inTurn([listKinds.tool, listKinds.prompt, listKinds.resource], async ({ capability, method, list }) => {
        if (server.declares(capability)) return { name: capability, exchanges: [] };
        const exchange = await (await server.session()).request(method, {}, { isInvalid: true, grace: 100 });
        const problem = `The server lists ${list}, and does not declare \`${capability}\`.`;
        return { name: capability, ...finding(!listAt(resultOf(exchange), list)?.length, problem, exchange) };
      }),
  },
  {
    id: 'exits-when-stdin-closes',
    title: 'It exits when its standard input closes',
    level: 'should',
    since: '2026-07-28',
    runsEarlier: true,
    transports: ['stdio'],
    phase: 'closing',
    section: 'basic/transports/stdio#shutdown',
    remedy: 'At the end of input, stop timers and workers, and exit.',
    async check(server) {
      const { process } = await server.session();
      const limit = Math.min(server.limit, 3000);
      process?.stdin.end();
      const exit = await Promise.race([process?.exited, delay(limit, undefined, { ref: false })]);
      await server.closeSession();
      return finding(exit, `The server was still running ${ms(limit)} after its input had closed.`);
    },
  },
  {
    id: 'version-negotiation',
    title: 'Asked for an unknown version, it offers one that it supports',
    level: 'must',
    until: '2025-11-25',
    phase: 'closing',
    section: 'basic/lifecycle#version-negotiation',
    remedy: 'Agree to a version only if it is on your list. Otherwise answer with your latest.',
    async check(server) {
      const exchange = await negotiation(server);
      // The specification's section on error handling has an example that answers with an error.
      if (!hasResult(exchange)) return expecting(exchange, errorOf(exchange), 'another version, or an error');
      const version = offered(exchange) ?? '';
      const isReal = version !== unpublished && /^\d{4}-\d\d-\d\d$/.test(version);
      const problem = `Asked for ${unpublished}, the server answered with ${quoted(offered(exchange))}, which is not a version of MCP.`;
      return { ...finding(isReal, problem, exchange), at: ['result', 'protocolVersion'] };
    },
  },
  {
    id: 'version-latest',
    title: 'The version that it offers instead is its latest',
    level: 'should',
    until: '2025-11-25',
    phase: 'closing',
    section: 'basic/lifecycle#version-negotiation',
    remedy: 'Answer an unknown version with the latest that you support.',
    async check(server) {
      const exchange = await negotiation(server);
      const version = offered(exchange);
      const problem = `The server offered ${quoted(version)}, though it speaks ${server.version}.`;
      return isVersion(version) ? finding(version >= server.version, problem, exchange) : undefined;
    },
  },
];
