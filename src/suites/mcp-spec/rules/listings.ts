import { isDeepStrictEqual } from 'node:util';
import { resultOf, type Exchange } from '../../mcp/connection/exchange.ts';
import { listKinds, maxPages, type ListKind } from '../../mcp/connection/listing.ts';
import { listAt, textAt } from '../../mcp/connection/messages.ts';
import { listed, listing, listings } from '../client/listing.ts';
import type { Server } from '../client/server.ts';
import { resultFlaw } from '../message-schemas.ts';
import {
  blockedFinding,
  entryFinding,
  expectError,
  expectNoFlaw,
  expectValidResult,
  finding,
  forItem,
  inTurn,
  named,
  type Finding,
  type Rule,
} from './rule.ts';

/** Whether every page of a list is a valid result. */
export async function checkListing(server: Server, kind: ListKind): Promise<Finding[] | undefined> {
  const item = { kind: 'capability', name: listKinds[kind].capability, used: true } as const;
  const { pages = [], items = [] } = (await listing(server, kind)) ?? {};
  // Each entry is judged on its own too, so that one flawed entry hides no other, and is named.
  const entries = items.map((each) => {
    const flaw = resultFlaw(server.version, listKinds[kind].method, { [listKinds[kind].list]: [each.value] });
    return forItem(each, expectNoFlaw(flaw && { ...flaw, at: flaw.at.slice(3) }, each.page, each.at));
  });
  const told = new Set(entries.map(({ problem }) => problem));
  const whole = pages
    .map((page) => expectValidResult(server, page))
    .filter(({ problem }) => !problem || !told.has(problem));
  return [...whole.map((found) => ({ ...found, item })), ...entries];
}

export async function checkUnique(server: Server, kind: ListKind): Promise<Finding[]> {
  const seen = new Set<string>();
  return (await listed(server, kind)).map((item) => {
    const isNew = !seen.has(item.name) && seen.add(item.name);
    return entryFinding(
      item,
      isNew,
      `An earlier ${kind} has the same ${listKinds[kind].key}.`,
      listKinds[kind].key,
    );
  });
}

/** The names on a page, in order. */
export function namesOn(page: Exchange, kind: ListKind): unknown[] | undefined {
  return listAt(resultOf(page), listKinds[kind].list)?.map((item) => textAt(item, listKinds[kind].key));
}

/** The lists of which at least the first page came. */
async function served(server: Server) {
  return (await listings(server)).filter(({ fault, pages }) => fault !== 'refused' || pages.length > 1);
}

const page = 'server/utilities/pagination';

export const pagingRules: Rule[] = [
  {
    id: 'paging-ends',
    title: 'Following `nextCursor` leads to the end of each list',
    level: 'must',
    section: `${page}#response-format`,
    remedy:
      'Start each page at its cursor, and leave `nextCursor` out of the last. An empty string is a cursor too.',
    check: async (server) =>
      (await served(server)).map(({ kind, pages, fault }) => {
        const { method } = listKinds[kind];
        const tooLong = `The list has more than ${maxPages} pages, which is as many as are read.`;
        if (fault === 'long') return named(method, blockedFinding('not-testable', tooLong));
        const problem = `Page ${pages.length} of ${method} lists nothing new, and still has a cursor.`;
        return named(method, {
          ...finding(fault !== 'endless', problem, ...pages.slice(-2)),
          at: ['result', 'nextCursor'],
        });
      }),
  },
  {
    id: 'paging-stable',
    title: 'A cursor gives the same page each time',
    level: 'should',
    section: `${page}#implementation-guidelines`,
    remedy: 'Let the cursor say where the page starts, and do not use it up.',
    check: async (server) =>
      inTurn(await listings(server), async ({ kind, pages: [, second], fault }) => {
        if (!second || fault) return undefined;
        const { method } = listKinds[kind];
        const again = await server.request(method, { cursor: second.sent.params?.cursor });
        const isSame = isDeepStrictEqual(new Set(namesOn(again, kind)), new Set(namesOn(second, kind)));
        return named(
          method,
          finding(isSame, 'The same cursor gave something else the second time.', second, again),
        );
      }),
  },
  {
    id: 'paging-bad-cursor',
    title: 'A cursor that it never gave out gets error -32602',
    level: 'should',
    phase: 'risky',
    section: `${page}#error-handling`,
    remedy: 'Refuse a cursor that you cannot read. A server that has no pages can refuse every cursor.',
    check: async (server) =>
      inTurn(await served(server), async ({ kind }) => {
        const { method } = listKinds[kind];
        const exchange = await server.request(
          method,
          { cursor: 'verdicts: no such cursor' },
          { isInvalid: true },
        );
        return named(method, expectError(exchange, -32602));
      }),
  },
];
