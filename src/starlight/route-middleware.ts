import { defineRouteMiddleware } from '@astrojs/starlight/route-data';
import { escape } from 'html-escaper';
import GeneratedBody from './components/GeneratedBody.astro';
import type { EveryPage } from './entries.ts';

/** Vite writes this into a full build, which may render where the Report is out of reach. The shell reads a global. */
declare const VERDICTS_EVERY_PAGE: EveryPage;

export const onRequest = defineRouteMiddleware(({ locals: { starlightRoute: route } }) => {
  const { data } = route.entry;
  if ('verdictsDeferred' in data) route.Content = GeneratedBody;
  // Starlight writes the title tag as HTML, and ours may hold names from a result file.
  const title = route.head.find(({ tag }) => tag === 'title');
  if ('verdicts' in data && title?.content) title.content = escape(title.content);
  const { head, banner } = VERDICTS_EVERY_PAGE;
  route.head.push(...head);
  if (banner) data.banner = { content: [banner, data.banner?.content].filter(Boolean).join('<br>') };
});
