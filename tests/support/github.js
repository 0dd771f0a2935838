import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { makeFolder } from './cli.js';

export const home = { id: 1, full_name: 'acme/widget', default_branch: 'main', owner: { login: 'acme' } };
export const fork = {
  id: 2,
  full_name: 'visitor/widget',
  default_branch: 'main',
  owner: { login: 'visitor' },
};
export const bot = { login: 'github-actions[bot]', type: 'Bot' };

function page(items, url) {
  const number = Number(url.searchParams.get('page') ?? 1);
  const size = Math.min(100, url.searchParams.get('per_page') ?? 30);
  const next = new URL(url);
  next.searchParams.set('page', number + 1);
  const headers = number * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return [200, items.slice((number - 1) * size, number * size), headers];
}

/** Each route with the permission that it takes, and its answer: `[status, body, headers]`. */
const routesOf = (github) => ({
  'GET /user': [undefined, () => (github.user ? [200, github.user] : refused)],
  'GET /actions/runs/N': ['actions: read', (id) => [200, github.runs.get(id)]],
  'GET /actions/runs/N/artifacts': [
    'actions: read',
    () => [200, { total_count: 1, artifacts: [{ id: 5, name: 'verdicts-site' }] }],
  ],
  'GET /pulls': [
    'pull-requests: read',
    (_, url) => {
      const wanted = url.searchParams.get('head');
      const isListed = ({ state, head }) =>
        state === 'open' && (!wanted || wanted === `${head.repo.owner.login}:${head.ref}`);
      return page([...github.pulls.values()].filter(isListed), url);
    },
  ],
  'GET /pulls/N': ['pull-requests: read', (number) => [200, github.pulls.get(number)]],
  'GET /issues/N/comments': [
    'pull-requests: read',
    (number, url) =>
      page(
        github.comments.filter(({ issue }) => issue === number),
        url,
      ),
  ],
  'POST /issues/N/comments': [
    'pull-requests: write',
    (issue, _, body) => {
      const id = github.comments.length + 1;
      const user = github.user ?? bot;
      github.comments.push({ id, issue, body, user, html_url: `https://github.example/c/${id}` });
      return [201, github.comments.at(-1)];
    },
  ],
  'PATCH /issues/comments/N': [
    'pull-requests: write',
    (id, _, body) => [200, Object.assign(github.comments[id - 1], { body })],
  ],
  'POST /pages/builds': ['pages: write', () => [201, { status: 'queued', count: ++github.builds }]],
});

const refused = [403, { message: 'Resource not accessible by integration' }];

/**
 * GitHub's REST API for acme/widget, on loopback. `token(permissions)` makes a token that it accepts, and
 * `intercept` may give a request another answer.
 */
export async function startGitHub() {
  const tokens = new Map();
  const github = {
    ...{ pulls: new Map(), runs: new Map(), comments: [], requests: [], builds: 0 },
    intercept: () => undefined,
    token(permissions) {
      const token = `canary-token-${tokens.size}`;
      tokens.set(`token ${token}`, permissions);
      return token;
    },
    openPull(number, { repo = home, ref = 'topic', sha, author = repo.owner.login }) {
      const [head, base] = [
        { repo, ref, sha },
        { repo: home, ref: 'main' },
      ];
      github.pulls.set(number, { number, state: 'open', user: { login: author }, head, base });
      return github.pulls.get(number);
    },
    addRun(id, { head }) {
      const html_url = `https://github.example/acme/widget/actions/runs/${id}`;
      const from = { head_repository: head.repo, head_branch: head.ref, head_sha: head.sha };
      github.runs.set(id, { id, event: 'pull_request', ...from, html_url, pull_requests: [] });
      return github.runs.get(id);
    },
    close: () => server.close().closeAllConnections(),
  };
  const routes = routesOf(github);

  function answer(route, url, permissions, { body }) {
    if (body !== undefined && Buffer.byteLength(body) > 65_536) return [422, { message: 'Body is too long' }];
    const [needs, handle] = routes[route.replace(/\d+/, 'N')] ?? [];
    if (!handle) return [404, { message: 'Not Found' }];
    const [scope, level] = needs?.split(': ') ?? [];
    if (scope && ![level, 'write'].includes(permissions[scope])) return refused;
    return handle(Number(/\d+/.exec(route)?.[0]), url, body);
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, github.url);
    const route = `${request.method} ${url.pathname.replace('/repos/acme/widget', '')}`;
    const input = JSON.parse((await text(request)) || '{}');
    github.requests.push(route);
    const permissions = tokens.get(request.headers.authorization);
    const [status, body, headers] = permissions
      ? github.intercept(route) || answer(route, url, permissions, input)
      : [401, { message: 'Bad credentials' }];
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  github.url = `http://127.0.0.1:${server.address().port}`;
  return github;
}

/** Makes this test a review job for workflow run 77, which tested pull request 12. */
export async function inReviewJob(from = {}) {
  const github = await startGitHub();
  github.pull = github.openPull(12, { sha: 'a'.repeat(40), ...from });
  github.addRun(77, github.pull);
  const variables = {
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: github.token({ actions: 'read', pages: 'write', 'pull-requests': 'write' }),
    GITHUB_REPOSITORY: home.full_name,
    GITHUB_EVENT_PATH: join(makeFolder({ 'event.json': '{"workflow_run":{"id":77}}' }), 'event.json'),
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  github.stderr = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  onTestFinished(() => {
    github.close();
    github.stderr.mockRestore();
    vi.unstubAllEnvs();
  });
  return github;
}
