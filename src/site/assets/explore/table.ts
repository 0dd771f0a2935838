import { element, readParams } from '../browser/dom.ts';
import type { AreaData, MatrixData, ScenarioData } from './data.ts';
import { isFiltered, rowFilter, shownColumns, writeParams, type Column } from './view.ts';

/** How many cells are drawn before the reader is asked whether to go on. */
const cellsAtOnce = 10_000;

type Counts = Record<'matching' | 'all', number>;

const specLink = ({ url }: ScenarioData) =>
  url ? element('a', { href: url, className: 'vd-spec' }, 'spec') : '';

/** One matrix on the page. It keeps the heads that the page came with, and draws the rows from the data file. */
export class MatrixTable {
  readonly columns: Column[];
  readonly areas: AreaData[];
  readonly #holder: HTMLElement;
  readonly #data: MatrixData;
  readonly #heads: Map<string | undefined, Element>;
  readonly #totalHead: Element | null;
  readonly #templates: HTMLTemplateElement[] = [];
  readonly #onChange: () => void;
  #batches = 1;
  #last?: { state: string; counts: Counts };

  constructor(holder: HTMLElement, data: MatrixData, onChange: () => void) {
    const ids = JSON.parse(holder.dataset.columns ?? '[]') as string[];
    const [, ...heads] = holder.querySelectorAll('thead th');
    const { group } = holder.dataset;
    this.columns = data.columns.flatMap((column, index) => {
      const href = heads[ids.indexOf(column.id)]?.querySelector('a')?.href;
      return href ? { ...column, index, href } : [];
    });
    this.areas = data.areas.filter(({ id }) => group === undefined || id === group);
    this.#holder = holder;
    this.#data = data;
    this.#heads = new Map(heads.map((head, index) => [ids[index], head]));
    this.#totalHead = holder.querySelector('.vd-total th');
    this.#onChange = onChange;
    holder.querySelector('[data-rest]')?.remove();
  }

  #cell({ cells, suffix }: Pick<ScenarioData, 'cells' | 'suffix'>, { index, href }: Column): Node {
    const at = cells[index] ?? 0;
    const { content } = (this.#templates[at] ??= element('template', {
      innerHTML: this.#data.cells[at]?.html,
    }));
    const cell = document.importNode(content, true);
    cell.querySelector('a[href="#"]')?.setAttribute('href', href + suffix);
    return cell;
  }

  #row(className: string, head: Node, row: Pick<ScenarioData, 'cells' | 'suffix'>, columns: Column[]) {
    return element('tr', { className }, head, ...columns.map((column) => this.#cell(row, column)));
  }

  #areaHead(area: AreaData, isOpen: boolean, isUsuallyOpen: boolean, matches: string | false) {
    const toggle = () => {
      writeParams((params) => {
        for (const name of ['open', 'closed']) params.delete(name, area.id);
        if (isOpen === isUsuallyOpen) params.append(isOpen ? 'closed' : 'open', area.id);
      });
      this.#onChange();
      [...this.#holder.querySelectorAll('button')].find(({ value }) => value === `area ${area.id}`)?.focus();
    };
    const button = {
      type: 'button',
      value: `area ${area.id}`,
      ariaExpanded: String(isOpen),
      onclick: toggle,
    } as const;
    return element(
      'th',
      { scope: 'row' },
      element('button', button, area.id || 'Other'),
      ' ',
      specLink(area),
      matches ? element('small', {}, matches) : '',
    );
  }

  #scenarioHead(row: ScenarioData) {
    const params = readParams();
    params.set('scenario', row.id);
    const open = (event: MouseEvent) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      writeParams((now) => now.set('scenario', row.id));
      this.#onChange();
    };
    const name =
      this.columns.length > 1
        ? element('a', { href: `?${params}`, className: 'vd-across', onclick: open }, row.id)
        : row.id;
    return element(
      'th',
      { scope: 'row' },
      name,
      ' ',
      specLink(row),
      row.title ? element('small', {}, row.title) : '',
    );
  }

  /** Draws what the address asks for, and counts the scenarios that match and those that there are. */
  draw(params: URLSearchParams): Counts {
    // Opening a scenario changes no row, and its link must stay to get the focus back.
    const state = JSON.stringify([this.#batches, [...params].filter(([name]) => name !== 'scenario')]);
    if (this.#last?.state !== state) this.#last = { state, counts: this.#drawRows(params) };
    return this.#last.counts;
  }

  #drawRows(params: URLSearchParams): Counts {
    const columns = shownColumns(this.columns, params);
    const belongs = rowFilter(this.#data, this.columns, columns, new URLSearchParams());
    const isWanted = rowFilter(this.#data, this.columns, columns, params);
    const hasAreas = this.areas.length > 1 || !this.#totalHead;
    const isUsuallyOpen = isFiltered(params) || !('partial' in this.#holder.dataset);
    const counts = { matching: 0, all: 0 };
    const rows: (() => HTMLElement)[] = [];
    for (const area of this.areas) {
      const all = area.scenarios.filter((row) => belongs(area, row));
      const matching = columns.length > 0 ? all.filter((row) => isWanted(area, row)) : [];
      counts.all += all.length;
      counts.matching += matching.length;
      if (matching.length === 0) continue;
      const isOpen =
        !hasAreas || (!params.has('closed', area.id) && (isUsuallyOpen || params.has('open', area.id)));
      const matches = matching.length < all.length && `${matching.length} of ${all.length} shown`;
      if (hasAreas)
        rows.push(() =>
          this.#row('vd-area', this.#areaHead(area, isOpen, isUsuallyOpen, matches), area, columns),
        );
      if (isOpen)
        for (const row of matching)
          rows.push(() => this.#row('vd-drawn', this.#scenarioHead(row), row, columns));
    }

    const limit = Math.ceil(cellsAtOnce / Math.max(10, columns.length)) * this.#batches;
    const drawn = rows.slice(0, limit).map((make) => make());
    if (this.#totalHead)
      drawn.unshift(this.#row('vd-total', this.#totalHead, { cells: this.#data.total, suffix: '' }, columns));
    if (rows.length > limit) drawn.push(this.#moreRow(rows.length - limit, columns.length));
    const corner = this.#holder.querySelector('thead th');
    corner?.parentElement?.replaceChildren(corner, ...columns.flatMap(({ id }) => this.#heads.get(id) ?? []));
    this.#holder.querySelector('tbody')?.replaceChildren(...drawn);
    this.#holder
      .querySelector<HTMLElement>('.vd-table')
      ?.style.setProperty('--vd-columns', String(columns.length + 1));
    this.#holder.hidden = counts.matching === 0;
    return counts;
  }

  #moreRow(left: number, columns: number) {
    const onclick = () => {
      this.#batches++;
      this.#onChange();
    };
    const button = element(
      'button',
      { type: 'button', onclick },
      `Show more (${left.toLocaleString('en')} rows left)`,
    );
    return element(
      'tr',
      { className: 'vd-drawn vd-more' },
      element('th', { scope: 'row' }, button),
      element('td', { colSpan: columns }),
    );
  }

  /** One scenario in every column, picked or not, as a table of its own. Undefined if it is not here. */
  across(id: string): HTMLElement | undefined {
    const area = this.areas.find(({ scenarios }) => scenarios.some((row) => row.id === id));
    const row = area?.scenarios.find((each) => each.id === id);
    if (!area || !row) return undefined;
    const lines = this.columns.map((column) =>
      element('tr', {}, element('th', { scope: 'row' }, column.name), this.#cell(row, column)),
    );
    return element(
      'div',
      {},
      element('p', {}, [area.id, row.title].filter(Boolean).join(' · '), ' ', specLink(row)),
      element('div', { className: 'vd-table' }, element('table', {}, element('tbody', {}, ...lines))),
    );
  }
}
