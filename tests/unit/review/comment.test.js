import { remark } from 'remark';
import gfm from 'remark-gfm';
import { describe, expect, test } from 'vitest';
import { diffReports } from '../../../src/judge/diff.ts';
import { commentMarker, commentText } from '../../../src/site/changes/comment.ts';
import { makeFolder, verdicts } from '../../support/cli.js';
import { bot, mockGitHub } from '../../support/github.js';
import { makeProject } from '../../support/project.js';

async function changesOf(before, after, label = 'main') {
  const project = makeProject();
  await project.record(before);
  const base = await project.report();
  await project.record(after);
  return diffReports(base, await project.report(), label);
}

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const nodesOf = (markdown) => descendants(remark().use(gfm).parse(markdown));

describe('the text', () => {
  test.each([
    '@octocat @acme/team',
    '`` ` @octocat ` <img src=x onerror=alert(1)> ```',
    'a\n\n# octocat\r\n| x |\u2028- [ ] y',
    '\\` [octocat](https://evil.example) www.evil.example #1 \u001b[31m\u202e',
    '--> octocat <!-- <details>',
  ])('shows %j only as code, wherever it comes from', async (hostile) => {
    const changes = await changesOf(
      { [hostile]: 'pass' },
      { [hostile]: { x: { outcome: 'failure', message: hostile } } },
      hostile,
    );
    changes.results[0].title = hostile;
    changes.policy.push({ kind: 'baseline-added', target: hostile, message: hostile });
    changes.staleness.push({ target: hostile, before: true, after: true });
    changes.targets.push({ ...changes.targets[0], id: hostile });
    const body = commentText(changes, { preview: 'https://acme.example/pr/1/' });
    const nodes = nodesOf(body);
    const of = (type) => nodes.filter((node) => node.type === type);

    expect(of('html').map(({ value }) => value)).toEqual([commentMarker]);
    expect(of('link').map(({ url }) => url)).toEqual(['https://acme.example/pr/1/']);
    expect(
      of('text')
        .map(({ value }) => value)
        .join(),
    ).not.toMatch(/octocat|evil|@|#/);
    expect(of('inlineCode').filter(({ value }) => value.includes('octocat')).length).toBeGreaterThanOrEqual(
      8,
    );
    expect(body).not.toMatch(/@\w|[^\P{Cc}\n]|\u202e/u);
  });

  test('fits by dropping rows, and keeps its lead, its headings and its totals', async () => {
    const many = (word, make) =>
      Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`${word} ${'試'.repeat(400)}${n}`, make]));
    const failure = { x: { outcome: 'failure', message: '験'.repeat(5000) } };
    const changes = await changesOf(
      { ...many('a', { x: 'pass' }), ...many('b', { x: 'fail' }) },
      { ...many('a', failure), ...many('b', { x: 'pass' }) },
    );
    const body = commentText(changes, {});
    expect(Buffer.byteLength(body)).toBeLessThan(65_536);
    expect(Buffer.byteLength(body)).toBeGreaterThan(30_000);
    expect(body.match(/^#.*/gm)).toEqual([
      '## Verdicts: 3,000 scenarios regressed',
      '### Regressed: 3,000 scenarios',
      '### Fixed: 3,000 scenarios',
      '### Totals',
    ]);
    expect(body).toContain('Scored scenarios: 3,000 passed, 3,000 failed, 0 blocked.');
  });
});

test('a secret that the subject echoes is not in the comment', async () => {
  const script = `const key = process.env.KEY;
    console.log(['1..1', 'not ok 1 - a', '  ---', '  message: refused ' + key + ' ' + encodeURIComponent(key), '  ...'].join('\\n'));`;
  const unit = { format: 'tap', command: 'node echo.js', env: { KEY: '${API_KEY}' } };
  const project = makeProject({ targets: { unit } }, { 'echo.js': script });
  await project.record({ a: 'pass' });
  project.write({ 'base.json': JSON.stringify(await project.report()) });
  await verdicts(project.root, ['run'], { env: { API_KEY: 'canary/s3cret+value' } });
  const { stdout } = await verdicts(project.root, ['diff', '--base', 'base.json', '--format', 'markdown']);
  expect(stdout).toMatch(/passed → failed\. `.*refused /);
  expect(stdout).not.toMatch(/canary|s3cret/);
});

describe('posting', () => {
  async function setUp(options) {
    const github = await mockGitHub(options);
    const changes = await changesOf({ a: 'pass' }, { a: 'fail' });
    const folder = makeFolder({
      'red.json': JSON.stringify({ ...changes, pr: 99, preview: 'https://evil.example/' }),
      'green.json': JSON.stringify(await changesOf({ a: 'pass' }, { a: 'pass' })),
      'forged.json': JSON.stringify({
        ...changes,
        totals: { ...changes.totals, scenarios: { passed: '@octocat' } },
      }),
    });
    return { github, comment: (...args) => verdicts(folder, ['comment', ...args], { env: github.env }) };
  }

  test('one comment is updated in place, past pages of others and a copy of its marker', async () => {
    const { github, comment } = await setUp();
    const visitor = { login: 'visitor', type: 'User' };
    github.comments = Array.from({ length: 230 }, (_, n) => ({
      id: n + 1,
      body: n % 2 ? commentMarker : 'Hi',
      user: n % 2 ? visitor : bot,
    }));
    expect(await comment('red.json', '--preview', 'https://acme.example/pr/12/')).toMatchObject({
      exitCode: 0,
      stdout: 'https://github.example/c/231',
    });
    expect(github.comments[230].body).toMatch(
      /1 scenario regressed[^]*\[Preview\]\(https:\/\/acme\.example\/pr\/12\/\)/,
    );
    await comment('green.json');
    expect(github.comments[230].body).toContain('no changes');
    await comment();
    expect(github.comments[230].body).toContain('no results');
    expect(github.comments).toHaveLength(231);
  });

  test('a person’s token updates that person’s comment', async () => {
    const { github, comment } = await setUp();
    github.user = { login: 'maintainer', type: 'User' };
    await comment('red.json', '--pr', '12');
    await comment('green.json', '--pr', '12');
    expect(github.comments).toMatchObject([{ body: expect.stringContaining('no changes') }]);
  });

  test('a fork gets its number from the API, and a link to the artifact', async () => {
    const { github, comment } = await setUp({ fromFork: true });
    await comment('red.json');
    expect(github.comments[0].body).toContain(
      '(https://github.example/acme/widget/actions/runs/77/artifacts/5)',
    );
    expect(github.comments[0].body).not.toContain('evil');
    expect(github.requests.join()).not.toContain('99');
  });

  test('an artifact of another shape is refused before any request', async () => {
    const { github, comment } = await setUp();
    expect(await comment('forged.json')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('forged.json: totals.scenarios.passed'),
    });
    expect(github.requests).toEqual([]);
  });

  test.each([
    ['has a newer commit', (pull) => (pull.head.sha = 'b'.repeat(40))],
    ['is not open', (pull) => (pull.state = 'closed')],
  ])('a pull request that %s is left alone', async (words, change) => {
    const { github, comment } = await setUp();
    change(github.pull);
    expect(await comment('red.json')).toMatchObject({ exitCode: 0, stderr: expect.stringContaining(words) });
    expect(github.comments).toEqual([]);
  });

  const limit = (seconds) => ({
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': String(Math.floor(Date.now() / 1000) + seconds),
  });
  const post = 'POST /issues/12/comments';

  test.each([
    ['a primary limit', 'GET /pulls', () => [403, { message: 'API rate limit exceeded' }, limit(0)]],
    [
      'a secondary limit',
      post,
      () => [429, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': '1' }],
    ],
    ['a server error', 'GET /pulls', () => [502, { message: 'Bad Gateway' }]],
  ])('%s is waited out', async (_, route, reply) => {
    const { github, comment } = await setUp();
    const times = () => github.requests.filter((each) => each === route).length;
    github.intercept = (asked) => asked === route && times() === 1 && reply();
    expect((await comment('red.json')).exitCode).toBe(0);
    expect([times(), github.comments.length]).toEqual([2, 1]);
  });

  test.each([
    ['pull-requests: write', [403, { message: 'Resource not accessible by integration' }]],
    ['when the rate limit has reset', [403, { message: 'API rate limit exceeded' }, limit(3000)]],
    ['again later', [502, { message: 'Bad Gateway' }]],
  ])('a refused post is sent once, and says "%s"', async (words, reply) => {
    const { github, comment } = await setUp();
    github.intercept = (route) => route === post && reply;
    const { exitCode, stderr } = await comment('red.json');
    expect([exitCode, github.requests.filter((route) => route === post).length]).toEqual([2, 1]);
    expect(stderr).toContain(words);
    expect(stderr).not.toMatch(/canary|\n\s+at /);
  });
});
