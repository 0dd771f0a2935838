// The shape of `search.json`, and how the browser reads it. It is no public interface.

/** The first item is an anchor. A check has none, and holds the position of its scenario in `names` instead. */
export type IndexedName = [anchorOrScenario: string | number, id: string, title: string];

export interface IndexedList {
  title: string;
  /** The path of its first page, relative to the overview page. */
  path: string;
  /** For each page, the numbers of its names by outcome, such as "blocked (skipped)". */
  pages: Record<string, number[]>[];
}

export interface SearchIndex {
  /** What a page's address ends in. */
  slash: '/' | '';
  names: IndexedName[];
  lists: IndexedList[];
}

export const headLink = (rel: string): string | undefined =>
  document.querySelector<HTMLLinkElement>(`link[rel="${rel}"]`)?.href;

let loading: Promise<SearchIndex | undefined> | undefined;

/** Undefined if it cannot be read. The next call then tries again. */
export function loadIndex(): Promise<SearchIndex | undefined> {
  return (loading ??= fetch(headLink('search') ?? '')
    .then((response) => response.json() as Promise<SearchIndex>)
    .catch(() => (loading = undefined)));
}

/** The address of a page of a list. */
export function listUrl({ slash }: SearchIndex, { path }: IndexedList, page = 1): string {
  return `${headLink('index')?.replace(/\/$/, '')}/${path}${page > 1 ? `/${page}` : ''}${slash}`;
}

export function anchorOf({ names }: SearchIndex, number: number): string {
  const [own = ''] = names[number] ?? [];
  return String(typeof own === 'number' ? names[own]?.[0] : own);
}
