import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { makeFolder } from './cli.js';
import { serveForTest } from './http.js';

const home = { id: 1, default_branch: 'main', owner: { login: 'acme' } };
const fork = { id: 2, default_branch: 'main', owner: { login: 'visitor' } };
export const bot = { login: 'github-actions[bot]', type: 'Bot' };
export const headSha = 'a'.repeat(40);

/**
 * GitHub's REST API for acme/widget, with workflow run 77 of pull request 12. `env` points a command at it,
 * and `intercept` may give a request another `[status, body, headers]`.
 */
export async function mockGitHub({ fromFork = false } = {}) {
  const repo = fromFork ? fork : home;
  const pull = {
    number: 12,
    state: 'open',
    head: { repo, ref: 'topic', sha: headSha },
    base: { repo: home, ref: 'main' },
  };
  const github = { pull, comments: [], requests: [], builds: 0, intercept: () => undefined };
  const runUrl = 'https://github.example/acme/widget/actions/runs/77';

  function page(items, url) {
    const [number, size] = [
      Number(url.searchParams.get('page') ?? 1),
      Math.min(100, url.searchParams.get('per_page') ?? 30),
    ];
    const next = new URL(url);
    next.searchParams.set('page', number + 1);
    return [
      200,
      items.slice((number - 1) * size, number * size),
      number * size < items.length ? { link: `<${next}>; rel="next"` } : {},
    ];
  }

  function answer(route, url, { body } = {}) {
    if (body !== undefined && Buffer.byteLength(body) > 65_536) return [422, { message: 'Body is too long' }];
    const edited = github.comments.find(({ id }) => route === `PATCH /issues/comments/${id}`);
    if (edited) return [200, Object.assign(edited, { body })];
    switch (route) {
      case 'GET /user':
        return github.user
          ? [200, github.user]
          : [403, { message: 'Resource not accessible by integration' }];
      case 'GET /actions/runs/77':
        return [
          200,
          {
            event: 'pull_request',
            head_repository: repo,
            head_branch: 'topic',
            head_sha: headSha,
            html_url: runUrl,
            pull_requests: [],
          },
        ];
      case 'GET /actions/runs/77/artifacts':
        return [200, { total_count: 1, artifacts: [{ id: 5, name: 'verdicts-site' }] }];
      case 'GET /pulls':
        return page(
          pull.state === 'open' && url.searchParams.get('head') === `${repo.owner.login}:topic` ? [pull] : [],
          url,
        );
      case 'GET /pulls/12':
        return [200, pull];
      case 'GET /issues/12/comments':
        return page(github.comments, url);
      case 'POST /issues/12/comments': {
        const id = github.comments.length + 1;
        github.comments.push({
          id,
          body,
          user: github.user ?? bot,
          html_url: `https://github.example/c/${id}`,
        });
        return [201, github.comments.at(-1)];
      }
      case 'POST /pages/builds':
        github.builds++;
        return [201, { status: 'queued' }];
      default:
        return [404, { message: 'Not Found' }];
    }
  }

  const origin = await serveForTest(async (request, response) => {
    const url = new URL(request.url, origin);
    const route = `${request.method} ${url.pathname.replace('/repos/acme/widget', '')}`;
    const input = JSON.parse((await text(request)) || '{}');
    github.requests.push(route);
    const refusal = request.headers.authorization !== 'token canary-token' && [
      401,
      { message: 'Bad credentials' },
    ];
    const [status, body, headers] = refusal || github.intercept(route) || answer(route, url, input);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  github.env = {
    GITHUB_API_URL: origin,
    GITHUB_TOKEN: 'canary-token',
    GITHUB_REPOSITORY: 'acme/widget',
    GITHUB_EVENT_PATH: join(makeFolder({ 'event.json': '{"workflow_run":{"id":77}}' }), 'event.json'),
  };
  return github;
}
