import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { parseFrontmatter } from 'astro/markdown';
import { slug as slugify } from 'github-slugger';
import { globSync } from 'tinyglobby';
import { z } from 'zod';
import { describeIssues } from '../model/issues.ts';
import { InputError } from '../model/problem.ts';

export const pagePattern = '**/[^_]*.{md,mdx}';

// Starlight validates the rest.
const frontmatterSchema = z.looseObject({
  title: z.string(),
  slug: z.string().optional(),
  draft: z.boolean().optional(),
  sidebar: z.looseObject({ label: z.string(), order: z.number(), hidden: z.boolean() }).partial().default({}),
});

export interface PageFile {
  path: string;
  /** Its path as messages show it. */
  file: string;
  source: string;
}

/** A page in the project's `content/`. */
export interface ContentPage extends PageFile {
  /** Its route from the prefix, or `index` for the first page. */
  name: string;
  frontmatter: z.output<typeof frontmatterSchema>;
}

export function readPages(root: string, folder: string, pattern = pagePattern): PageFile[] {
  return globSync(pattern, { cwd: folder, ignore: '**/node_modules', absolute: true })
    .sort()
    .map((path) => ({
      path,
      file: relative(root, path).replaceAll('\\', '/'),
      source: readFileSync(path, 'utf8'),
    }));
}

/** The body keeps its line numbers. */
export function splitPage({ file, source }: PageFile): { frontmatter: unknown; content: string } {
  try {
    return parseFrontmatter(source.replace(/^\uFEFF/, ''), { frontmatter: 'empty-with-lines' });
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new InputError({ file, line: 1, message: `the front matter cannot be read: ${cause}` });
  }
}

/** The route that Starlight would give to the file at `entry`, a path from its collection's folder. */
export function pageName(entry: string, slug?: unknown): string {
  const segments = entry.replace(/\.mdx?$/, '').split(/[\\/]/);
  const route = typeof slug === 'string' ? slug : segments.map((segment) => slugify(segment)).join('/');
  return route.replace(/^\/+|\/+$/g, '').replace(/\/index$/, '') || 'index';
}

export function contentPage(page: PageFile, folder: string): ContentPage {
  const { path, file } = page;
  if (!isUtf8(readFileSync(path))) {
    throw new InputError({ file, message: 'is not in UTF-8', hint: 'Astro reads only UTF-8. Save it so.' });
  }
  const { frontmatter } = splitPage(page);
  const parsed = frontmatterSchema.safeParse(frontmatter);
  if (parsed.success) {
    return { ...page, name: pageName(relative(folder, path), parsed.data.slug), frontmatter: parsed.data };
  }
  throw new InputError(
    describeIssues(parsed.error, frontmatter).map(({ message }) => ({
      file,
      line: 1,
      message: `front matter: ${message}`,
      hint: 'A page starts with three lines such as "---", "title: About" and "---".',
    })),
  );
}
