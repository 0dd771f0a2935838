import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startJob } from '../support/action.js';
import { commitAll, git, makeFolder, repository, verdicts, writeFiles } from '../support/cli.js';
import { mockGitHub } from '../support/github.js';
import { makeRemote } from '../support/remote.js';

const project = {
  '.gitignore': 'node_modules\nresults/\n',
  'server/package.json': '{"type":"module"}',
  'verdicts.yaml': `
targets:
  server:
    format: mcp
    role: server
    protocol: 2025-11-25
    start: node server/http.js
    url: http://127.0.0.1:\${PORT}/mcp
`,
  'content/claims.yaml': `
- { id: images, title: Image results, evidence: { target: server, scenarios: tools-call-image } }
- { id: prompts, title: Prompts, evidence: { target: server, scenarios: "prompts-*" } }
`,
};

test('a broken tool shows as exactly its regression and its claim, from the run to the preview’s removal', async () => {
  const root = makeFolder(project);
  cpSync(join(repository, 'examples/mcp-server'), join(root, 'server'), { recursive: true });
  const remote = await makeRemote(root);
  const api = await mockGitHub();
  const home = { full_name: 'acme/widget' };

  /** The jobs of one workflow run, each in a checkout of its own. */
  function workflowRun(branch, event_name, event, artifacts = new Map()) {
    const github = { repository: home.full_name, token: api.env.GITHUB_TOKEN, event_name, event };
    async function job() {
      const workspace = await remote.checkOut(branch);
      symlinkSync(join(repository, 'node_modules'), join(workspace, 'server/node_modules'));
      return { workspace, step: startJob(workspace, { github, artifacts, env: api.env }) };
    }
    async function upToReport() {
      const { plan } = await (await job()).step({ step: 'plan' });
      for (const entry of JSON.parse(plan).include)
        await (await job()).step({ step: 'run', job: JSON.stringify(entry) });
      const report = await job();
      return { ...report, ...(await report.step({ step: 'report', plan })) };
    }
    return { job, upToReport, artifacts };
  }

  const push = workflowRun('main', 'push', {});
  await (await push.upToReport()).step({ step: 'gate' });
  await (await push.job()).step({ step: 'deploy' });
  expect((await remote.files('verdicts-results')).filter((path) => path.endsWith('/run.json'))).toHaveLength(
    1,
  );

  await git(root, 'switch', '--quiet', '--create', 'topic');
  const tools = readFileSync(join(root, 'server/tools.js'), 'utf8');
  await commitAll(writeFiles(root, { 'server/tools.js': tools.replace('content: [image]', 'content: []') }));
  await git(root, 'push', '--quiet', 'origin', 'topic');
  const pullEvent = { pull_request: { number: 12, head: { repo: home } } };
  const pull = workflowRun('topic', 'pull_request', pullEvent);
  const report = await pull.upToReport();
  await expect(report.step({ step: 'gate' })).rejects.toMatchObject({ exitCode: 1 });

  const text = await verdicts(report.workspace, ['diff', '--base', 'origin/gh-pages']);
  expect(text.exitCode).toBe(1);
  expect(text.stdout.match(/^.*→.*$/gm)).toEqual([
    '  claim images (Image results): passed → failed',
    '  scenario tools-call-image on server: passed → failed',
  ]);

  const review = workflowRun(
    'main',
    'workflow_run',
    { workflow_run: { id: 77, head_repository: home } },
    pull.artifacts,
  );
  await (await review.job()).step({ step: 'review' });
  const [{ body: comment }] = api.comments;
  expect(comment).toContain('[Preview](https://acme.github.io/widget/pr/12/)');

  const paths = await remote.files('gh-pages');
  const page = await remote.read('gh-pages', 'pr/12/changes/index.html');
  const mirror = await remote.read('gh-pages', 'pr/12/changes.md');
  for (const markdown of [comment, report.summary, mirror]) {
    expect(markdown).toContain('1 claim and 1 scenario regressed');
    expect(markdown.match(/^- .*→.*$/gm).map((row) => /`(.*?)`/.exec(row)[1])).toEqual([
      'images',
      'tools-call-image',
    ]);
  }
  expect(page).toContain('1 claim and 1 scenario regressed');
  expect(page).toMatch(/<meta name="robots" content="noindex/);
  const here = 'https://acme.github.io/widget/pr/12/changes/';
  const links = Array.from(page.matchAll(/ href="([^"]*)"/g), ([, href]) => new URL(href, here).pathname);
  expect(links).toContain('/widget/pr/12/evidence/server/');
  expect(links.filter((path) => !path.startsWith('/widget/pr/12/'))).toEqual([]);
  expect(paths).not.toContain('changes/index.html');

  await (await push.job()).step({ step: 'deploy' });
  expect(await remote.files('gh-pages')).toEqual(paths);
  await (await workflowRun('main', 'pull_request_target', pullEvent).job()).step({ step: 'close' });
  expect(await remote.files('gh-pages')).toEqual(paths.filter((path) => !path.startsWith('pr/')));
  expect(api.builds).toBe(3);
});
