// The one paging rule: a list shows `pageRows` rows, and goes on at `<page>/2`, `<page>/3` and so on.
import { box, footnote, link, paragraph, separator, span, strong, styled } from '../document/nodes.ts';
import type { Block, Blocks, Inline } from '../document/nodes.ts';
import { generatedHref } from '../links.ts';
import type { ViewContext } from '../types.ts';
import { number } from './words.ts';

export const pageRows = 500;

/** Splits items into pages, in order. There is always a first page. An item may take several rows. */
export function paginate<Item>(items: readonly Item[], rowsOf: (item: Item) => number = () => 1): Item[][] {
  let page: Item[] = [];
  let used = 0;
  const pages = [page];
  for (const item of items) {
    const rows = rowsOf(item);
    if (used > 0 && used + rows > pageRows) {
      pages.push((page = []));
      used = 0;
    }
    page.push(item);
    used += rows;
  }
  return pages;
}

/** The pages of a list. Each is rendered only when it is called, so a site never holds them all at once. */
export type Pages = (() => Blocks)[];

export function pagesOf<Item>(
  items: readonly Item[],
  render: (items: Item[]) => Blocks,
  rowsOf?: (item: Item) => number,
): Pages {
  return paginate(items, rowsOf).map((page) => () => render(page));
}

/** Links to both ends and to the neighbouring pages. */
function pager(context: ViewContext, name: string, page: number, pages: number): Block {
  const isListed = (other: number) => other === 1 || other === pages || Math.abs(other - page) <= 3;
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

/** One page of the list at `name`, between its pagers. */
export function showPage(context: ViewContext, name: string, pages: Pages, page: number): Blocks {
  const content = pages[page - 1]?.();
  if (pages.length < 2) return content;
  const links = pager(context, name, page, pages.length);
  return [links, box({ class: 'vd-paged' }, content), links];
}

/** The first page of a part of a list, such as one target's rows, and where to find the rest. */
export function showStart([first, ...rest]: Pages, whole: Inline): Blocks {
  return [first?.(), rest.length > 0 && footnote('This list goes on. All of it is in ', whole, '.')];
}
