import type { Changes } from '../model/changes.ts';
import { commentMarker, commentText, type CommentLinks } from '../site/changes/comment.ts';
import { hasStatus, withApi, type Api } from './api.ts';
import { currentPullRequest, type PullRequest } from './pull-request.ts';

/** Whose token this is. Undefined for that of a workflow or an app, for which GitHub answers 403. */
async function ownLogin({ client }: Api): Promise<string | undefined> {
  try {
    return (await client.request('GET /user')).data.login;
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
}

/** The comment that Verdicts posted earlier. Anybody can type the marker, so the author must match too. */
async function ownComment(api: Api, number: number) {
  const login = await ownLogin(api);
  const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments';
  const comments = await api.client.paginate(route, {
    ...api.repository,
    issue_number: number,
    per_page: 100,
  });
  return comments.find(
    ({ body, user }) =>
      body?.startsWith(commentMarker) && (login ? user?.login === login : user?.type === 'Bot'),
  );
}

async function linksOf({ client, repository }: Api, { commit, run }: PullRequest): Promise<CommentLinks> {
  if (!run) return { commit };
  const route = 'GET /repos/{owner}/{repo}/actions/runs/{run_id}/artifacts';
  const { data } = await client.request(route, { ...repository, run_id: run.id, name: 'verdicts-site' });
  const [site] = data.artifacts;
  return { commit, run: run.url, artifact: site && `${run.url}/artifacts/${site.id}` };
}

/** Creates or updates a pull request's one comment, and returns its address. */
export function postComment(changes: Changes | undefined, options: { pr?: number; preview?: string }) {
  return withApi('`pull-requests: write` and `actions: read`', async (api) => {
    const pull = await currentPullRequest(api, options.pr);
    if (!pull) return undefined;
    const body = commentText(changes, { ...(await linksOf(api, pull)), preview: options.preview });
    const earlier = await ownComment(api, pull.number);
    if (earlier && earlier.body === body) return earlier.html_url;
    const { data } = await (earlier
      ? api.client.request('PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}', {
          ...api.repository,
          comment_id: earlier.id,
          body,
        })
      : api.client.request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', {
          ...api.repository,
          issue_number: pull.number,
          body,
          // A request that timed out may have landed, and a second would make a second comment.
          request: { retries: 0 },
        }));
    return data.html_url;
  });
}
