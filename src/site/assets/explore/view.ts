// What the reader asked to see. All of it is in the page's address, so that a link shows the same.
import { wordsIn } from '../browser/dom.ts';
import type { AreaData, MatrixData, ScenarioData } from './data.ts';

export type Column = MatrixData['columns'][number] & {
  /** Its position in each row's `cells`. */
  index: number;
  /** Its evidence page. */
  href: string;
};

/** A choice gets an entry in the browser's history, so that Back undoes it. Typing does not. */
export function writeParams(change: (params: URLSearchParams) => void, { replace = false } = {}): void {
  const url = new URL(location.href);
  change(url.searchParams);
  url.search = url.search.replace(/%2C|%40/g, decodeURIComponent);
  history[replace ? 'replaceState' : 'pushState'](history.state, '', url);
}

export const isFiltered = (params: URLSearchParams): boolean =>
  params.has('differences') || ['q', 'verdict', 'fails', 'passes'].some((name) => params.get(name)?.trim());

/** The columns that the reader picked, in the order asked for. */
export function shownColumns(all: Column[], params: URLSearchParams): Column[] {
  const picked = params.get('columns')?.split(',');
  const shown = picked ? picked.flatMap((id) => all.find((column) => column.id === id) ?? []) : [...all];
  if (params.get('sort') === 'share') shown.sort((a, b) => b.share - a.share);
  if (params.get('sort') === 'name')
    shown.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  return shown;
}

/** A test for the rows that the reader asked for. */
export function rowFilter({ cells }: MatrixData, all: Column[], shown: Column[], params: URLSearchParams) {
  const words = wordsIn(params.get('q') ?? '');
  const verdict = params.get('verdict');
  const named = Object.entries({ fails: 'failed', passes: 'passed' }).flatMap(([name, wanted]) => {
    const id = params.get(name);
    return id ? { wanted, index: all.find((column) => column.id === id)?.index ?? -1 } : [];
  });
  const names = shown.map(({ name }) => name).join(' ');

  return (area: AreaData, row: ScenarioData): boolean => {
    const cellAt = ({ index }: { index: number }) => cells[row.cells[index] ?? -1];
    // The file may hold the rows of other targets too.
    if (!all.some((column) => cellAt(column)?.verdict)) return false;
    if (named.some((column) => cellAt(column)?.verdict !== column.wanted)) return false;
    if (verdict && !shown.some((column) => cellAt(column)?.verdict === verdict)) return false;
    if (params.has('differences') && new Set(shown.map((column) => cellAt(column)?.outcome)).size < 2)
      return false;
    if (words.length === 0) return true;
    const said = [...new Set(shown.map((column) => cellAt(column)?.text))].join(' ');
    const text = `${area.id} ${row.id} ${row.title ?? ''} ${said} ${names}`.normalize().toLowerCase();
    return words.every((word) => text.includes(word));
  };
}
