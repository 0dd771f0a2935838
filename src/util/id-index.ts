import { fitsParts } from './pattern.ts';

/** Building the trigram index costs about as much as this many scans. */
const scansBeforeIndexing = 10;
const blockSize = 256;
const bitsPerBlock = 1 << 15;

function eachTrigram(text: string, visit: (hash: number) => void): void {
  for (let index = 2; index < text.length; index++) {
    const codes =
      (text.charCodeAt(index - 2) << 16) ^ (text.charCodeAt(index - 1) << 8) ^ text.charCodeAt(index);
    visit((Math.imul(codes, 0x9e3779b1) >>> 16) % bitsPerBlock);
  }
}

/**
 * Notes which trigrams (runs of three characters) occur in each block of items. The function that it returns takes
 * the literal parts of a pattern, and gives only the blocks that could hold a match.
 */
function trigramIndex<Item extends { id: string }>(items: Item[]): (texts: string[]) => Item[][] {
  const blocks = Array.from({ length: Math.ceil(items.length / blockSize) }, (_, index) => {
    const members = items.slice(index * blockSize, (index + 1) * blockSize);
    const seen = new Uint8Array(bitsPerBlock / 8);
    const note = (hash: number) => void (seen[hash >> 3] = (seen[hash >> 3] ?? 0) | (1 << (hash & 7)));
    for (const { id } of members) eachTrigram(id, note);
    return { members, has: (hash: number) => Boolean((seen[hash >> 3] ?? 0) & (1 << (hash & 7))) };
  });
  return (texts) => {
    const wanted: number[] = [];
    for (const text of texts) eachTrigram(text, (hash) => wanted.push(hash));
    return blocks.filter(({ has }) => wanted.every(has)).map(({ members }) => members);
  };
}

/** Finds the items whose id fits a pattern. It indexes them on demand, so that many patterns need not each scan all. */
export function idIndex<Item extends { id: string }>(items: Item[]): (pattern: string) => Item[] {
  let byId: Map<string, Item[]> | undefined;
  let blocksHolding: ((texts: string[]) => Item[][]) | undefined;
  let scans = 0;
  return (pattern) => {
    const parts = pattern.split('*');
    if (parts.length === 1) return (byId ??= Map.groupBy(items, ({ id }) => id)).get(pattern) ?? [];
    if (scans++ === scansBeforeIndexing) blocksHolding = trigramIndex(items);
    return (blocksHolding?.(parts) ?? [items]).flatMap((block) =>
      block.filter(({ id }) => fitsParts(parts, id)),
    );
  };
}
