import type { Run } from '../model/run.ts';

/** The fields of `run.json` that relate a run to the target's other runs. */
export type Links = Pick<
  Run,
  'origin' | 'batch' | 'commit' | 'committedAt' | 'sources' | 'release' | 'shard' | 'alongside'
>;

export function isSameBatch(one: Links, other: Links): boolean {
  const isShard = ({ origin, batch }: Links) =>
    origin === 'ingest' && batch !== undefined && batch === one.batch;
  const isSameCode =
    one.release === other.release && (!one.commit || !other.commit || one.commit === other.commit);
  return isShard(one) && isShard(other) && isSameCode;
}

/**
 * The earlier runs that count together with one run: its other shards, and those in `alongside`. `earlier` lists the
 * candidates' ids, oldest first. Shards are joined when they are read, since each CI job records its own.
 */
export function partsOf(run: Links, earlier: () => string[], linksOf: (ids: string[]) => Links[]) {
  const hasBatch = isSameBatch(run, run);
  const ids = hasBatch || run.alongside ? earlier() : [];
  const numbers = new Set([run.shard?.number]);
  const linked = new Set(run.alongside);
  const candidates = hasBatch ? ids.toReversed() : [];
  const links = linksOf(candidates);
  const shards = candidates.filter((_, index) => {
    const other = links[index] as Links;
    // A numbered shard that is ingested again replaces its earlier self.
    if (!isSameBatch(run, other) || (other.shard && numbers.has(other.shard.number))) return false;
    numbers.add(other.shard?.number);
    for (const each of other.alongside ?? []) linked.add(each);
    return true;
  });
  return { shards: shards.reverse(), alongside: ids.filter((id) => linked.has(id)) };
}
