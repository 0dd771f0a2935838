import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Config } from '../model/config.ts';
import { InputError } from '../util/problem.ts';
import { emptyFile, storeFiles, updateBranch, type BranchFile } from './branch.ts';
import { repositoryName } from './environment.ts';

export interface PagesBranch {
  /** A folder of the clone. */
  cwd: string;
  branch: string;
}

const previewFolder = (number: number) => `pr/${number}/`;
const isPreview = ({ path }: BranchFile) => /^pr\/\d+\//.test(path);
/** GitHub writes CNAME when a custom domain is set. */
const isSetting = ({ path }: BranchFile) => path === 'CNAME' || path === '.nojekyll';

/** Where the site is served, or a pull request's preview. */
export function pagesUrl({ site }: Config, number?: number): string {
  const url = new URL(site ?? defaultSite());
  return url.origin + url.pathname.replace(/\/?$/, '/') + (number ? previewFolder(number) : '');
}

function defaultSite(): string {
  const { owner, repo } = repositoryName();
  const host = `${owner.toLowerCase()}.github.io`;
  return `https://${host}/${repo.toLowerCase() === host ? '' : repo}`;
}

function siteFiles(cwd: string, given: string): BranchFile[] {
  const folder = resolve(cwd, given);
  if (!existsSync(join(folder, 'status.json'))) {
    throw new InputError({
      file: given,
      message: 'holds no status.json',
      hint: 'Give the folder that `verdicts build` wrote.',
    });
  }
  // Links are left out, since one could publish any file of this machine.
  return storeFiles(
    cwd,
    folder,
    globSync('**', { cwd: folder, dot: true, followSymbolicLinks: false, ignore: '**/.git' }),
  );
}

function refuseForeign(files: BranchFile[], branch: string): void {
  const foreign = files.find((file) => !isPreview(file) && !isSetting(file));
  if (!foreign || ['status.json', 'llms.txt'].every((name) => files.some(({ path }) => path === name)))
    return;
  throw new InputError({
    message: `the branch "${branch}" holds files that Verdicts did not publish, such as ${foreign.path}`,
    hint: 'Nothing was changed. Name another branch, or empty this one first.',
  });
}

function publish(
  { cwd, branch }: PagesBranch,
  message: string,
  keep: (file: BranchFile) => boolean,
  added: BranchFile[],
) {
  return updateBranch(cwd, { branch, message }, (files) => {
    refuseForeign(files, branch);
    // Jekyll would drop `_astro/`, and turn each Markdown mirror into a page.
    return files.filter(keep).concat(added, emptyFile(cwd, '.nojekyll'));
  });
}

/** Replaces the site, and keeps every preview. Each of these says whether the branch changed. */
export async function deploySite(pages: PagesBranch, folder: string): Promise<boolean> {
  return publish(
    pages,
    'Deploy the site',
    (file) => isPreview(file) || isSetting(file),
    siteFiles(pages.cwd, folder),
  );
}

export async function deployPreview(pages: PagesBranch, folder: string, number: number): Promise<boolean> {
  const prefix = previewFolder(number);
  const added = siteFiles(pages.cwd, folder).map((file) => ({ ...file, path: prefix + file.path }));
  return publish(pages, `Deploy ${prefix}`, ({ path }) => !path.startsWith(prefix), added);
}

export function removePreview({ cwd, branch }: PagesBranch, number: number): Promise<boolean> {
  const prefix = previewFolder(number);
  return updateBranch(cwd, { branch, message: `Remove ${prefix}` }, (files) => {
    const others = files.filter(({ path }) => !path.startsWith(prefix));
    return others.length < files.length ? others : undefined;
  });
}
