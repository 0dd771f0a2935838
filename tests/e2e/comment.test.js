import { beforeAll, describe, expect, test } from 'vitest';
import { postComment } from '../../src/github/comment.ts';
import { commentMarker } from '../../src/site/changes/comment.ts';
import { makeFolder, verdicts } from '../support/cli.js';
import { bot, fork, inReviewJob } from '../support/github.js';
import { changesOf, makeProject } from '../support/project.js';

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
  let red, green;
  beforeAll(async () => {
    red = await changesOf({ a: 'pass' }, { a: 'fail' });
    green = await changesOf({ a: 'pass' }, { a: 'pass' });
  });
  const comment = (changes, ...args) =>
    verdicts(makeFolder({ 'changes.json': JSON.stringify(changes) }), ['comment', 'changes.json', ...args]);

  test('one comment is updated in place, past pages of others and a copy of its marker', async () => {
    const github = await inReviewJob();
    const visitor = { login: 'visitor', type: 'User' };
    github.comments = Array.from({ length: 230 }, (_, n) => ({
      id: n + 1,
      issue: 12,
      body: n % 2 ? commentMarker : 'Hi',
      user: n % 2 ? visitor : bot,
    }));
    expect(await comment(red, '--preview', 'https://acme.example/pr/12/')).toMatchObject({
      exitCode: 0,
      stdout: 'https://github.example/c/231',
    });
    expect(github.comments[230].body).toMatch(
      /1 scenario regressed[^]*\[Preview\]\(https:\/\/acme\.example\/pr\/12\/\)/,
    );
    await postComment(green, {});
    expect(github.comments[230].body).toContain('no changes');
    await postComment(undefined, {});
    expect(github.comments[230].body).toContain('no results');
    expect(github.comments).toHaveLength(231);
  });

  test('a person’s token updates that person’s comment', async () => {
    const github = await inReviewJob();
    github.user = { login: 'maintainer', type: 'User' };
    await postComment(red, { pr: 12 });
    await postComment(green, { pr: 12 });
    expect(github.comments).toMatchObject([{ body: expect.stringContaining('no changes') }]);
  });

  test('a fork gets its number from the API, and a link to the artifact', async () => {
    const github = await inReviewJob({ repo: fork });
    await comment({ ...red, pr: 99, preview: 'https://evil.example/' });
    expect(github.comments[0].body).toContain(
      '(https://github.example/acme/widget/actions/runs/77/artifacts/5)',
    );
    expect(github.comments[0].body).not.toContain('evil');
    expect(github.requests.join()).not.toContain('99');
  });

  test('an artifact of another shape is refused before any request', async () => {
    const github = await inReviewJob();
    const totals = { ...red.totals, scenarios: { passed: '@octocat' } };
    expect(await comment({ ...red, totals })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('changes.json: totals.scenarios.passed'),
    });
    expect(github.requests).toEqual([]);
  });

  test.each([
    ['has a newer commit', (pull) => (pull.head.sha = 'b'.repeat(40))],
    ['is not open', (pull) => (pull.state = 'closed')],
  ])('a pull request that %s is left alone', async (words, change) => {
    const github = await inReviewJob();
    change(github.pull);
    await postComment(red, {});
    expect(github.stderr).toHaveBeenCalledWith(expect.stringContaining(words));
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
    const github = await inReviewJob();
    const times = () => github.requests.filter((each) => each === route).length;
    github.intercept = (asked) => asked === route && times() === 1 && reply();
    await postComment(red, {});
    expect([times(), github.comments.length]).toEqual([2, 1]);
  });

  test.each([
    ['pull-requests: write', [403, { message: 'Resource not accessible by integration' }]],
    ['when the rate limit has reset', [403, { message: 'API rate limit exceeded' }, limit(3000)]],
    ['again later', [502, { message: 'Bad Gateway' }]],
  ])('a refused post is sent once, and says "%s"', async (words, reply) => {
    const github = await inReviewJob();
    github.intercept = (route) => route === post && reply;
    const { problems } = await postComment(red, {}).catch((error) => error);
    expect(github.requests.filter((route) => route === post)).toHaveLength(1);
    expect(JSON.stringify(problems)).toContain(words);
    expect(JSON.stringify(problems)).not.toContain('canary');
  });
});
