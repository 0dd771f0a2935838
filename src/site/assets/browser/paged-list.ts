import { resolveLinks } from './dom.ts';

/** A list that goes on over several pages, of which this page holds one. */
interface PagedList {
  own: HTMLElement;
  page: number;
  pages: number;
  urlOf(page: number): string;
  /** A page's part of the list, fetched once. Undefined if it cannot be read. */
  load(page: number): Promise<HTMLElement | undefined>;
}

export const withoutPageNumber = (path: string): string => path.replace(/\/\d+(\/|\.html)?$/, '$1');

async function fetchPart(url: string): Promise<HTMLElement | undefined> {
  const html = await fetch(url).then(
    (response) => response.text(),
    () => '',
  );
  const part = new DOMParser().parseFromString(html, 'text/html').querySelector<HTMLElement>('.vd-paged');
  if (part) resolveLinks(part, url);
  return part ?? undefined;
}

function findList(): PagedList | undefined {
  const own = document.querySelector<HTMLElement>('.vd-paged');
  const pager = document.querySelector<HTMLElement>('.vd-pager');
  const other = pager?.querySelector('a');
  if (!own || !pager || !other) return undefined;
  const page = Number(pager.dataset.page);
  // The pager's first link leads to page 1, unless this is page 1.
  const first = page === 1 ? withoutPageNumber(other.href) : other.href;
  const urlOf = (number: number) => (number > 1 ? first.replace(/\/?$/, `/${number}$&`) : first);
  const parts = new Map([[page, Promise.resolve<HTMLElement | undefined>(own)]]);
  function load(number: number) {
    const part = parts.get(number) ?? fetchPart(urlOf(number));
    parts.set(number, part);
    return part;
  }
  return { own, page, pages: Number(pager.dataset.pages), urlOf, load };
}

export const pagedList = findList();
