import {
  allListKinds,
  listKinds,
  readListing,
  type Listed,
  type Listing,
  type ListKind,
} from '../mcp/connection/listing.ts';
import type { Server } from './server.ts';

/** Every page of a listing, read once in a run. Undefined if its capability is not declared. */
export async function listing(server: Server, kind: ListKind): Promise<Listing | undefined> {
  if (!server.declares(listKinds[kind].capability)) return undefined;
  return server.once(listKinds[kind], async () => {
    const whole = await readListing(kind, server);
    server.listings.push(whole);
    return whole;
  });
}

export async function listings(server: Server): Promise<Listing[]> {
  const all: Listing[] = [];
  for (const kind of allListKinds) {
    const found = await listing(server, kind);
    if (found) all.push(found);
  }
  return all;
}

export async function listed(server: Server, kind: ListKind): Promise<Listed[]> {
  return (await listing(server, kind))?.items ?? [];
}
