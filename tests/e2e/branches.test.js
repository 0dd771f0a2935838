import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { emptyFile, updateBranch } from '../../src/github/branch.ts';
import { loadProject } from '../../src/config/load.ts';
import { loadChanges } from '../../src/report/base/base.ts';
import { gitOrThrow } from '../../src/util/git.ts';
import {
  deployedRef,
  deployPreview,
  deploySite,
  pagesUrl,
  publishPreview,
  removePreviews,
  sweepPreviews,
} from '../../src/github/pages.ts';
import { git, makeFolder, verdicts } from '../support/cli.js';
import { fork, inReviewJob } from '../support/github.js';
import { makeProject } from '../support/project.js';
import { makeRemote } from '../support/remote.js';
import { serveFolder } from '../support/site.js';

const site = (files) => makeFolder({ 'status.json': '{}', 'llms.txt': '', ...files });
const ownFiles = (names) => names.filter((name) => !/status\.json|llms\.txt|\.nojekyll/.test(name));

async function setUp(files) {
  const project = makeProject({}, files);
  const remote = await makeRemote(project.root);
  return { project, remote, pages: { cwd: await remote.checkOut(), branch: 'gh-pages' } };
}

describe('the Pages branch', () => {
  test('previews and the domain survive deployments, and a preview goes when it is removed', async () => {
    const { remote, pages } = await setUp();
    await deployPreview(pages, site({ 'one.html': '' }), 1);
    await deploySite(pages, site({ 'old.html': '', CNAME: 'status.example' }));
    await deployPreview(pages, site({ 'old.html': '' }), 12);
    await deployPreview(pages, site({ 'new.html': '' }), 12);
    await deploySite(pages, site({ 'new.html': '' }));
    expect(ownFiles(await remote.files('gh-pages'))).toEqual([
      'CNAME',
      'new.html',
      'pr/1/one.html',
      'pr/12/new.html',
    ]);
    expect([await removePreviews(pages, [1]), await removePreviews(pages, [1])]).toEqual([true, false]);
    expect(ownFiles(await remote.files('gh-pages'))).toEqual(['CNAME', 'new.html', 'pr/12/new.html']);
    expect(await remote.files('gh-pages')).toContain('.nojekyll');
    expect(await git(pages.cwd, 'status', '--porcelain', '--branch')).toBe('## main...origin/main');
  });

  test('files go byte for byte from any folder of the clone, and links do not go', async () => {
    const { remote, pages } = await setUp({
      '.gitignore': '*.html',
      '.gitattributes': '* text=auto',
      'docs/a': '',
    });
    const folder = site({ 'é "q" a.html': 'a\r\nb', '.well-known/x': '' });
    symlinkSync(join(pages.cwd, 'verdicts.yaml'), join(folder, 'link'));
    await deploySite({ ...pages, cwd: join(pages.cwd, 'docs') }, folder);
    expect(ownFiles(await remote.files('gh-pages'))).toEqual(['.well-known/x', 'é "q" a.html']);
    expect(await remote.read('gh-pages', 'é "q" a.html')).toBe('a\r\nb');
  });

  test('a branch with other content is refused, and so is a folder that is no site', async () => {
    const { remote, pages } = await setUp();
    await expect(deploySite({ ...pages, branch: 'main' }, site())).rejects.toThrow(
      'did not publish, such as verdicts.yaml',
    );
    await expect(deploySite(pages, makeFolder())).rejects.toThrow('holds no status.json');
    expect(await git(remote.bare, 'log', '--all', '--oneline')).not.toContain('\n');
  });

  test('jobs that push at once all land', async () => {
    const { remote } = await setUp();
    const module = new URL('../../src/github/pages.ts', import.meta.url).href;
    const jobs = [1, 2, 3, 4].map(async (number) => {
      const code = `import { deployPreview } from '${module}'; await deployPreview({ cwd: '.', branch: 'gh-pages' }, process.argv[1], ${number});`;
      return execa(process.execPath, ['--input-type=module', '--eval', code, site()], {
        cwd: await remote.checkOut(),
      });
    });
    await Promise.all(jobs);
    expect((await remote.files('gh-pages')).filter((name) => name.endsWith('status.json'))).toHaveLength(4);
  });

  test('a push outlasts any number of rivals, and gives up on a remote that only refuses', async () => {
    const { remote, pages } = await setUp();
    vi.spyOn(Math, 'random').mockReturnValue(0);
    onTestFinished(vi.restoreAllMocks);
    const inRemote = (...args) =>
      gitOrThrow(remote.bare, ['-c', 'user.name=Rival', '-c', 'user.email=rival@example.com', ...args]);
    let rivals = 0;
    const rivalPushes = () => {
      const parent = rivals++ ? ['-p', 'gh-pages'] : [];
      inRemote('branch', '-f', 'gh-pages', inRemote('commit-tree', 'main^{tree}', ...parent, '-m', 'Rival'));
    };
    const add = (name) => (files) => {
      if (rivals < 20) rivalPushes();
      return [...files, emptyFile(pages.cwd, name)];
    };
    await updateBranch(pages.cwd, { branch: 'gh-pages', message: 'Mine' }, add('mine'));
    expect(await remote.files('gh-pages')).toEqual(['mine', 'verdicts.yaml']);
    expect(inRemote('rev-list', '--count', 'gh-pages')).toBe('21');

    inRemote('config', 'receive.hideRefs', 'refs/heads/locked');
    await expect(updateBranch(pages.cwd, { branch: 'locked', message: 'Mine' }, add('a'))).rejects.toThrow(
      'git push failed',
    );
  });

  test.each([
    ['a fork', { repo: fork }],
    ['Dependabot', { author: 'dependabot[bot]' }],
  ])('the preview of %s is never published', async (_, from) => {
    const { remote, pages } = await setUp();
    await inReviewJob(from);
    expect(await publishPreview(pages, site())).toBeUndefined();
    expect(await git(remote.bare, 'branch')).toBe('* main');
  });

  test('a preview whose pull request closed meanwhile is taken down again', async () => {
    const { remote, pages } = await setUp();
    const github = await inReviewJob();
    github.intercept = (route) => {
      if (route === 'GET /pulls' && github.requests.includes('GET /pulls/12')) github.pull.state = 'closed';
    };
    expect(await publishPreview(pages, site())).toBeUndefined();
    expect(await remote.files('gh-pages')).toEqual(['.nojekyll']);
  });

  test('a sweep removes only closed previews, past a page of open ones, and none if GitHub refuses', async () => {
    const { pages } = await setUp();
    const github = await inReviewJob();
    for (let number = 100; number <= 250; number++) github.openPull(number, {});
    for (const number of [7, 250]) await deployPreview(pages, site(), number);
    github.intercept = () => [403, { message: 'Resource not accessible by integration' }];
    expect(await sweepPreviews(pages)).toEqual([]);
    expect(github.stderr).toHaveBeenCalledWith(expect.stringMatching(/^::warning::.*pull-requests: read/));
    github.intercept = () => undefined;
    expect([await sweepPreviews(pages), await sweepPreviews(pages)]).toEqual([[7], []]);
  });

  test('a re-run at the same commit does not replace the results of a later run', async () => {
    const { pages } = await setUp();
    const siteOf = (day) =>
      site({
        'status.json': JSON.stringify({ targets: [{ id: 'unit', run: { startedAt: `2026-03-${day}` } }] }),
      });
    await deploySite(pages, siteOf(12));
    vi.stubEnv('GITHUB_RUN_ATTEMPT', '2');
    onTestFinished(vi.unstubAllEnvs);
    expect([await deploySite(pages, siteOf(11)), await deploySite(pages, siteOf(13))]).toEqual([false, true]);
  });

  test('a plugin site is deployed and compared with, unless something else published it', async () => {
    const { project, remote, pages } = await setUp();
    await project.record({ a: 'pass' });
    const report = JSON.stringify(await project.report());
    const files = { 'index.html': '', 'en/status/status.json': report, 'en/status/llms.txt': '' };
    const built = makeFolder({ ...files, '.verdicts-site': '' });
    await deployPreview(pages, built, 3);
    expect(deployedRef(pages)).toBeUndefined();
    await deploySite(pages, built);
    expect(deployedRef({ ...pages, cwd: project.root })).toBe('origin/gh-pages');

    await project.record({ a: 'fail' });
    const served = await serveFolder(built);
    onTestFinished(served.close);
    for (const base of ['origin/gh-pages', built, `${served.url}en/`]) {
      const changes = await loadChanges(await loadProject(project.root), await project.report(), base);
      expect(changes.regressed, base).toBe(true);
    }

    await deploySite(pages, makeFolder(files));
    await expect(deploySite(pages, built)).rejects.toThrow('did not publish');
    expect(await remote.files('gh-pages')).not.toContain('.verdicts-site');
  });

  test('the address is `site`, or else a CNAME, or else the repository’s own', async () => {
    const { project, pages } = await setUp();
    onTestFinished(vi.unstubAllEnvs);
    async function preview(repository = 'Acme/Widget') {
      vi.stubEnv('GITHUB_REPOSITORY', repository);
      return pagesUrl(await loadProject(project.root), pages, 3);
    }
    expect(await preview()).toBe('https://acme.github.io/Widget/pr/3/');
    expect(await preview('Acme/acme.github.io')).toBe('https://acme.github.io/pr/3/');
    await deploySite(pages, site({ CNAME: 'branch.example' }));
    expect(await preview()).toBe('https://branch.example/pr/3/');
    project.write({ 'public/CNAME': '\ufeffown.example\r\n' });
    expect(await preview()).toBe('https://own.example/pr/3/');
    project.configure({ site: 'https://status.example/a' });
    expect(await preview()).toBe('https://status.example/a/pr/3/');
  });
});

describe('the branch of runs', () => {
  test('push only adds, pull gives the same Report, and --mirror carries a prune over', async () => {
    const { project, remote, pages } = await setUp({ '.gitignore': 'results/' });
    const history = (cwd, ...args) => verdicts(cwd, ['history', ...args], { reject: true });
    const runsOnBranch = async () =>
      (await remote.files('verdicts-results')).filter((name) => name.endsWith('run.json'));
    expect((await history(pages.cwd, 'pull')).stdout).toContain('0 runs');
    await project.record({ a: 'pass' });
    await history(project.root, 'push');
    await project.record({ a: 'fail' });
    await verdicts(project.root, ['prune', '--keep', '1']);
    await history(project.root, 'push');
    expect(await runsOnBranch()).toHaveLength(2);

    expect((await history(pages.cwd, 'pull')).stdout).toContain('2 runs');
    expect(readdirSync(join(pages.cwd, 'results'))).toEqual(['unit']);
    expect(JSON.parse((await verdicts(pages.cwd, ['status', '--json'])).stdout)).toEqual(
      await project.report(),
    );

    // Another job's run, and one of a target that is no longer in the settings, were never pruned.
    const [pruned, kept] = await runsOnBranch();
    const job = makeProject({ targets: { unit: { format: 'junit' }, old: { format: 'junit' } } });
    await git(job.root, 'init', '--quiet');
    await git(job.root, 'remote', 'add', 'origin', remote.bare);
    const others = [await job.record({ a: 'fail' }), await job.record({ a: 'pass' }, { target: 'old' })];
    await history(job.root, 'push');
    await history(project.root, 'push', '--mirror');
    expect(await runsOnBranch()).not.toContain(pruned);
    expect(new Set(await runsOnBranch())).toEqual(
      new Set([kept, ...others.map(({ id, run }) => `${run.target}/${id}/run.json`)]),
    );
    expect((await verdicts(project.root, ['history', 'push', '--branch', 'main'])).stderr).toContain(
      'files that are not runs',
    );
  });
});
