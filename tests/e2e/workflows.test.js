import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hostOnGitHub } from '../support/actions.js';
import { commitAll, git, makeFolder, verdicts, writeFiles } from '../support/cli.js';
import { fork } from '../support/github.js';

// One repository's story, in order. It has no package.json, and its settings would lose or damage a tarball.
// The first push and the first pull request install that tarball in each job, and between them use every step.
const tap = (results) =>
  `console.log('1..${Object.keys(results).length}');\n` +
  Object.entries(results)
    .map(([name, passes]) => `console.log((${passes} ? 'ok' : 'not ok') + ' - ${name}');\n`)
    .join('');

const project = {
  '.gitignore': 'results/\nbuild/\n*.tgz\n',
  '.gitattributes': '* text eol=lf\n',
  'version.txt': 'dev\n',
  'unit.mjs': tap({ adds: true, draws: true }),
  'live.mjs': tap({ answers: "process.env.KEY === 'the-right-key'" }),
  'verdicts.yaml': `
targets:
  unit: { format: tap, command: node build/unit.mjs, sources: [build/**, unit.mjs, version.txt] }
  live: { format: tap, command: node live.mjs, env: { KEY: '\${API_KEY}' } }
`,
  'content/claims.yaml': `
- { id: drawing, title: Drawing, evidence: { target: unit, scenarios: draws } }
- { id: all, title: All, evidence: [{ target: unit, scenarios: adds }, { target: live }] }
`,
};
const broken = { 'unit.mjs': tap({ adds: true, draws: false }) };
const secrets = { API_KEY: 'an-expired-key' };
const everyJob = ['plan', 'run unit', 'run live', 'report', 'deploy'];
let root, github, first;

const liveSite = async () => JSON.parse(await github.remote.read('gh-pages', 'status.json'));
const verdictsOf = ({ targets }) => Object.fromEntries(targets.map(({ id, verdict }) => [id, verdict]));
const keptRuns = async () =>
  (await github.remote.files('verdicts-results')).filter((path) => path.endsWith('/run.json'));

function expectJobs(run, names, failed = []) {
  const results = names.map((name) => [name, failed.includes(name) ? 'failure' : 'success']);
  expect(run.results, run.log).toEqual(Object.fromEntries(results));
}

beforeAll(async () => {
  root = makeFolder(project);
  await commitAll(root);
  await verdicts(root, ['init', '--github'], { reject: true });
  // What the manual asks of a user. The build makes ignored sources, and rewrites a tracked one.
  const path = '.github/workflows/verdicts.yml';
  const workflow = readFileSync(join(root, path), 'utf8')
    .replace(/# Install and build .*/, '- run: mkdir build && cp unit.mjs build && echo 1.0 > version.txt')
    .replace(/# (env:\s+)# /, '$1');
  github = await hostOnGitHub(writeFiles(root, { [path]: workflow }), secrets);
});
afterAll(() => github?.api.close());

test('the first push installs the packed build, and deploys although the gate is red', async () => {
  first = await github.push();
  expectJobs(first, everyJob, ['run live', 'report']);
  const site = await liveSite();
  expect(verdictsOf(site)).toEqual({ unit: 'passed', live: 'failed' });
  expect(site.gate.state).toBe('red');
  expect(await github.remote.read('gh-pages', 'index.html')).toContain('href="/widget/');
  expect(await keptRuns()).toHaveLength(2);
  expect(github.api.builds).toBe(1);
});

test('only the job that builds the site installs Astro, and Windows gets a command too', () => {
  const has = (name, path) => existsSync(join(first.jobs[name].temp, 'verdicts', path));
  expect(everyJob.filter((name) => has(name, 'package/node_modules/astro'))).toEqual(['report']);
  expect(has('report', 'package/node_modules/vitest')).toBe(false);
  expect(readFileSync(join(first.jobs.plan.temp, 'verdicts/bin/verdicts.cmd'), 'utf8')).toMatch(
    /^@".*node" ".*cli\.[jt]s" %\*\r\n$/,
  );
});

test('"Re-run failed jobs" tests the red target again, and deploys what it finds', async () => {
  await github.preinstall();
  secrets.API_KEY = 'the-right-key';
  expectJobs(await github.rerun(first), everyJob);
  const site = await liveSite();
  expect(verdictsOf(site)).toEqual({ unit: 'passed', live: 'passed' });
  expect(site.gate.state).toBe('green');
  expect(await keptRuns()).toHaveLength(3);
});

test('a pull request shows exactly its regression and its claim, in the comment, summary and preview', async () => {
  const run = await github.pullRequest(12, broken);
  expectJobs(run, everyJob.slice(0, -1), ['run unit', 'report']);
  expectJobs(run.review, ['review']);
  const [{ body: comment }] = github.api.comments;
  expect(comment).toContain('[Preview](https://acme.github.io/widget/pr/12/)');
  const mirror = await github.remote.read('gh-pages', 'pr/12/changes.md');
  for (const markdown of [comment, run.jobs.report.summary, mirror]) {
    expect(markdown).toContain('1 claim and 1 scenario regressed');
    expect(markdown.match(/^- .*→.*$/gm).map((row) => /`(.*?)`/.exec(row)[1])).toEqual(['drawing', 'draws']);
  }
  const text = await verdicts(run.jobs.report.workspace, ['diff', '--base', 'origin/gh-pages']);
  expect(text.exitCode).toBe(1);
  expect(text.stdout.match(/^.*→.*$/gm)).toEqual([
    '  claim drawing (Drawing): passed → failed',
    '  scenario draws on unit: passed → failed',
  ]);

  const page = await github.remote.read('gh-pages', 'pr/12/changes/index.html');
  expect(page).toContain('1 claim and 1 scenario regressed');
  expect(page).toMatch(/<meta name="robots" content="noindex/);
  const here = 'https://acme.github.io/widget/pr/12/changes/';
  const links = Array.from(page.matchAll(/ href="([^"]*)"/g), ([, href]) => new URL(href, here).pathname);
  expect(links).toContain('/widget/pr/12/evidence/unit/');
  expect(links.filter((path) => !path.startsWith('/widget/pr/12/'))).toEqual([]);
  expect(await github.remote.files('gh-pages')).not.toContain('changes/index.html');
  expect([verdictsOf(await liveSite()).unit, await keptRuns()]).toMatchObject(['passed', { length: 3 }]);
});

test('a fork’s target that needs a secret is blocked and not compared, and its pages are not published', async () => {
  await github.preinstall();
  const before = await git(github.remote.bare, 'rev-parse', 'gh-pages');
  const run = await github.pullRequest(13, { 'README.md': 'A fix.' }, { repo: fork });
  expectJobs(run, everyJob.slice(0, -1));
  expectJobs(run.review, ['review']);
  const built = JSON.parse(readFileSync(join(run.artifacts.get('verdicts-site'), 'status.json'), 'utf8'));
  expect(built.targets).toMatchObject([
    { verdict: 'passed' },
    {
      verdict: 'blocked',
      reason: { code: 'needs-infrastructure', detail: expect.stringContaining('API_KEY') },
    },
  ]);
  const { body, issue } = github.api.comments[1];
  expect(issue).toBe(13);
  expect(body).toMatch(/not compared[^]*`live`[^]*API_KEY/i);
  expect(body).not.toMatch(/regressed|vanished|→|\[Preview\]/i);
  expect(body).toContain('/artifacts/5)');
  expect(await git(github.remote.bare, 'rev-parse', 'gh-pages')).toBe(before);
});

test('the next deployment removes the preview of a closed pull request', async () => {
  await github.preinstall();
  github.api.pulls.get(12).state = 'closed';
  expectJobs(await github.push(broken), everyJob, ['run unit', 'report']);
  expect(verdictsOf(await liveSite())).toEqual({ unit: 'failed', live: 'passed' });
  expect((await github.remote.files('gh-pages')).filter((path) => path.startsWith('pr/'))).toEqual([]);
  expect(github.api.builds).toBe(4);
});

test('a re-run of an old, green commit changes neither the site nor the kept runs', async () => {
  await github.preinstall();
  const branches = () => git(github.remote.bare, 'show-ref', '--heads');
  const before = await branches();
  const { results, log } = await github.rerun(first, 'run unit');
  expect([results['run unit'], results.deploy], log).toEqual(['success', 'success']);
  expect(log).toContain('the site is left as it is');
  expect(await branches()).toBe(before);
});

test('the daily run refuses a tarball that is not the one that init wrote', async () => {
  await commitAll(writeFiles(root, { '.github/actions/verdicts/starlight-verdicts.tgz': 'other' }));
  await git(root, 'push', '--quiet', 'origin', 'main');
  const run = await github.trigger('verdicts.yml', 'schedule');
  expectJobs(run, ['plan'], ['plan']);
  expect(run.log).toContain('is not the file that');
});
