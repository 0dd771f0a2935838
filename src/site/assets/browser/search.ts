// Starlight's search covers a site's prose. This adds every claim, scenario and check to the same dialog.
import { count, element } from './dom.ts';
import { find, type Hit } from './find.ts';
import { anchorOf, headLink, listUrl, loadIndex, type SearchIndex } from './search-index.ts';

const firstHits = 8;
const moreHits = 100;

const search = document.querySelector('site-search');
const opener = search?.querySelector<HTMLButtonElement>(':scope > button');
const field = () => search?.querySelector<HTMLInputElement>('.pagefind-ui__search-input');
const panel = element('section', { className: 'vd vd-hits', ariaLabel: 'Test results' });

function hitItem(index: SearchIndex, { number, list, page, outcome }: Hit): HTMLElement {
  const [, id = '', title = ''] = index.names[number] ?? [];
  const verdict = element('span', { className: `vd-v vd-${outcome.split(/\W/)[0]}` }, outcome);
  const about = element('small', {}, verdict, ` · ${[list.title, title].filter(Boolean).join(' · ')}`);
  return element(
    'li',
    {},
    element('a', { href: `${listUrl(index, list, page)}#${anchorOf(index, number)}` }, id, about),
  );
}

async function showHits(most = firstHits): Promise<void> {
  const input = field();
  if (!input?.value.trim()) return panel.replaceChildren();
  input.form?.querySelector('.pagefind-ui__drawer')?.before(panel);
  const status = element('p', { role: 'status' }, 'Searching the test results…');
  panel.replaceChildren(status);
  const index = await loadIndex();
  // A newer query has taken its place.
  if (!status.isConnected) return;
  const hits = index ? find(index, input.value) : [];
  if (!index)
    return status.replaceChildren('The test results could not be loaded, so only pages are searched.');
  if (hits.length === 0) return panel.replaceChildren();
  status.replaceChildren(count(hits.length, 'test result'));
  panel.append(element('ul', {}, ...hits.slice(0, most).map((hit) => hitItem(index, hit))));
  if (hits.length <= most) return;
  async function showMore(event: Event): Promise<void> {
    // Starlight closes its dialog on a click whose target is no longer in it.
    event.stopPropagation();
    await showHits(most + moreHits);
    panel.querySelectorAll('a')[most]?.focus();
  }
  panel.append(
    element('button', { type: 'button', className: 'vd-copy', onclick: showMore }, 'Show more test results'),
  );
}

/** Opens the search with a query. Starlight makes its field some time after the page has loaded. */
export function openSearch(query: string): void {
  if (!search) return;
  const observer = new MutationObserver(fill);
  function fill(): void {
    const input = field();
    if (!input) return;
    observer.disconnect();
    opener?.click();
    input.value = query;
    input.dispatchEvent(new Event('input', { bubbles: true }));
  }
  observer.observe(search, { childList: true, subtree: true });
  // After the click that asked for it, which Starlight would take for one outside its dialog.
  setTimeout(fill);
}

/** Starlight's search button shows its shortcut and leaves it out of its name, which fails WCAG 2.5.3. */
function nameButton(): void {
  for (const key of opener?.querySelectorAll('kbd kbd') ?? []) key.before(' ');
  opener?.setAttribute('aria-label', opener.textContent.replace(/\s+/g, ' ').trim());
}

export function extendSearch(): void {
  nameButton();
  if (headLink('search')) {
    search?.addEventListener('input', () => void showHits());
    // Pagefind's button and Escape clear the field with no `input` event.
    for (const event of ['click', 'keyup']) {
      search?.addEventListener(event, () => setTimeout(() => field()?.value || panel.replaceChildren()));
    }
  }
  const question = new URLSearchParams(location.search).get('ask');
  if (question) openSearch(question);
}
