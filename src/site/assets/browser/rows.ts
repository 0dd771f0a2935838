// Which rows a filter keeps.
import { all, wordsIn } from './dom.ts';

// A table in `[data-explore]` has a filter of its own.
const rowSelector = ':is([data-v], .vd-rows li):not([data-explore] *)';

export const rowsIn = (within: ParentNode): HTMLElement[] => all(rowSelector, within);

/** The parameters that links set, and the form does not. A row has each as `data-…`, or an element around it does. */
export const linkedFilters = ['check', 'reason', 'area', 'subject', 'claim', 'scored', 'tag', 'run'];

export const filterNames = ['q', 'verdict', 'differences', ...linkedFilters];

export const verdictsOf = (row: HTMLElement): string =>
  row.dataset.v ?? row.closest<HTMLElement>('[data-rows]')?.dataset.rows ?? '';

const valuesOf = (row: HTMLElement, name: string) =>
  row.closest(`[data-${name}]`)?.getAttribute(`data-${name}`)?.split(' ').map(decodeURIComponent) ?? [];

/** A section's title, without its count. */
export function titleOf(section: Element | null): string {
  const parts = [...(section?.querySelector(':scope > :is(h2, h3, h4, h5, h6)')?.childNodes ?? [])];
  return parts.map((part) => ((part as Element).className === 'vd-unit' ? '' : part.textContent)).join('');
}

const texts = new WeakMap<HTMLElement, string>();

/** A row's own words, its whole id, and what the headings above it say. */
function textOf(row: HTMLElement): string {
  let text = texts.get(row);
  if (text === undefined) {
    const around = [
      row.dataset.text,
      valuesOf(row, 'area'),
      valuesOf(row, 'reason'),
      titleOf(row.closest('section')),
    ];
    text = `${row.parentElement?.dataset.prefix ?? ''}${row.textContent} ${around.join(' ')}`
      .normalize()
      .toLowerCase();
    texts.set(row, text);
  }
  return text;
}

export function rowTest(params: URLSearchParams): (row: HTMLElement) => boolean {
  const words = wordsIn(params.get('q') ?? '');
  const verdict = params.get('verdict') ?? '';
  const linked = linkedFilters.flatMap((name) => {
    const value = params.get(name);
    return value === null ? [] : { name, wanted: name === 'reason' ? value.split(',') : [value] };
  });
  return (row) =>
    verdictsOf(row).includes(verdict) &&
    (!params.has('differences') || row.dataset.differs === 'true') &&
    linked.every(({ name, wanted }) => valuesOf(row, name).some((value) => wanted.includes(value))) &&
    words.every((word) => textOf(row).includes(word));
}

/** Shows only the `kept` rows, and hides each heading, table and section that is left with none. */
export function showOnly(within: ParentNode, rows: HTMLElement[], kept: HTMLElement[]): void {
  const shown = new Set(kept);
  for (const row of rows) row.hidden = !shown.has(row);
  for (const holder of all(
    ':is(.vd-section, .vd-table, .vd-rows, .vd-rows ul):not([data-explore] *)',
    within,
  )) {
    const inside = rowsIn(holder);
    holder.hidden = inside.length > 0 && inside.every(({ hidden }) => hidden);
    if (holder.matches('ul')) holder.previousElementSibling?.toggleAttribute('hidden', holder.hidden);
  }
}
