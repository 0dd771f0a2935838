import { InputError } from '../util/problem.ts';
import { withApi } from './api.ts';
import { deployPreview, removePreview, type PagesBranch } from './pages.ts';
import { currentPullRequest, pullRequestByNumber } from './pull-request.ts';

/** GitHub does not promise to build Pages after a push made with a workflow's token. */
export async function requestBuild(branch: string): Promise<void> {
  if (!process.env.GITHUB_TOKEN) return;
  try {
    await withApi(
      `\`pages: write\`, and Pages set to deploy from the branch "${branch}"`,
      ({ client, repository }) => client.request('POST /repos/{owner}/{repo}/pages/builds', repository),
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.error(
      `::warning::The branch was pushed, but Pages may not serve it yet. ${error.message.replace(/\s+/g, ' ')}`,
    );
  }
}

/** Publishes the preview of this job's pull request, and gives its number. A fork's is never published. */
export function publishPreview(pages: PagesBranch, folder: string): Promise<number | undefined> {
  return withApi('`pull-requests: read` and `actions: read`', async (api) => {
    const pull = await currentPullRequest(api);
    if (pull?.isFork) console.error(`#${pull.number} comes from a fork, so its pages are not published.`);
    if (!pull || pull.isFork) return undefined;
    await deployPreview(pages, folder, pull.number);
    // If it closed meanwhile, the job that removes previews may have come and gone.
    const { isOpen } = await pullRequestByNumber(api, pull.number);
    if (!isOpen) await removePreview(pages, pull.number);
    await requestBuild(pages.branch);
    return isOpen ? pull.number : undefined;
  });
}
