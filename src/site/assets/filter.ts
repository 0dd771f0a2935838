// Runs in the browser. Every page is complete without it: it adds a filter, and finds and opens a linked scenario.

const rowSelector = '.vd [data-v], .vd-rows li';
const fewestRows = 8;

interface Query {
  words: string[];
  verdict: string;
  differences: boolean;
}

function readQuery(): Query {
  const params = new URLSearchParams(location.search);
  return {
    words: (params.get('q') ?? '').toLowerCase().split(/\s+/).filter(Boolean),
    verdict: params.get('verdict') ?? '',
    differences: params.has('differences'),
  };
}

const isActive = ({ words, verdict, differences }: Query) =>
  words.length > 0 || verdict !== '' || differences;

const verdictsOf = (row: HTMLElement) =>
  row.dataset.v ?? row.closest<HTMLElement>('[data-rows]')?.dataset.rows ?? '';

function matches(row: HTMLElement, { words, verdict, differences }: Query): boolean {
  if (!verdictsOf(row).includes(verdict)) return false;
  if (differences && row.dataset.differs !== 'true') return false;
  // A row in a list leaves its group's name to the heading above.
  const group = row.matches('li') ? (row.parentElement?.previousElementSibling?.textContent ?? '') : '';
  const text = `${group} ${row.textContent}`.toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Hides each heading, table and section whose rows are all hidden. */
function hideEmptied(): void {
  const isEmptied = (holder: Element) =>
    holder.querySelector(':is([data-v], .vd-rows li):not([hidden])') === null &&
    holder.querySelector(rowSelector) !== null;
  for (const holder of document.querySelectorAll<HTMLElement>('.vd-section, .vd-table, .vd-rows ul')) {
    holder.hidden = isEmptied(holder);
    if (holder.matches('ul')) holder.previousElementSibling?.toggleAttribute('hidden', holder.hidden);
  }
  for (const area of document.querySelectorAll<HTMLElement>('.vd-area')) {
    let row = area.nextElementSibling;
    while (row?.matches('[data-v][hidden]')) row = row.nextElementSibling;
    area.hidden = !row?.matches('[data-v]');
  }
}

/** Fetches the other pages of a long list in turn. `html` is undefined for one that cannot be read. */
async function* otherPages({ dataset }: HTMLElement) {
  const page = Number(dataset.page);
  const path = page > 1 ? location.pathname.replace(/\/\d+(\/|\.html)?$/, '$1') : location.pathname;
  for (let other = 1; other <= Number(dataset.pages); other++) {
    if (other === page) continue;
    const address = other > 1 ? path.replace(/(\/|\.html)?$/, `/${other}$1`) : path;
    const response = await fetch(address).catch(() => undefined);
    yield { number: other, address, html: response?.ok ? await response.text() : undefined };
  }
}

/** Links to each other page that has a match. */
async function searchPages(pager: HTMLElement, found: HTMLElement): Promise<void> {
  const { search } = location;
  const query = readQuery();
  const progress = new Text('Searching…');
  found.replaceChildren(progress);
  for await (const { number, address, html } of otherPages(pager)) {
    // A newer query or search has taken its place.
    if (!progress.isConnected) return;
    const page = new DOMParser().parseFromString(html ?? '', 'text/html');
    const hits = [...page.querySelectorAll<HTMLElement>(rowSelector)].filter((row) => matches(row, query));
    if (html !== undefined && hits.length === 0) continue;
    const textContent = html === undefined ? `page ${number} (not read)` : `${hits.length} on page ${number}`;
    const link = Object.assign(document.createElement('a'), { href: address + search, textContent });
    found.append(found.children.length > 0 ? ', ' : ' ', link);
  }
  progress.data = found.children.length > 0 ? 'On other pages:' : 'No other page has a match.';
}

function addFilter(rows: HTMLElement[], pager: HTMLElement | null): void {
  const canDiffer = rows.some((row) => row.dataset.differs);
  const form = Object.assign(document.createElement('form'), {
    className: 'vd vd-filter not-content',
    role: 'search',
    ariaLabel: 'Results',
  });
  form.innerHTML = `<input type="search" name="q" aria-label="Filter by text" placeholder="Filter by text">
    <select name="verdict" aria-label="Filter by verdict"><option value="">Any verdict<option>passed<option>failed<option>blocked</select>
    ${canDiffer ? '<label><input type="checkbox" name="differences" value="1">Only differences</label>' : ''}
    ${pager ? '<button>Search the other pages</button>' : ''}<output></output><p aria-live="polite"></p>`;
  rows[0]?.closest('.vd')?.before(form);
  const verdicts = new Set(rows.map(verdictsOf));
  form
    .querySelector('select')
    ?.toggleAttribute('hidden', verdicts.size < 2 && !pager && !readQuery().verdict);
  const controls = [...form.querySelectorAll<HTMLInputElement>('[name]')];
  const [output, found] = [form.querySelector('output'), form.querySelector('p')];

  function apply(): void {
    const query = readQuery();
    for (const row of rows) row.hidden = !matches(row, query);
    hideEmptied();
    const shown = rows.filter(({ hidden }) => !hidden).length;
    output?.replaceChildren(
      isActive(query) ? `${shown} of ${rows.length} rows${pager ? ' on this page' : ''}` : '',
    );
    found?.replaceChildren();
    for (const link of document.querySelectorAll<HTMLAnchorElement>('.vd-pager a'))
      link.search = location.search;
  }

  form.addEventListener('input', () => {
    const url = new URL(location.href);
    for (const { name, value, type, checked } of controls) {
      if (value && (type !== 'checkbox' || checked)) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    history.replaceState(history.state, '', url);
    apply();
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (pager && found && isActive(readQuery())) void searchPages(pager, found);
  });

  const params = new URLSearchParams(location.search);
  for (const control of controls) {
    if (control.type === 'checkbox') control.checked = params.has(control.name);
    else control.value = params.get(control.name) ?? '';
  }
  if (isActive(readQuery())) apply();
}

/** A scenario moves between pages as its verdict changes, so an old link is followed to where it is now. */
async function openLinked(pager: HTMLElement | null): Promise<void> {
  const id = location.hash.slice(1);
  const linked = document.getElementById(id);
  linked?.closest('.vd-scenario')?.setAttribute('open', '');
  if (linked || !pager || !/^[sc][-_]/.test(id)) return;
  for await (const { address, html } of otherPages(pager)) {
    if (html?.includes(` id="${id}"`)) return location.replace(`${address}#${id}`);
  }
}

/** Starlight's search button shows its shortcut and leaves it out of its name, which fails WCAG 2.5.3. */
function nameSearchButton(): void {
  const button = document.querySelector('site-search > button');
  for (const key of button?.querySelectorAll('kbd kbd') ?? []) key.before(' ');
  button?.setAttribute('aria-label', button.textContent.replace(/\s+/g, ' ').trim());
}

nameSearchButton();
const allRows = [...document.querySelectorAll<HTMLElement>(rowSelector)];
const pagerOfPage = document.querySelector<HTMLElement>('.vd-pager');
if (allRows.length >= fewestRows || pagerOfPage || isActive(readQuery())) addFilter(allRows, pagerOfPage);
addEventListener('hashchange', () => void openLinked(pagerOfPage));
void openLinked(pagerOfPage);

export {};
