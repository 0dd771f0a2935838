import type { Changes } from '../model/changes.ts';
import type { TargetHistory } from '../model/history.ts';
import type { Report } from '../model/report.ts';

/** Where the site lives, so that views can link within it. */
export interface SiteAddress {
  /** Such as `https://acme.example`, when it is known. */
  origin?: string;
  /** The site's base path, with a slash at both ends. */
  base: string;
  /** The route under which generated pages and files go, with no slash at either end. Empty for none. */
  prefix: string;
  trailingSlash: 'always' | 'never';
}

/** Everything that a view may read. */
export interface ViewContext {
  report: Report;
  history: TargetHistory[];
  /** Present in a preview. */
  changes?: Changes;
  address: SiteAddress;
  /** Set for text that outlives this build. Its links to scenarios then name no page number. */
  permalinks?: boolean;
  description?: string;
  repository?: string;
}

/** A directive as a Markdown processor found it: `:name[label]{key=value}`, with one to three colons. */
export interface Directive {
  kind: 'text' | 'leaf' | 'container';
  name: string;
  label: string;
  attributes: Record<string, string>;
  /** The depth of the nearest heading above it, under which its own headings go. The title's, if absent. */
  under?: number;
}

/** What a page's author wrote, or a generated page, as `llms.txt` and the mirrors need it. */
export interface MirroredPage {
  /** The route from the base path, prefix included, with no slash at either end. Empty for the home page. */
  slug: string;
  title: string;
  description: string;
  /** Whether it only continues a long list. */
  continues?: boolean;
  /** Its body, without the title. */
  markdown(): string;
}

export interface GeneratedPage extends MirroredPage {
  /** The file in `content/` that replaces it, without the extension, such as `index` or `evidence/server`. */
  name: string;
  /** Absent for a page that is reached from other pages only. */
  sidebar?: { label: string; group?: string };
  /** Whether it needs the full width, and so has no table of contents. */
  wide: boolean;
  /** False for pages that only continue a long list. */
  searchable: boolean;
  /** Its body, without the title. */
  render(): { html: string; headings: { depth: number; slug: string; text: string }[] };
}

/** A file that is not a page. Its path is from the base path, prefix included. */
export type SiteFile = { path: string } & (TextFile | { copyOf: string });

interface TextFile {
  text(): string;
  /** The same text piece by piece, where it may be too large to hold at once. */
  parts?(): Iterable<string>;
}
