import type { MiddlewareHandler } from 'astro';

export interface StatusLocales {
  base: string;
  /** The folders of the site's languages. */
  locales: string[];
  /** The address of the status pages in the default language, up to their prefix. */
  home: string;
  /** The address of each status page in that language. */
  pages: string[];
}

/** Written in by Vite. */
declare const VERDICTS_LOCALES: StatusLocales;

const { base, locales, home, pages } = VERDICTS_LOCALES;
const isStatusPage = new Set(pages);

/** Keeps a reader in their language. Status pages are rendered once, with links to the default language's. */
export const onRequest: MiddlewareHandler = async ({ url }, next) => {
  const response = await next();
  const [locale = ''] = url.pathname.slice(base.length).split(/\/|\.html$/);
  if (!locales.includes(locale) || !response.headers.get('content-type')?.includes('html')) return response;
  const html = (await response.text()).replace(
    /(<(?:a|link rel="index")(?: [^<>]*)? href=")([^"?#]+)/g,
    (whole, before: string, href: string) =>
      isStatusPage.has(href) ? `${before}${base}${locale}${href.slice(home.length - 1)}` : whole,
  );
  return new Response(html, response);
};
