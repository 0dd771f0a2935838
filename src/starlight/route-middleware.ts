import { defineRouteMiddleware } from '@astrojs/starlight/route-data';
import { escape } from 'html-escaper';
import GeneratedBody from './components/GeneratedBody.astro';

/** Set by the integration, through Vite. */
declare const VERDICTS_PREVIEW_BANNER: string;

export const onRequest = defineRouteMiddleware(({ locals: { starlightRoute: route } }) => {
  const { data } = route.entry;
  if ('verdictsDeferred' in data) route.Content = GeneratedBody;
  // Starlight writes the title tag as HTML, and ours may hold names from a result file.
  const title = route.head.find(({ tag }) => tag === 'title');
  if ('verdicts' in data && title?.content) title.content = escape(title.content);
  if (VERDICTS_PREVIEW_BANNER) {
    data.banner = { content: [VERDICTS_PREVIEW_BANNER, data.banner?.content].filter(Boolean).join('<br>') };
    route.head.push({ tag: 'meta', attrs: { name: 'robots', content: 'noindex' } });
  }
});
