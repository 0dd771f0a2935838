import type { MarkdownHeading } from 'astro';
import { createApp } from 'astro/app/entrypoint';
import type { EveryPage } from '../entries.ts';
import { shared } from '../shared.ts';
import type { SidebarItems } from '../sidebar.ts';
import type { Branding } from '../standalone/branding.ts';
import { frontmatterSchema } from './schema.ts';

/** What Starlight needs to know of a site. */
export interface Layout {
  branding: Branding;
  everyPage: EveryPage;
  sidebar: SidebarItems;
}

/** What Starlight needs to know of a page. */
export interface Frame {
  href: string;
  /** Absent for the default 404 page. */
  frontmatter?: Record<string, unknown>;
  headings: MarkdownHeading[];
  body: string;
}

// Starlight takes the schema from the content config, or else builds one for each page.
shared.scaffolded = { collections: { docs: { schema: frontmatterSchema } } };

const app = createApp({ streaming: false });
const routeData = app.match(new Request('http://localhost/'));

/** Stands for the body while the page around it is rendered, so that the long text is never copied or searched. */
const bodyMark = '<!--starlight-verdicts:body-->';

/** A whole page: its body within Starlight's header, sidebar and footer. */
export async function renderPage({ branding, everyPage, sidebar }: Layout, frame: Frame): Promise<string> {
  shared.branding = branding;
  Object.assign(globalThis, { VERDICTS_EVERY_PAGE: everyPage });
  const locals = { verdictsFrame: { ...frame, sidebar, body: bodyMark } } as never;
  const response = await app.render(new Request(`http://localhost${frame.href}`), { routeData, locals });
  if (response.status >= 500) throw new Error(`The page ${frame.href} could not be rendered.`);
  return (await response.text())
    .replaceAll('="/_astro/', () => `="${branding.address.base}_astro/`)
    .replace(bodyMark, () => frame.body);
}
