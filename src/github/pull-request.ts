import { z } from 'zod';
import { InputError } from '../util/problem.ts';
import { parseData, readDataFile } from '../store/published/data.ts';
import { requiredVariable, type Api } from './api.ts';

const eventSchema = z.object({
  workflow_run: z.object({ id: z.number() }).optional(),
  pull_request: z.object({ number: z.number(), head: z.object({ sha: z.string() }) }).optional(),
});

export interface PullRequest {
  number: number;
  isOpen: boolean;
  /** It comes from a fork or from Dependabot, so nobody with write access has chosen the code that it runs. */
  isUntrusted: boolean;
  /** The commit that was tested. */
  commit: string;
  /** Whether that is still its latest commit. */
  isCurrent: boolean;
  /** The workflow run that tested it, unless that is the run of this job. */
  run?: { id: number; url: string };
}

async function pullRequestByNumber(api: Api, number: number, commit?: string): Promise<PullRequest> {
  const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';
  const { data } = await api.client.request(route, { ...api.repository, pull_number: number });
  return {
    number,
    isOpen: data.state === 'open',
    // A deleted fork has no repository.
    isUntrusted: data.head.repo?.id !== data.base.repo.id || data.user?.login === 'dependabot[bot]',
    commit: commit ?? data.head.sha,
    isCurrent: commit === undefined || commit === data.head.sha,
  };
}

/** All of them, or those whose `head` is one branch, given as `owner:branch`. */
export function openPullRequests({ client, repository }: Api, head?: string) {
  const route = 'GET /repos/{owner}/{repo}/pulls';
  return client.paginate(route, { ...repository, head, state: 'open', per_page: 100 });
}

/** The run's own list of pull requests is empty for a fork, so they are looked up by its branch. */
async function pullRequestOfRun(api: Api, id: number): Promise<PullRequest | undefined> {
  const { client, repository } = api;
  const { data: run } = await client.request('GET /repos/{owner}/{repo}/actions/runs/{run_id}', {
    ...repository,
    run_id: id,
  });
  if (run.event !== 'pull_request' || !run.head_repository) return undefined;
  const head = `${run.head_repository.owner.login}:${run.head_branch}`;
  const pulls = await openPullRequests(api, head);
  const ours = pulls.filter(
    ({ head }) => head.repo?.id === run.head_repository.id && head.ref === run.head_branch,
  );
  const pull = ours.find(({ base }) => base.ref === base.repo.default_branch) ?? ours[0];
  return (
    pull && { ...(await pullRequestByNumber(api, pull.number, run.head_sha)), run: { id, url: run.html_url } }
  );
}

function pullRequestOfEvent(api: Api): Promise<PullRequest | undefined> {
  const file = requiredVariable('GITHUB_EVENT_PATH');
  const hint = 'Run this on a `workflow_run` or `pull_request` event.';
  const { workflow_run: run, pull_request: pull } = parseData(eventSchema, readDataFile(file), {
    file,
    hint,
  });
  if (run) return pullRequestOfRun(api, run.id);
  if (pull) return pullRequestByNumber(api, pull.number, pull.head.sha);
  throw new InputError({ message: 'this workflow’s event is not about a pull request', hint });
}

/**
 * The open pull request that this job is about. It is asked of the API, since an artifact could name any.
 * If it has closed or has a newer commit, this prints why and returns undefined.
 */
export async function currentPullRequest(api: Api, number?: number): Promise<PullRequest | undefined> {
  const pull = await (number ? pullRequestByNumber(api, number) : pullRequestOfEvent(api));
  if (pull?.isOpen && pull.isCurrent) return pull;
  console.error(
    `Nothing to do: ${pull?.isOpen ? `#${pull.number} has a newer commit` : 'the pull request is not open'}.`,
  );
  return undefined;
}
