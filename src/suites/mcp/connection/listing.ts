import { isObject } from '../../../util/json-schema.ts';
import { resultOf, type Exchange } from './exchange.ts';
import { listAt, textAt } from './messages.ts';

/** What a server can list. `list` is the field of the result that holds the items, and `key` names an item. */
export const listKinds = {
  tool: { capability: 'tools', method: 'tools/list', list: 'tools', key: 'name' },
  prompt: { capability: 'prompts', method: 'prompts/list', list: 'prompts', key: 'name' },
  resource: { capability: 'resources', method: 'resources/list', list: 'resources', key: 'uri' },
  template: {
    capability: 'resources',
    method: 'resources/templates/list',
    list: 'resourceTemplates',
    key: 'uriTemplate',
  },
} as const;

export type ListKind = keyof typeof listKinds;

export const allListKinds = Object.keys(listKinds) as ListKind[];

export interface Listed {
  kind: ListKind;
  /** Its name, URI or URI template. */
  name: string;
  /** What to call it in public. A resource's URI may be private, so it is called by its place in the list. */
  label: string;
  value: Record<string, unknown>;
  /** The page that it is on, and its place in that page's response. */
  page: Exchange;
  at: PropertyKey[];
}

/** `refused`: the last answer was no list. `endless`: pages keep coming with nothing new. `long`: over `maxPages`. */
export type PagingFault = 'refused' | 'endless' | 'long';

export interface Listing {
  kind: ListKind;
  pages: Exchange[];
  /** With any duplicates, except on the pages that made a listing `endless`. */
  items: Listed[];
  /** Absent if it was read to its end. */
  fault?: PagingFault;
}

export const maxPages = 1000;
const maxPagesWithNothingNew = 100;

/** Follows `nextCursor` to the end of a listing. An empty cursor is followed like any other. */
export async function readListing(
  kind: ListKind,
  client: { request(method: string, params: Record<string, unknown>): Promise<Exchange> },
): Promise<Listing> {
  const { method, list, key } = listKinds[kind];
  const pages: Exchange[] = [];
  const items: Listed[] = [];
  const names = new Set<string>();
  const cursors = new Set<string>();
  let atLastNewName = { pages: 0, items: 0 };
  for (let cursor: string | undefined; pages.length < maxPages; cursors.add(cursor)) {
    const page = await client.request(method, { cursor });
    pages.push(page);
    const values = listAt(resultOf(page), list);
    if (!values) return { kind, pages, items, fault: 'refused' };
    const namesBefore = names.size;
    for (const [index, value] of values.entries()) {
      const name = textAt(value, key);
      if (!isObject(value) || name === undefined) continue;
      const label = kind === 'resource' ? `resource ${items.length + 1}` : name;
      items.push({ kind, name, label, value, page, at: ['result', list, index] });
      names.add(name);
    }
    if (names.size > namesBefore) atLastNewName = { pages: pages.length, items: items.length };
    cursor = textAt(resultOf(page), 'nextCursor');
    if (cursor === undefined) return { kind, pages, items };
    // A repeated cursor is no loop as long as it brings new items: the server may keep the position itself.
    if (pages.length - atLastNewName.pages >= (cursors.has(cursor) ? 1 : maxPagesWithNothingNew))
      return { kind, pages, items: items.slice(0, atLastNewName.items), fault: 'endless' };
  }
  return { kind, pages, items, fault: 'long' };
}

/** The first item of each name. */
export function distinctItems({ items }: Listing): Listed[] {
  return [...Map.groupBy(items, ({ name }) => name).values()].flatMap((same) => same.slice(0, 1));
}
