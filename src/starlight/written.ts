import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { slug as slugify } from 'github-slugger';
import { globSync } from 'tinyglobby';
import { z } from 'zod';
import { describeIssues } from '../util/issues.ts';
import { safeName } from '../util/names.ts';
import { collecting, InputError, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { isWithin, pathFrom } from '../util/paths.ts';
import type { SiteSettings } from './site.ts';

type Parser = Pick<SiteSettings, 'parseFrontmatter'>;

/** A file or folder whose name starts with `_` is not published. */
export const pagePattern = ['**/[^_]*.{md,mdx}', '!**/_*/**'];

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
      file: pathFrom(root, path),
      source: readFileSync(path, 'utf8'),
    }));
}

/** The body keeps its line numbers. */
export function splitPage(
  { file, source }: PageFile,
  { parseFrontmatter }: Parser,
): { frontmatter: Record<string, unknown>; content: string } {
  try {
    return parseFrontmatter(source.replace(/^\uFEFF/, ''), { frontmatter: 'empty-with-lines' });
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new InputError({ file, line: 1, message: `the front matter cannot be read: ${cause}` });
  }
}

/** A plain name stays as it is, since a generated page may be called `server@2025-11-25`. */
const segmentOf = (name: string) => (safeName(name) === name ? name : slugify(name));

/** The route of the file at `entry`, a path from its collection's folder. */
export function pageName(entry: string, slug?: unknown): string {
  const segments = entry.replace(/\.mdx?$/, '').split(/[\\/]/);
  const route = typeof slug === 'string' ? slug : segments.map(segmentOf).join('/');
  return route.replace(/^\/+|\/+$/g, '').replace(/\/index$/, '') || 'index';
}

export function checkedFrontmatter<Data>(schema: z.ZodType<Data>, frontmatter: unknown, file: string): Data {
  const parsed = schema.safeParse(frontmatter);
  if (parsed.success) return parsed.data;
  throw new InputError(
    describeIssues(parsed.error, frontmatter).map(({ message }) => ({
      file,
      line: 1,
      message: `front matter: ${message}`,
      hint: 'A page starts with three lines such as "---", "title: About" and "---".',
    })),
  );
}

function contentPage(page: PageFile, folder: string, parser: Parser): ContentPage {
  const { path, file } = page;
  if (!isUtf8(readFileSync(path))) {
    throw new InputError({ file, message: 'is not in UTF-8', hint: 'Astro reads only UTF-8. Save it so.' });
  }
  const frontmatter = checkedFrontmatter(frontmatterSchema, splitPage(page, parser).frontmatter, file);
  return { ...page, name: pageName(pathFrom(folder, path), frontmatter.slug), frontmatter };
}

/** The sound pages of `content/`, less those in the Astro site's own `docs`. The rest become `problems`. */
export async function contentPages(
  { root, dirs }: Project,
  settings: SiteSettings,
  problems: Problem[],
): Promise<ContentPage[]> {
  const docs = settings.source && pathFrom(root, join(settings.source, 'content/docs'));
  const pages = new Map<string, ContentPage>();
  for (const file of readPages(root, dirs.content).filter(({ file }) => !docs || !isWithin(file, docs))) {
    const page = await collecting(problems, () => contentPage(file, dirs.content, settings));
    if (!page || (page.frontmatter.draft && !settings.isDev)) continue;
    const twin = pages.get(page.name);
    if (twin)
      problems.push({
        file: page.file,
        message: `has the same address as ${twin.file}`,
        hint: 'Rename one of them.',
      });
    else pages.set(page.name, page);
  }
  return [...pages.values()];
}
