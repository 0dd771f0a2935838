// A permalink is a list's first page and an anchor, since a result moves between pages as runs change.
import { copy } from './copy.ts';
import { all, element, resolveLinks } from './dom.ts';
import { pagedList, withoutPageNumber } from './paged-list.ts';
import { anchorOf, headLink, listUrl, loadIndex } from './search-index.ts';

const anchored = '.vd-rows li[id], .vd-scenario > summary > [id], .vd tr[id], .vd-paged tr[id]';

const permalink = (anchor: string) =>
  `${pagedList?.urlOf(1) ?? location.origin + location.pathname}#${anchor}`;

/** Gives each scenario and claim a link that copies its address. */
export function addPermalinks(within: ParentNode): void {
  for (const named of all(anchored, within)) {
    // A link cannot stand in a `summary`, so it goes before the `details`.
    const details = named.closest('details');
    const holder = named.matches('tr') ? named.firstElementChild : named;
    if ((details?.previousElementSibling ?? holder?.lastElementChild)?.matches('.vd-permalink')) continue;
    const link = element('a', {
      className: 'vd-permalink',
      href: permalink(named.id),
      title: 'Copy a link to this result',
    });
    link.onclick = () => !copy(link.href, 'Link copied');
    if (details) details.before(link);
    else holder?.append(link);
  }
}

/** The page of this list that has an anchor. */
async function pageWith(anchor: string): Promise<string | undefined> {
  const index = pagedList && (await loadIndex());
  const list = index?.lists.find((each) => listUrl(index, each) === pagedList?.urlOf(1));
  if (!index || !list) return undefined;
  const has = (numbers: number[]) => numbers.some((number) => anchorOf(index, number) === anchor);
  const page = list.pages.findIndex((outcomes) => Object.values(outcomes).some(has)) + 1;
  return page > 0 && page !== pagedList?.page ? listUrl(index, list, page) : undefined;
}

const missing = element(
  'p',
  { className: 'vd vd-callout vd-warn', role: 'status' },
  'The result that this link names is not in the current run. It may have been renamed or removed.',
);

async function openLinked(): Promise<void> {
  const anchor = location.hash.slice(1);
  const linked = document.getElementById(anchor);
  missing.remove();
  if (!/^[sc][-_]/.test(anchor) || !document.querySelector(anchored)) return;
  if (linked) {
    linked.closest('.vd-scenario')?.setAttribute('open', '');
    if (!pagedList || pagedList.page === 1) return;
    // People share what is in the address bar, so that becomes the permalink too.
    resolveLinks(document, location.href);
    return history.replaceState(history.state, '', permalink(anchor));
  }
  const page = await pageWith(anchor);
  if (page === location.origin + location.pathname) location.reload();
  else if (page) location.replace(`${page}#${anchor}`);
  else document.querySelector('.vd')?.before(missing);
}

/** On the host's 404 page: a link into a page that a list no longer has goes to its first page. */
function leaveMissingPage(): void {
  const home = headLink('index');
  const first = withoutPageNumber(location.pathname);
  const isMissing = document.querySelector('h1')?.textContent === '404';
  if (isMissing && home && location.href.startsWith(home) && first !== location.pathname)
    location.replace(first + location.search + location.hash);
}

export function followPermalinks(): void {
  leaveMissingPage();
  addPermalinks(document);
  addEventListener('hashchange', () => void openLinked());
  void openLinked();
}
