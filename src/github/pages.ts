import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { z } from 'zod';
import type { Project } from '../model/project.ts';
import { parseData } from '../store/published/data.ts';
import { findStatusFile, statusFileIn } from '../store/published/source.ts';
import { listFiles, readBlobs } from '../util/git.ts';
import { oneLine } from '../util/printable.ts';
import { InputError } from '../util/problem.ts';
import { decodeText } from '../util/text.ts';
import { repositoryName, withApi, type Api } from './api.ts';
import { emptyFile, fetchBranch, isRerun, isRerunOfOldCommit, storeFiles, updateBranch } from './branch.ts';
import type { BranchFile } from './branch.ts';
import { currentPullRequest, openPullRequests } from './pull-request.ts';

interface PagesBranch {
  /** A folder of the clone. */
  cwd: string;
  branch: string;
}

const previewFolder = (number: number) => `pr/${number}/`;
/** The number of the pull request whose preview holds a file, or 0. */
const previewOf = ({ path }: BranchFile) => Number(/^pr\/(\d+)\//.exec(path)?.[1] ?? 0);
/** GitHub writes CNAME when a custom domain is set. */
const isSetting = ({ path }: BranchFile) => path === 'CNAME' || path === '.nojekyll';

/** The domain in the CNAME that the next deployment will have: the project's own, or else the branch's. */
function customDomain({ dirs }: Project, pages: PagesBranch): string | undefined {
  const own = join(dirs.public, 'CNAME');
  const onBranch = () => fetchFiles(pages).flatMap(({ path, object }) => (path === 'CNAME' ? object : []));
  const [bytes] = existsSync(own) ? [readFileSync(own)] : readBlobs(pages.cwd, onBranch());
  return bytes && /\S+/.exec(decodeText(bytes))?.[0];
}

/** Where the site is served, or a pull request's preview. */
export function pagesUrl(project: Project, pages: PagesBranch, number?: number): string {
  const { site } = project.config;
  const domain = site ? undefined : customDomain(project, pages);
  const url = URL.parse(site ?? (domain ? `https://${domain.replace(/^https?:\/\//, '')}` : defaultSite()));
  if (!url) throw new InputError({ file: 'CNAME', message: `"${domain}" is not a domain` });
  return url.origin + url.pathname.replace(/\/?$/, '/') + (number ? previewFolder(number) : '');
}

function defaultSite(): string {
  const { owner, repo } = repositoryName();
  const host = `${owner.toLowerCase()}.github.io`;
  return `https://${host}/${repo.toLowerCase() === host ? '' : repo}`;
}

function fetchFiles({ cwd, branch }: PagesBranch): BranchFile[] {
  const commit = fetchBranch(cwd, branch);
  return commit ? listFiles(cwd, commit) : [];
}

function statusFileOf(files: BranchFile[]): BranchFile | undefined {
  const found = findStatusFile(files.map(({ path }) => path));
  return files.find(({ path }) => path === found);
}

/** Fetches the branch, and returns its ref if a site is deployed on it. */
export function deployedRef(pages: PagesBranch): string | undefined {
  return statusFileOf(fetchFiles(pages)) && `origin/${pages.branch}`;
}

function siteFiles(cwd: string, given: string): BranchFile[] {
  const folder = resolve(cwd, given);
  if (!statusFileIn(folder)) {
    const hint = 'Give the folder that `verdicts build` wrote.';
    throw new InputError({ file: given, message: 'holds no status.json', hint });
  }
  // Links are left out, since one could publish any file of this machine.
  const paths = globSync('**', { cwd: folder, dot: true, followSymbolicLinks: false, ignore: '**/.git' });
  return storeFiles(cwd, folder, paths);
}

/**
 * Refuses a branch with someone else's site. A status.json in a subfolder does not make it ours, since a plugin
 * site's own deployment has one too.
 */
function refuseOtherSite(files: BranchFile[], branch: string): void {
  const other = files.find((file) => !previewOf(file) && !isSetting(file));
  const isOurs =
    statusFileOf(files)?.path === 'status.json' || files.some(({ path }) => path === '.verdicts-site');
  if (!other || isOurs) return;
  throw new InputError({
    message: `the branch "${branch}" holds files that Verdicts did not publish, such as ${other.path}`,
    hint: 'Nothing was changed. Name another branch, or empty this one first.',
  });
}

function publish({ cwd, branch }: PagesBranch, message: string, edit: Parameters<typeof updateBranch>[2]) {
  return updateBranch(cwd, { branch, message }, (files) => {
    refuseOtherSite(files, branch);
    // Jekyll would drop `_astro/`, and turn each Markdown mirror into a page.
    return edit(files)?.concat(emptyFile(cwd, '.nojekyll'));
  });
}

const runTimesSchema = z.object({
  targets: z.array(z.object({ id: z.string(), run: z.object({ startedAt: z.string() }).optional() })),
});

/** When the current run of each of a site's targets began. */
function runTimes(cwd: string, site: BranchFile[]): Map<string, string> {
  const file = statusFileOf(site);
  const [bytes] = readBlobs(cwd, file ? [file.object] : []);
  const origin = { file: 'status.json', hint: 'Start a new run of the workflow.' };
  const targets = bytes ? parseData(runTimesSchema, bytes, origin).targets : [];
  return new Map(targets.map(({ id, run }) => [id, run?.startedAt ?? '']));
}

/** Whether this job is a re-run that would replace newer results: of a later commit, or of a later run. */
function isOutdated(cwd: string, site: BranchFile[], live: BranchFile[]): boolean {
  if (!isRerun()) return false;
  if (isRerunOfOldCommit(cwd)) return true;
  const liveTimes = runTimes(cwd, live);
  return [...runTimes(cwd, site)].some(([id, time]) => time < (liveTimes.get(id) ?? ''));
}

/** Replaces the site, and keeps the previews. Returns whether the branch changed. */
export async function deploySite(pages: PagesBranch, folder: string): Promise<boolean> {
  const site = siteFiles(pages.cwd, folder);
  return publish(pages, 'Deploy the site', (live) => {
    if (!isOutdated(pages.cwd, site, live))
      return live.filter((file) => previewOf(file) || isSetting(file)).concat(site);
    console.log('::notice::This is a re-run of an older run, so the site is left as it is.');
    return undefined;
  });
}

export async function deployPreview(pages: PagesBranch, folder: string, number: number): Promise<boolean> {
  const prefix = previewFolder(number);
  const preview = siteFiles(pages.cwd, folder).map((file) => ({ ...file, path: prefix + file.path }));
  return publish(pages, `Deploy ${prefix}`, (files) =>
    files.filter((file) => previewOf(file) !== number).concat(preview),
  );
}

export function removePreviews({ cwd, branch }: PagesBranch, numbers: number[]): Promise<boolean> {
  const message = `Remove ${numbers.map(previewFolder).join(', ')}`;
  return updateBranch(cwd, { branch, message }, (files) => {
    const others = files.filter((file) => !numbers.includes(previewOf(file)));
    return others.length < files.length ? others : undefined;
  });
}

/** Makes a call that may fail without undoing a deployment. Does nothing without a token. */
async function tryApi<Result>(failure: string, needs: string, work: (api: Api) => Promise<Result>) {
  try {
    return process.env.GITHUB_TOKEN ? await withApi(needs, work) : undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(`::warning::${failure} ${oneLine(error.message)}`);
    return undefined;
  }
}

/** Removes the previews of pull requests that are not open, and returns their numbers. */
export async function sweepPreviews(pages: PagesBranch): Promise<number[]> {
  const closed = await tryApi('Closed previews were not removed.', '`pull-requests: read`', async (api) => {
    // The branch is read first, so that a pull request that opens meanwhile is not taken for closed.
    const previews = new Set(fetchFiles(pages).map(previewOf).filter(Boolean));
    if (previews.size > 0) for (const { number } of await openPullRequests(api)) previews.delete(number);
    if (previews.size > 0) await removePreviews(pages, [...previews]);
    return [...previews];
  });
  return closed ?? [];
}

/** A push with a workflow's token does not start a build of Pages, so one is asked for. */
export async function requestBuild(branch: string): Promise<void> {
  await tryApi(
    'The branch was pushed, but Pages may not serve it yet.',
    `\`pages: write\`, and Pages set to deploy from the branch "${branch}"`,
    ({ client, repository }) => client.request('POST /repos/{owner}/{repo}/pages/builds', repository),
  );
}

/** Publishes the preview of this job's pull request, and returns its number if the preview is there. */
export async function publishPreview(pages: PagesBranch, folder: string): Promise<number | undefined> {
  const pull = await withApi('`pull-requests: read` and `actions: read`', currentPullRequest);
  if (pull?.isUntrusted)
    console.error(`#${pull.number} comes from a fork or from Dependabot, so its pages are not published.`);
  if (!pull || pull.isUntrusted) return undefined;
  await deployPreview(pages, folder, pull.number);
  const closed = await sweepPreviews(pages);
  await requestBuild(pages.branch);
  return closed.includes(pull.number) ? undefined : pull.number;
}
