import { escape } from 'html-escaper';
import { pageHref } from '../../site/links.ts';
import type { SiteAddress, SiteFile } from '../../site/types.ts';

/** The sitemap, under the two names that Starlight gives it. A site with no known address has none. */
export function sitemapFiles(address: SiteAddress, slugs: string[]): SiteFile[] {
  const { origin, base } = address;
  if (!origin) return [];
  const file = (path: string, list: string, item: string, hrefs: string[]) => {
    const items = hrefs.map((href) => `<${item}><loc>${escape(origin + href)}</loc></${item}>`).join('');
    const xml = `<${list} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${items}</${list}>`;
    return { path, text: () => `<?xml version="1.0" encoding="UTF-8"?>${xml}` };
  };
  return [
    file('sitemap-index.xml', 'sitemapindex', 'sitemap', [`${base}sitemap-0.xml`]),
    file('sitemap-0.xml', 'urlset', 'url', slugs.map((slug) => pageHref(address, slug)).sort()),
  ];
}
