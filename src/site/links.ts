import { hash } from 'node:crypto';
import { getOrAdd, memo } from '../util/memo.ts';
import { safeName } from '../util/names.ts';
import type { SiteAddress, ViewContext } from './types.ts';

/** The address of a site that is published at a URL or a path. */
export function addressAt(
  site = '/',
  prefix = '',
  trailingSlash: SiteAddress['trailingSlash'] = 'always',
): SiteAddress {
  const url = URL.parse(site);
  return { origin: url?.origin, base: (url?.pathname ?? site).replace(/\/?$/, '/'), prefix, trailingSlash };
}

export function pageHref({ base, trailingSlash }: SiteAddress, slug: string): string {
  const folder = slug ? `${base}${encodePath(slug)}/` : base;
  return trailingSlash === 'always' ? folder : folder.slice(0, -1) || '/';
}

export const mirrorPath = (slug: string): string => `${slug || 'index'}.md`;

export function mirrorHref({ base }: SiteAddress, slug: string): string {
  return base + encodePath(mirrorPath(slug));
}

function encodePath(path: string): string {
  return /^[\w@./-]*$/.test(path) ? path : encodeURI(path).replace(/[#?]/g, encodeURIComponent);
}

/** Puts the route prefix before the path of a generated page or file. */
export function prefixed({ prefix }: SiteAddress, path: string): string {
  return prefix && path ? `${prefix}/${path}` : prefix || path;
}

export const slugOf = (address: SiteAddress, name: string): string =>
  prefixed(address, name === 'index' ? '' : name);

/** A long list goes on in `name/2`, `name/3` and so on. */
export const nthName = (name: string, page: number): string => (page > 1 ? `${name}/${page}` : name);

export function generatedHref({ address }: ViewContext, name: string, page = 1): string {
  return pageHref(address, slugOf(address, nthName(name, page)));
}

export function fileHref({ address }: ViewContext, path: string): string {
  return address.base + encodePath(prefixed(address, path));
}

export const absolute = ({ origin = '' }: SiteAddress, href: string): string => origin + href;

export const evidenceName = (targetId: string): string => `evidence/${safeName(targetId)}`;

export const targetHref = (context: ViewContext, targetId: string): string =>
  generatedHref(context, evidenceName(targetId));

/** The filter parameters that a link can set. `filterData` gives a row its values for them. */
export type Filter = Partial<
  Record<
    'q' | 'verdict' | 'check' | 'reason' | 'area' | 'subject' | 'claim' | 'scored' | 'tag' | 'run',
    string | undefined
  >
>;

export function filtered(href: string, filter: Filter): string {
  const given = Object.entries(filter).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `${href}?${new URLSearchParams(given)}` : href;
}

/** The list of a target's scenarios that a count stands for. */
export const listHref = (context: ViewContext, targetId: string, filter: Filter): string =>
  filtered(targetHref(context, targetId), filter);

/** `<head>` links that every page of the site needs: the script finds the status pages and their index by them. */
export const scriptLinks = (context: ViewContext) => [
  { rel: 'index', href: generatedHref(context, 'index') },
  { rel: 'search', type: 'application/json', href: fileHref(context, 'search.json') },
];

const plainId = /^[a-z\d][a-z\d/._-]{0,63}$/;

/** An anchor that depends on the id alone. It is short, since a site may hold a million. */
export function anchor(kind: 's' | 'c', id: string): string {
  return plainId.test(id) ? `${kind}-${id}` : `${kind}_${hash('sha256', id, 'base64url').slice(0, 10)}`;
}

const ofScenario = (id: string) => anchor('s', id);
const knownAnchors = memo(() => new Map<string, string>());

/** A scenario's anchor. It is worked out once, for its page, the search index and the matrix. */
export const scenarioAnchor = ({ report }: ViewContext, id: string): string =>
  getOrAdd(knownAnchors(report), id, ofScenario);
