import { isObject } from '../../../util/json-schema.ts';
import { listAt, textAt } from '../../mcp/connection/messages.ts';
import type { Server } from './server.ts';
import { resultOf, type Trip } from './trip.ts';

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

export interface Listed {
  kind: ListKind;
  /** Its name, URI or URI template. */
  name: string;
  /** What to call it in public. A resource's URI may be private, so it goes by its place in the list. */
  label: string;
  value: Record<string, unknown>;
  /** The page that it is on, and its place in that page's response. */
  trip: Trip;
  at: PropertyKey[];
}

export interface Listing {
  kind: ListKind;
  pages: Trip[];
  /** A page that repeats an earlier one adds none. */
  items: Listed[];
  /** `refused` means that the last page was no list, and `limit` that there are more than `maxPages`. */
  end: 'complete' | 'refused' | 'loop' | 'limit';
}

export const maxPages = 200;

async function read(server: Server, kind: ListKind): Promise<Listing> {
  const { method, list, key } = listKinds[kind];
  const pages: Trip[] = [];
  const items: Listed[] = [];
  const seen = new Set<string>();
  for (let cursor: string | undefined; pages.length < maxPages;) {
    const trip = await server.request(method, { cursor });
    pages.push(trip);
    const values = listAt(resultOf(trip), list);
    if (!values) return { kind, pages, items, end: 'refused' };
    // An empty cursor is a cursor like any other.
    cursor = textAt(resultOf(trip), 'nextCursor');
    const marks =
      cursor === undefined
        ? []
        : [`cursor ${cursor}`, ...(values.length > 0 ? [JSON.stringify(values)] : [])];
    if (marks.some((mark) => seen.has(mark))) return { kind, pages, items, end: 'loop' };
    for (const mark of marks) seen.add(mark);
    for (const [index, value] of values.entries()) {
      const name = textAt(value, key);
      if (!isObject(value) || name === undefined) continue;
      const label = kind === 'resource' ? `resource ${items.length + 1}` : name;
      items.push({ kind, name, label, value, trip, at: ['result', list, index] });
    }
    if (cursor === undefined) return { kind, pages, items, end: 'complete' };
  }
  return { kind, pages, items, end: 'limit' };
}

/** Every page of a listing, read once in a run. Undefined if its capability is not declared. */
export async function listing(server: Server, kind: ListKind): Promise<Listing | undefined> {
  if (!server.declares(listKinds[kind].capability)) return undefined;
  return server.once(listKinds[kind], async () => {
    const whole = await read(server, kind);
    server.listings.push(whole);
    return whole;
  });
}

export async function listings(server: Server): Promise<Listing[]> {
  const all: Listing[] = [];
  for (const kind of Object.keys(listKinds) as ListKind[]) {
    const found = await listing(server, kind);
    if (found) all.push(found);
  }
  return all;
}

export async function listed(server: Server, kind: ListKind): Promise<Listed[]> {
  return (await listing(server, kind))?.items ?? [];
}
