import { InputError } from '../util/problem.ts';

export function variable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  const hint = 'This command is for GitHub Actions. `verdicts init --github` writes workflows that call it.';
  throw new InputError({ message: `${name} is not set`, hint });
}

export function repositoryName(): { owner: string; repo: string } {
  const name = variable('GITHUB_REPOSITORY');
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(name) ?? [];
  if (owner && repo) return { owner, repo };
  throw new InputError({ message: `GITHUB_REPOSITORY is "${name}", and must be owner/name` });
}
