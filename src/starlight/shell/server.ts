// The entry of the compiled shell. Only Vite can load this file: everything else uses it through `openShell`.
import { docsSchema } from '@astrojs/starlight/schema';
import type { MarkdownHeading } from 'astro';
import { createApp } from 'astro/app/entrypoint';
import { z } from 'zod';
import type { EveryPage } from '../entries.ts';
import { shared } from '../shared.ts';
import type { SidebarItems } from '../sidebar.ts';

export { parseFrontmatter } from 'astro/markdown';

/** What Starlight needs to know of a page. */
export interface Frame {
  /** Absent for the default 404 page. */
  frontmatter?: Record<string, unknown>;
  headings: MarkdownHeading[];
  sidebar: SidebarItems;
  body: string;
  everyPage: EveryPage;
}

const app = createApp({ streaming: false });

/** A whole page, as it would be at `href`. Its scripts and styles are linked at `/_astro/`. */
export async function renderFrame(href: string, frame: Frame): Promise<string> {
  Object.assign(globalThis, { VERDICTS_EVERY_PAGE: frame.everyPage });
  const request = new Request(`http://localhost${href}`);
  const routeData = app.match(new Request('http://localhost/'));
  const response = await app.render(request, { routeData, locals: { verdictsFrame: frame } as never });
  if (response.status >= 500) throw new Error(`The page ${href} could not be rendered.`);
  return response.text();
}

/** Starlight's schema for front matter, with an image as its path. */
export const frontmatterSchema: z.ZodType<{ hero?: { image?: object } }> = docsSchema()({
  image: (() => z.string()) as never,
});

// Starlight takes the schema from the content config, or else builds one for each page.
shared.scaffolded = { collections: { docs: { schema: frontmatterSchema } } };

export const loadMarkdown = () => import('../private/starlight-markdown.ts');
