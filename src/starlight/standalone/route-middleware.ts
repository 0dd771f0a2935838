import { defineRouteMiddleware } from '@astrojs/starlight/route-data';
import { escape } from 'html-escaper';
import { currentBranding, titleMark } from '../shared.ts';

/** Gives a page the project's title, address and colours, which the compiled shell cannot know. */
export const onRequest = defineRouteMiddleware(({ url, locals: { starlightRoute: route } }) => {
  const branding = currentBranding();
  if (!branding) return;
  const { origin, base } = branding.address;
  const { head } = route;
  const find = (key: string) =>
    head.find(({ attrs = {} }) => key === (attrs.name ?? attrs.property ?? attrs.rel));
  const meta = (kind: 'name' | 'property', key: string, content?: string) =>
    content && !find(key) && head.push({ tag: 'meta', attrs: { [kind]: key, content } });
  const link = (rel: string, href: string) => find(rel) ?? head.push({ tag: 'link', attrs: { rel, href } });

  route.siteTitle = branding.title;
  route.siteTitleHref = branding.home;
  for (const tag of head) {
    // Starlight writes the title tag as HTML.
    if (tag.tag === 'title' && tag.content?.endsWith(titleMark))
      tag.content = escape(`${route.entry.data.title} | ${branding.title}`);
    if (tag.attrs?.content === titleMark) tag.attrs.content = branding.title;
    if (tag.attrs?.rel === 'shortcut icon') tag.attrs.href = `${base}favicon.svg`;
  }
  meta('property', 'og:description', branding.description);
  meta('name', 'description', branding.description);
  if (origin && !/(?:^|\/)404$/.test(route.id)) {
    link('canonical', origin + url.pathname);
    meta('property', 'og:url', origin + url.pathname);
    link('sitemap', `${base}sitemap-index.xml`);
  }
  if (branding.styles) head.push({ tag: 'style', content: branding.styles });
});
