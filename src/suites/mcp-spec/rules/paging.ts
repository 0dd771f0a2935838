import { isDeepStrictEqual } from 'node:util';
import { listKinds, maxPages } from '../../mcp/connection/listing.ts';
import { listings } from '../listings.ts';
import type { Server } from '../server.ts';
import { blockedFinding, expectError, finding, named } from './findings.ts';
import { namesOn } from './listed-items.ts';
import { inTurn, type Rule } from './rule.ts';

/** The listings whose first page, at least, was served. */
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
        const cursor = 'verdicts: no such cursor';
        return named(
          method,
          expectError(await server.request(method, { cursor }, { isInvalid: true }), -32602),
        );
      }),
  },
];
