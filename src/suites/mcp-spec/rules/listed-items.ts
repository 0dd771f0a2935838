// What the rules on tools, prompts and resources share.
import { errorOf, hasCode, resultOf, type Exchange } from '../../mcp/connection/exchange.ts';
import { listKinds, type Listed, type ListKind } from '../../mcp/connection/listing.ts';
import { listAt, textAt } from '../../mcp/connection/messages.ts';
import { isStateless } from '../../mcp/connection/versions.ts';
import { listed, listing } from '../listings.ts';
import { needsInput, resultFlaw } from '../message-schemas.ts';
import type { Server } from '../server.ts';
import { expectNoFlaw, expectValidIfAnswered, expectValidResult, finding } from './findings.ts';
import { inTurn, type Finding } from './rule.ts';

/** How many of the listed resources are read, and how many prompts are fetched. */
export const maxUsed = 20;

/** Whether the server cannot go on without sampling, elicitation or roots, which this client does not have. */
export function needsClient(exchange: Exchange): boolean {
  return needsInput(resultOf(exchange)) || hasCode(exchange, -32021, -32042);
}

/**
 * Whether a request fails only because the client lacks sampling, elicitation or roots. Before 2026-07-28 no error code
 * says so, so it is sent again by a client that declares them. Not for tool calls, since the tool would run twice.
 */
async function needsCapableClient(server: Server, failed: Exchange): Promise<boolean> {
  const { method = '', params } = failed.sent;
  if (isStateless(server.version) || !errorOf(failed)) return false;
  const asksClient = ({ messages }: Exchange) =>
    messages.some(
      ({ id, method }) => id !== undefined && /^(?:sampling|elicitation|roots)\//.test(String(method)),
    );
  return server.inNewSession(async (session) => {
    session.capabilities = { sampling: {}, elicitation: {}, roots: {} };
    await session.open(server.version, { isInvalid: true });
    await session.confirm();
    const until = (exchange: Exchange) => asksClient(exchange) || Boolean(exchange.response);
    return asksClient(await session.request(method, params, { isInvalid: true, until }));
  });
}

/** Reads or fetches each of the first items. One that needs input from the client is left out. */
export async function useEach(
  server: Server,
  items: Listed[],
  method: string,
  paramsOf: (name: string) => Record<string, unknown>,
) {
  const exchanges = await inTurn(items.slice(0, maxUsed), async (item) => ({
    item,
    exchange: await server.request(method, paramsOf(item.name)),
  }));
  return inTurn(exchanges, async ({ item, exchange }) =>
    needsClient(exchange) || (await needsCapableClient(server, exchange))
      ? undefined
      : forItem(item, expectValidIfAnswered(server, exchange), true),
  );
}

/** Ties a finding to a listed item. */
export function forItem(
  { kind, name, label = name }: Pick<Listed, 'kind' | 'name'> & { label?: string },
  found: Finding,
  used?: true,
): Finding {
  return { name: label, ...found, item: { kind, name, used } };
}

/** A finding on an item's entry in its listing. `key` is the offending field. */
export function entryFinding(item: Listed, isRight: unknown, problem: string, key: string): Finding {
  return forItem(item, { ...finding(isRight, problem, item.page), at: [...item.at, key] });
}

/** Checks that every page of a listing is a valid result. */
export async function checkListing(server: Server, kind: ListKind): Promise<Finding[] | undefined> {
  const item = { kind: 'capability', name: listKinds[kind].capability, used: true } as const;
  const { pages = [], items = [] } = (await listing(server, kind)) ?? {};
  // Each entry is judged on its own too, so that one flawed entry hides no other, and is named.
  const entries = items.map((each) => {
    const flaw = resultFlaw(server.version, listKinds[kind].method, { [listKinds[kind].list]: [each.value] });
    return forItem(each, expectNoFlaw(flaw && { ...flaw, at: flaw.at.slice(3) }, each.page, each.at));
  });
  const reported = new Set(entries.map(({ problem }) => problem));
  const whole = pages
    .map((page) => expectValidResult(server, page))
    .filter(({ problem }) => !problem || !reported.has(problem));
  return [...whole.map((found) => ({ ...found, item })), ...entries];
}

export async function checkUnique(server: Server, kind: ListKind): Promise<Finding[]> {
  const seen = new Set<string>();
  return (await listed(server, kind)).map((item) => {
    const isNew = !seen.has(item.name) && seen.add(item.name);
    const { key } = listKinds[kind];
    return entryFinding(item, isNew, `An earlier ${kind} has the same ${key}.`, key);
  });
}

/** The names on a page, in order. */
export function namesOn(page: Exchange, kind: ListKind): unknown[] | undefined {
  return listAt(resultOf(page), listKinds[kind].list)?.map((item) => textAt(item, listKinds[kind].key));
}
