import { pathToFileURL } from 'node:url';
import type { LoaderContext } from 'astro/loaders';

/**
 * Tells starlight-links-validator of a generated page and its anchors. It has no API for that, and knows only
 * what passes through the Markdown processor, so this renders a stand-in page that holds just the anchors.
 * Tested by the host site with a link validator in plugin.test.js.
 */
export async function announceAnchors(context: LoaderContext, slug: string, path: string, html: string) {
  const anchors = [...html.matchAll(/<\w+ (?:[^<>]* )?(id="[^"]*")/g)].map(([, id]) => `<a ${id}></a>`);
  const outline = `---\nslug: ${JSON.stringify(slug || '/')}\n---\n<div>${anchors.join('')}</div>`;
  await context.renderMarkdown(outline, { fileURL: pathToFileURL(path) });
}
