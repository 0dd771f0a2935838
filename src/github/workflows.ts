import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { parseDocument } from 'yaml';
import type { Project } from '../model/project.ts';
import { git } from '../util/git.ts';
import { actionFolder, mainWorkflow, reviewWorkflow } from './workflow-texts.ts';

const packageFile = (name: string) => readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');

function defaultBranch(root: string): string {
  const ask = (...args: string[]) => git(root, args)?.trim();
  return (
    ask('symbolic-ref', '--short', 'refs/remotes/origin/HEAD')?.replace(/^origin\//, '') ||
    ['main', 'master'].find((name) => ask('rev-parse', '--verify', '--quiet', `refs/heads/${name}`)) ||
    ask('branch', '--show-current') ||
    'main'
  );
}

/** The package's own action, with this version and this project's folders as its defaults. */
function actionText(project: Project, folder: string): string {
  const { name, version } = JSON.parse(packageFile('package.json')) as Record<string, string>;
  const defaults = {
    package: `${name}@${version}`,
    'working-directory': folder.replace(/\/$/, '') || '.',
    results: relative(project.root, project.dirs.results).replaceAll(sep, '/'),
  };
  const action = parseDocument(packageFile('action.yml'));
  for (const [input, value] of Object.entries(defaults)) action.setIn(['inputs', input, 'default'], value);
  return action.toString({ lineWidth: 0 });
}

/** What `verdicts init --github` writes, by path from the project. GitHub looks at the repository's top only. */
export function githubFiles(project: Project): Record<string, string> {
  const [top = '', folder = ''] = ['--show-cdup', '--show-prefix'].map((flag) =>
    git(project.root, ['rev-parse', flag])?.trim(),
  );
  return {
    [`${top}${actionFolder}/action.yml`]: actionText(project, folder),
    [`${top}.github/workflows/verdicts.yml`]: mainWorkflow(defaultBranch(project.root)),
    [`${top}.github/workflows/verdicts-review.yml`]: reviewWorkflow,
  };
}
