// Runs in the browser, on pages with a matrix: areas open, columns are picked and sorted, and rows are filtered.
import { element, readParams } from '../browser/dom.ts';
import { pagedList } from '../browser/paged-list.ts';
import { headLink } from '../browser/search-index.ts';
import { createControls } from './controls.ts';
import type { MatrixData } from './data.ts';
import { MatrixTable } from './table.ts';
import { isFiltered, writeParams } from './view.ts';

async function download(url: string): Promise<MatrixData | undefined> {
  const response = await fetch(url, { cache: 'no-cache' }).catch(() => undefined);
  return response?.ok ? response.json().catch(() => undefined) : undefined;
}

/** The dialog that shows one scenario across all columns. It returns a function that sets it from the address. */
function createDialog(tables: MatrixTable[], parent: Element) {
  const dialog = element('dialog', { className: 'vd vd-dialog not-content' });
  parent.after(dialog);
  dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener('close', () => {
    if (!dialog.open && readParams().has('scenario')) writeParams((params) => params.delete('scenario'));
  });
  return (id: string | null) => {
    const found = id === null ? [] : tables.flatMap((table) => table.across(id) ?? []);
    if (id === null || found.length === 0) return dialog.close();
    const close = element('button', { type: 'button', onclick: () => dialog.close() }, 'Close');
    dialog.ariaLabel = id;
    dialog.replaceChildren(element('div', {}, element('header', {}, element('h2', {}, id), close), ...found));
    if (!dialog.open) dialog.showModal();
  };
}

export async function explore(holders: HTMLElement[]): Promise<void> {
  // Data files are found relative to search.json, whose link is right in a preview too.
  const beside = headLink('search') ?? location.href;
  const files = new Map<string, ReturnType<typeof download>>();
  const loading = holders.map(async (holder) => {
    const url = new URL(holder.dataset.explore ?? '', beside).href;
    if (!files.has(url)) files.set(url, download(url));
    const data = await files.get(url);
    // Without its data, the table stays as the page has it.
    if (!data) delete holder.dataset.explore;
    return data ? new MatrixTable(holder, data, () => draw()) : [];
  });
  const tables = (await Promise.all(loading)).flat();
  if (tables.length === 0) return;

  const columns = new Map(tables.flatMap((table) => table.columns.map((column) => [column.id, column])));
  const canCompare = tables.some((table) => table.columns.length > 1);
  const controls = createControls([...columns.values()], canCompare, () => draw());
  holders[0]?.closest('.vd')?.before(controls.form);
  const showScenario = createDialog(tables, controls.form);

  function draw(): void {
    const params = readParams();
    const counts = tables.map((table) => table.draw(params));
    const sum = (key: 'matching' | 'all') =>
      counts.reduce((figure, each) => figure + each[key], 0).toLocaleString('en');
    for (const section of holders.map((holder) => holder.parentElement)) {
      section?.toggleAttribute('hidden', !section.querySelector('[data-columns]:not([hidden])'));
    }
    const where = pagedList ? ' on this page' : '';
    controls.show(params, isFiltered(params) ? `${sum('matching')} of ${sum('all')} rows${where}` : '');
    for (const link of document.querySelectorAll<HTMLAnchorElement>('.vd-pager a'))
      link.search = location.search;
    showScenario(params.get('scenario'));
  }
  addEventListener('popstate', () => draw());
  draw();
}
