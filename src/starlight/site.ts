import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { parseFrontmatter } from 'astro/markdown';
import { sha256 } from '../util/names.ts';
import { pathFrom } from '../util/paths.ts';
import { collecting, formatProblem, InputError } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import { loadHistory } from '../report/history.ts';
import { guardProject } from '../prose/project.ts';
import { loadReport } from '../report/report.ts';
import { usesDirective } from '../site/directives/usage.ts';
import { slugOf } from '../site/links.ts';
import { generatedPages } from '../site/site.ts';
import type { GeneratedPage, SiteAddress, ViewContext } from '../site/types.ts';
import { mirrorBody } from './files.ts';
import { shared } from './shared.ts';
import type { Branding } from './standalone/branding.ts';
import {
  contentPages,
  pageName,
  pagePattern,
  readPages,
  type ContentPage,
  type PageFile,
} from './written.ts';

export interface SiteSettings {
  /** The source folder of the user's own Astro site. */
  source?: string;
  address: SiteAddress;
  mirrorAll: boolean;
  isDev: boolean;
  /** Astro's own, or the shell's copy of it. */
  parseFrontmatter: typeof parseFrontmatter;
}

/** A published page, as Starlight's `docs` collection holds it. */
export interface Entry {
  id: string;
  /** The file of a written page. */
  path?: string;
  data: Record<string, unknown>;
}

/** Everything that one build publishes, loaded once. */
export interface Site extends Pick<SiteSettings, 'parseFrontmatter'> {
  project: Project;
  context: ViewContext;
  content: { folder: string; pattern: string[]; pages: Map<string, ContentPage> };
  /** By slug, less those that a page in `content/` replaces. */
  generated: Map<string, GeneratedPage>;
  /** Every generated page, replaced or not, in the sidebar's order. */
  builtIn: GeneratedPage[];
  /** Where a preview's list of changes is. */
  changesSlug: string;
  /** The paths of the written pages that get a mirror. */
  mirrored: Set<string>;
  /** Changes whenever a page could, other than by an edit of its own body. */
  digest(): string;
  /** The slug of the file at `entry`, a path from `content/`. */
  slugOf(entry: string, slug?: unknown): string;
  /** Absent for the user's own Astro site. */
  branding?: Branding;
  /** Set once the pages are loaded. */
  entries?(): Entry[];
  /** What Astro's hooks learn later. */
  astro: { routes: Set<string>; isLinkChecked?: boolean };
}

async function loadContext(project: Project, address: SiteAddress): Promise<ViewContext> {
  const { base, compareSources } = shared.request;
  const { description, repository } = project.config;
  const report = await loadReport(project, { compareSources });
  const changes =
    base === undefined
      ? undefined
      : await (await import('../report/base/base.ts')).loadChanges(project, report, base);
  return { report, history: await loadHistory(project, report), changes, address, description, repository };
}

function digestOf(project: Project, context: ViewContext, pages: unknown): string {
  // Scenarios are the bulk of a Report, so only their verdicts are digested. Their other fields follow from
  // the run's id, the settings and the version.
  const targets = context.report.targets.map((target) => ({
    ...target,
    scenarios: target.scenarios.map(({ verdict }) => verdict[0]).join(''),
  }));
  const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
  const brief = { ...context, report: { ...context.report, targets } };
  return sha256(JSON.stringify([brief, project.config, pages, version]));
}

/** A preview exists to show its changes, so they move aside for a page that has their name and does not list them. */
function nameForChanges(
  address: SiteAddress,
  pages: ContentPage[],
  hostFiles: PageFile[],
  source = '',
): string {
  const docs = join(source, 'content/docs');
  const rivals = [
    ...pages.filter(({ name }) => name === 'changes'),
    ...hostFiles.filter(({ path }) => pageName(pathFrom(docs, path)) === slugOf(address, 'changes')),
  ];
  return rivals.some((page) => !page.source.includes('::changes')) ? 'preview-changes' : 'changes';
}

export async function loadSite(project: Project, settings: SiteSettings): Promise<Site> {
  const { source, address, mirrorAll, parseFrontmatter } = settings;
  const folder = project.dirs.content;
  const problems = await guardProject(project);
  const context = await collecting(problems, () => loadContext(project, address));

  const hostFiles = source ? readPages(project.root, source, ['**/*.{md,mdx}']) : [];
  const guests = hostFiles.filter(usesDirective);
  for (const { file, source } of guests) {
    const { guardProse } = await import('../prose/index.ts');
    for (const problem of guardProse(source, { file, config: project.config.prose })) problems.push(problem);
  }
  const pages = await contentPages(project, settings, problems);
  // Expanding now finds every bad directive at once, and before Astro has written anything.
  for (const page of [...pages, ...guests]) {
    if (context) await collecting(problems, () => mirrorBody(page, '', { context, parseFrontmatter }));
  }
  if (!context || problems.length > 0) {
    throw new InputError([...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()]);
  }

  const changesName = nameForChanges(address, pages, hostFiles, source);
  const changesSlug = slugOf(address, changesName);
  const builtIn = generatedPages(context).map((page) =>
    page.name === 'changes' ? { ...page, name: changesName, slug: changesSlug } : page,
  );
  const replaced = new Set(pages.map(({ name }) => name));
  const mirrored = [...pages, ...(mirrorAll ? hostFiles : guests)].map(({ path }) => path);
  return {
    project,
    context,
    parseFrontmatter,
    content: { folder, pattern: pagePattern, pages: new Map(pages.map((page) => [page.path, page])) },
    generated: new Map(builtIn.filter(({ name }) => !replaced.has(name)).map((page) => [page.slug, page])),
    builtIn,
    changesSlug,
    mirrored: new Set(mirrored),
    digest: () => digestOf(project, context, [mirrored, pages.map(({ frontmatter }) => frontmatter)]),
    slugOf: (entry, slug) => slugOf(address, pageName(entry, slug)),
    astro: { routes: new Set() },
  };
}
