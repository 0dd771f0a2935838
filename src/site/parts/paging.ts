import type { RootContent } from 'mdast';
import { toHtml } from '../document/html.ts';
import {
  link,
  paragraph,
  separator,
  span,
  strong,
  styled,
  type Block,
  type Inline,
} from '../document/nodes.ts';
import { generatedHref } from '../links.ts';
import type { ViewContext } from '../types.ts';
import { count, number } from './words.ts';

/** Bytes of HTML for one long list. With Starlight's frame and a pager, a page stays under 300 KB. */
export const pageBytes = 225_000;

export const weigh = (nodes: RootContent | RootContent[]): number =>
  Buffer.byteLength(toHtml([nodes].flat()));

/** Fills pages in order. There is always a first page, which may have less room. */
export function paginate<Item>(
  items: Item[],
  weight: (item: Item) => number,
  firstRoom = pageBytes,
): Item[][] {
  let page: Item[] = [];
  let room = firstRoom;
  const pages = [page];
  for (const item of items) {
    const bytes = weight(item);
    if (bytes > room && page.length > 0) {
      pages.push((page = []));
      room = pageBytes;
    }
    page.push(item);
    room -= bytes;
  }
  return pages;
}

/** Renders items for as long as they fit, and tells how many did not. */
export function fitting<Item, Node extends RootContent>(
  items: readonly Item[],
  render: (item: Item) => Node,
  room: number,
): { shown: Node[]; left: number } {
  const shown: Node[] = [];
  for (const item of items) {
    const node = render(item);
    room -= weigh(node);
    if (room < 0 && shown.length > 0) break;
    shown.push(node);
  }
  return { shown, left: items.length - shown.length };
}

export const footnote = (...content: Inline[]): Block => styled(paragraph(content), { class: 'vd-footnote' });

/** Owns up to what a list leaves out, and says where it is. */
export function leftOut(left: number, unit: string, where: Inline): Block | undefined {
  return left > 0 ? footnote(`Not shown here: ${count(left, `more ${unit}`)}. See `, where, '.') : undefined;
}

/** The first page links to all the others, and each of those to its neighbours and both ends. */
export function pager(context: ViewContext, name: string, page: number, pages: number): Block | undefined {
  if (pages < 2) return undefined;
  const isListed = (other: number) =>
    page === 1 || other === 1 || other === pages || Math.abs(other - page) <= 3;
  const links = Array.from({ length: pages }, (_, index): Inline => {
    const other = index + 1;
    if (!isListed(other)) return isListed(other - 1) && ' …';
    const words = number(other);
    return [' ', other === page ? strong(words) : link(generatedHref(context, name, other), words)];
  });
  return styled(paragraph(span(undefined, `Page ${page} of ${number(pages)}`), separator(':'), links), {
    class: 'vd-pager',
    'data-page': page,
    'data-pages': pages,
    'data-pagefind-ignore': '',
  });
}

/** One page of sections that were split by `paginate`, between its pagers. */
export function pageOf(context: ViewContext, name: string, pages: Block[][], page: number) {
  const links = pager(context, name, page, pages.length);
  return [links, pages[page - 1], links];
}
