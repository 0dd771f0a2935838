import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { collecting, type Problem } from '../util/problem.ts';
import type { Project } from '../model/project.ts';
import type { Report } from '../model/report.ts';
import { findHost } from '../config/host.ts';
import { pathFrom } from '../util/paths.ts';
import { readTypedFile } from '../util/yaml.ts';

const isPage = (path: string) => /\.mdx?$/.test(path);

function pagesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.filter(isPage).map((name) => join(folder, name));
}

async function ownPages({ root, dirs, config }: Project): Promise<string[]> {
  const globs = config.prose.pages;
  const chosen =
    globs.length > 0 ? await (await import('tinyglobby')).glob(globs, { cwd: root, absolute: true }) : [];
  return [...pagesIn(dirs.content), ...chosen.filter(isPage)];
}

/** The pages of the Astro site that publishes a project, where they use a directive. */
async function hostPages({ root }: Project): Promise<string[]> {
  const host = findHost(root);
  if (!host) return [];
  const { usesDirective } = await import('../site/directives/usage.ts');
  return pagesIn(host.source).filter((path) => usesDirective({ source: readFileSync(path, 'utf8') }));
}

async function guard({ root, config }: Project, paths: string[], report?: Report): Promise<Problem[]> {
  if (paths.length === 0) return [];
  const { guardProse } = await import('./index.ts');
  const problems: Problem[] = [];
  for (const file of [...new Set(paths.map((path) => pathFrom(root, path)))].sort()) {
    const source = await collecting(problems, () => readTypedFile(join(root, file), file));
    if (source !== undefined) problems.push(...guardProse(source, { file, config: config.prose, report }));
  }
  return problems;
}

/** What the prose guard finds in the project's pages and in the files that `prose.pages` adds. */
export async function guardProject(project: Project): Promise<Problem[]> {
  return guard(project, await ownPages(project));
}

/** What `check` reports of the pages: all that would stop a build, and any scenario that they name and the run lacks. */
export async function checkPages(project: Project, report: Report): Promise<Problem[]> {
  return guard(project, [...(await ownPages(project)), ...(await hostPages(project))], report);
}
