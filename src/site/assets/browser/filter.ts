// The filter above a list of results. The address holds its state, and it covers every page of the list.
import { all, count, element, readParams, saveFields, showFields } from './dom.ts';
import { pagedList } from './paged-list.ts';
import { addPermalinks } from './permalinks.ts';
import { filterNames, linkedFilters, rowsIn, rowTest, showOnly, titleOf, verdictsOf } from './rows.ts';
import { openSearch } from './search.ts';

const fewestRows = 8;
/** Matches are gathered from other pages until there are this many more. */
const batch = 500;
const pagesAhead = 5;

const isActive = () => filterNames.some((name) => readParams().has(name));

function makeForm(rows: HTMLElement[]): HTMLFormElement {
  const form = element('form', {
    className: 'vd vd-filter not-content',
    role: 'search',
    ariaLabel: 'Results',
    autocomplete: 'off',
  });
  form.innerHTML = `<input type="search" name="q" aria-label="Filter by text" placeholder="Filter by text">
    <select name="verdict" aria-label="Filter by verdict"><option value="">Any verdict<option>passed<option>failed<option>blocked</select>
    <label><input type="checkbox" name="differences" value="1">Only differences</label>`;
  if (!rows.some(({ dataset }) => dataset.differs)) form.querySelector('label')?.remove();
  if (new Set(rows.map(verdictsOf)).size < 2 && !pagedList && !readParams().has('verdict'))
    form.querySelector('select')?.remove();
  return form;
}

const button = (words: string, onclick: () => void) => element('button', { type: 'button', onclick }, words);

function chipText(name: string, value: string): string {
  if (name === 'scored') return value === 'true' ? 'scored' : 'not scored';
  if (name === 'tag' || name === 'reason') return value.replaceAll('-', ' ').replaceAll(',', ' or ');
  return `${name}: ${value || 'none'}`;
}

/** A section that goes on from the page before needs no second heading. */
function markContinued(): void {
  const sections = all('.vd-paged:not([hidden]) > section:not([hidden])');
  sections.forEach((section, index) =>
    section.classList.toggle(
      'vd-continued',
      index > 0 && titleOf(section) === titleOf(sections[index - 1] ?? null),
    ),
  );
}

export function addFilter(): void {
  const main = document.querySelector('main') ?? document.body;
  const rows = rowsIn(main);
  // Matrices bring their own filter.
  if (pagedList?.own.querySelector('[data-explore]')) return;
  if (!pagedList && rows.length < (isActive() ? 1 : fewestRows)) return;
  const form = makeForm(rows);
  const controls = all<HTMLInputElement>('[name]', form);
  const [chips, output, offer] = [element('span'), element('output'), element('span')];
  const more = element('p', { className: 'vd-filter' });
  form.append(chips, output, offer);
  (rows[0] ?? pagedList?.own)?.closest('.vd')?.before(form);
  pagedList?.own.after(more);
  let newest = 0;

  /** Brings the matching rows of each page into this one, in order. */
  async function showMatches(most: number): Promise<void> {
    const turn = ++newest;
    const test = rowTest(readParams());
    const list = isActive() ? pagedList : undefined;
    const outside = rows.filter((row) => !list?.own.contains(row));
    const tally = { shown: outside.filter(test).length, seen: outside.length, unread: 0 };
    for (const part of all('.vd-paged')) if (part !== pagedList?.own) part.remove();
    showOnly(main, rows, rows.filter(test));
    for (const part of all('.vd-pager, .vd-paged')) part.hidden = list !== undefined;
    for (const holder of [more, offer]) holder.replaceChildren();
    let page = 1;
    for (; list && page <= list.pages && tally.shown < most; page++) {
      output.value = `${count(tally.shown, 'row')} so far. Reading page ${page} of ${list.pages}…`;
      for (let ahead = page; ahead <= Math.min(list.pages, page + pagesAhead); ahead++) void list.load(ahead);
      const part = await list.load(page);
      if (turn !== newest) return;
      const inPart = part ? rowsIn(part) : [];
      const kept = inPart.filter(test);
      tally.shown += kept.length;
      tally.seen += inPart.length;
      if (!part) tally.unread++;
      if (!part || kept.length === 0) continue;
      showOnly(part, inPart, kept);
      addPermalinks(part);
      part.hidden = false;
      if (page !== list.page) (page < list.page ? list.own : more).before(part);
      markContinued();
    }
    markContinued();
    const isCut = list !== undefined && page <= list.pages;
    const found = isCut
      ? `The first ${count(tally.shown, 'matching row')}`
      : `${tally.shown.toLocaleString('en')} of ${count(tally.seen, 'row')}`;
    output.value = isActive()
      ? found + (tally.unread ? `; ${count(tally.unread, 'page')} could not be read` : '')
      : '';
    if (isCut) more.append(button('Show more', () => void showMatches(tally.shown + batch)));
    const words = readParams().get('q');
    if (words && tally.shown === 0) offer.append(button('Search the whole site', () => openSearch(words)));
  }

  function change(edit: (params: URLSearchParams) => void): void {
    const url = new URL(location.href);
    edit(url.searchParams);
    history.replaceState(history.state, '', url);
    show();
  }

  /** Makes the form and the rows follow the address. */
  function show(): void {
    const params = readParams();
    showFields(controls, params);
    const chip = (name: string) => {
      const remove = button(chipText(name, params.get(name) ?? ''), () =>
        change((edited) => edited.delete(name)),
      );
      return Object.assign(remove, { className: 'vd-chip', title: 'Remove this filter' });
    };
    chips.replaceChildren(...linkedFilters.filter((name) => params.has(name)).map(chip));
    void showMatches(batch);
  }

  form.addEventListener('input', () => change((params) => saveFields(controls, params)));
  form.addEventListener('submit', (event) => event.preventDefault());
  // Back, Forward and a link to an anchor all change the address without loading a page.
  addEventListener('popstate', show);
  addEventListener('hashchange', () => {
    const linked = document.getElementById(location.hash.slice(1));
    if (!linked?.closest('[hidden]')) return;
    change((params) => filterNames.forEach((name) => params.delete(name)));
    linked.scrollIntoView();
  });
  if (!isActive()) return;
  show();
  if (!location.hash) form.scrollIntoView();
}
