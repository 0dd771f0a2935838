import { fillDescription } from '../site/directives/description.ts';
import { fileHref, mirrorHref, scriptLinks } from '../site/links.ts';
import type { GeneratedPage } from '../site/types.ts';
import { previewBanner } from './preview.ts';
import type { Entry, Site } from './site.ts';

interface HeadTag {
  tag: 'link' | 'meta';
  attrs: Record<string, string | undefined>;
}

/** What every page of a site gets, the site's own pages included. */
export interface EveryPage {
  head: HeadTag[];
  /** The HTML of a preview's banner, or nothing. */
  banner: string;
}

export function everyPage(site: Site): EveryPage {
  const { context } = site;
  const head = scriptLinks(context).map((attrs): HeadTag => ({ tag: 'link', attrs }));
  if (context.changes) head.push({ tag: 'meta', attrs: { name: 'robots', content: 'noindex' } });
  const { validUntil: content } = context.report;
  if (content) head.push({ tag: 'meta', attrs: { name: 'verdicts-valid-until', content } });
  return { head, banner: previewBanner(site) };
}

/** A page's front matter, with the `<head>` links to its mirror and to the feed. */
function withLinks<Data extends Entry['data']>(data: Data, id: string, { context }: Site): Data {
  if (id === '404' || data.draft) return data;
  const { address, report } = context;
  const links = [
    { type: 'text/markdown', href: mirrorHref(address, id === 'index' ? '' : id), title: 'Markdown' },
    {
      type: 'application/atom+xml',
      href: fileHref(context, 'feed.xml'),
      title: `${report.title}: verdict changes`,
    },
  ].map((attrs): HeadTag => ({ tag: 'link', attrs: { rel: 'alternate', ...attrs } }));
  return { ...data, head: [...((data.head as unknown[]) ?? []), ...links] };
}

/** The front matter of a written page, with its links, and the counts in its description filled in. */
export function writtenData<Data extends Entry['data']>(data: Data, id: string, site: Site): Data {
  const { description } = data;
  const filled = typeof description === 'string' && {
    description: fillDescription(description, site.context),
  };
  return withLinks({ ...data, ...filled }, id, site);
}

/** The front matter of a generated page, as Starlight's schema would complete it. */
export function generatedData(page: GeneratedPage, site: Site): Entry['data'] {
  const data = {
    title: page.title,
    description: page.description,
    pagefind: page.searchable,
    tableOfContents: page.wide ? false : undefined,
    sidebar: { hidden: true, attrs: {} },
    template: 'doc',
    draft: false,
    editUrl: false,
    lastUpdated: false,
    verdicts: 'generated',
  };
  return withLinks(data, page.slug || 'index', site);
}
