import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { collecting, type Problem } from '../model/problem.ts';
import type { Project } from '../model/project.ts';
import { pathFrom } from './paths.ts';
import { readTypedFile } from './yaml.ts';

async function guardedFiles({ root, dirs, config }: Project): Promise<string[]> {
  const written = existsSync(dirs.content)
    ? readdirSync(dirs.content, { recursive: true, encoding: 'utf8' })
    : [];
  const globs = config.prose.pages;
  const chosen =
    globs.length > 0 ? await (await import('tinyglobby')).glob(globs, { cwd: root, absolute: true }) : [];
  const paths = [...written.map((path) => join(dirs.content, path)), ...chosen];
  return [
    ...new Set(paths.filter((path) => /\.mdx?$/.test(path)).map((path) => pathFrom(root, path))),
  ].sort();
}

/** What the prose guard finds in the project's pages and in the files that `prose.pages` adds. */
export async function guardProject(project: Project): Promise<Problem[]> {
  const files = await guardedFiles(project);
  if (files.length === 0) return [];
  const { guardProse } = await import('../views/prose/index.ts');
  const problems: Problem[] = [];
  for (const file of files) {
    const source = await collecting(problems, () => readTypedFile(join(project.root, file), file));
    if (source !== undefined) problems.push(...guardProse(source, { file, config: project.config.prose }));
  }
  return problems;
}
