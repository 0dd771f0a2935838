import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { loadChanges } from '../../../src/report/base/base.ts';
import { loadProject } from '../../../src/config/load.ts';
import { loadReport } from '../../../src/report/report.ts';
import { commitAll, git, makeFolder, verdicts, writeFiles } from '../../support/cli.js';
import { serveForTest } from '../../support/http.js';
import { makeProject } from '../../support/project.js';

async function changesOf(root, base) {
  const project = await loadProject(root);
  return loadChanges(project, await loadReport(project), base);
}

const regressions = { counts: { regressed: { scenario: 1 } }, regressed: true };

describe('a git ref', () => {
  test('is judged with its own claims and folders, and leaves the work tree alone', async () => {
    const project = makeProject({ dirs: { results: 'old runs', content: 'pages' } });
    project.write({ 'pages/claims.yml': '- { id: c, title: C, evidence: { target: unit } }' });
    await project.record({ a: 'fail' });
    await project.record({ a: 'pass' });
    await commitAll(project.root);
    project.configure({});
    await project.record({ a: 'fail' });
    const status = await git(project.root, 'status', '--porcelain');

    expect((await changesOf(project.root, 'main')).counts).toMatchObject({
      regressed: { scenario: 1 },
      vanished: { claim: 1 },
    });
    expect(await git(project.root, 'status', '--porcelain')).toBe(status);
    expect(readdirSync(join(project.root, '.verdicts'))).toEqual(['.gitignore']);
  });

  test('works from a folder of the repository, with results outside it', async () => {
    const top = makeFolder();
    const project = makeProject({ dirs: { results: 'runs' } });
    await project.record({ a: 'pass' });
    const config = 'dirs: { results: ../runs }\ntargets: { unit: { format: junit } }';
    writeFiles(top, { 'état du site/verdicts.yaml': config });
    cpSync(join(project.root, 'runs'), join(top, 'runs'), { recursive: true });
    await commitAll(top);
    await project.record({ a: 'fail' });
    cpSync(join(project.root, 'runs'), join(top, 'runs'), { recursive: true });
    expect(await changesOf(join(top, 'état du site'), 'HEAD')).toMatchObject(regressions);
  });

  test('takes the later recorded of two runs with one time', async () => {
    const project = makeProject();
    const startedAt = '2027-01-01T00:00:00.000Z';
    for (const id of ['x', 'y', 'z']) await project.record({ a: 'fail', [id]: 'fail' }, { startedAt });
    await project.record({ a: 'pass' }, { startedAt });
    await commitAll(project.root);
    await project.record({ a: 'fail' }, { startedAt: '2027-01-01T00:00:01.000Z' });
    expect((await changesOf(project.root, 'HEAD')).results).toMatchObject([
      { kind: 'regressed', scenario: 'a' },
    ]);
  });

  test('is as fresh as its own sources make it', async () => {
    const project = makeProject({ sources: 'src' }, { 'src/a.py': '1' });
    await project.record({ a: 'pass' });
    const fresh = await commitAll(project.root);
    project.write({ 'src/a.py': '2' });
    const stale = await commitAll(project.root);
    expect((await changesOf(project.root, fresh)).staleness).toEqual([
      { target: 'unit', before: false, after: true },
    ]);
    await project.record({ a: 'pass' });
    expect((await changesOf(project.root, fresh)).staleness).toEqual([]);
    expect((await changesOf(project.root, stale)).staleness).toEqual([
      { target: 'unit', before: true, after: false },
    ]);
  });

  test('needs no copy of a local suite', async () => {
    const unit = { format: 'mcp', role: 'server', protocol: '2025-11-25', suite: { path: 'suite' } };
    const files = { '.gitignore': 'suite', 'suite/requirements/2025-11-25.yaml': 'server: [a]' };
    const project = makeProject({ targets: { unit } }, files);
    project.claims([{ id: 'c', title: 'C', evidence: { target: 'unit', scenarios: 'a' } }]);
    await project.record({ a: 'pass' });
    await commitAll(project.root);
    await project.record({ a: 'fail' });
    expect((await changesOf(project.root, 'HEAD')).counts).toEqual({
      regressed: { claim: 1, scenario: 1, check: 0 },
    });
  });

  test('with no project or no runs is a first run', async () => {
    const project = makeProject();
    rmSync(join(project.root, 'verdicts.yaml'));
    const empty = await commitAll(project.root);
    project.configure({});
    const configured = await commitAll(project.root);
    await project.record({ a: 'fail' });
    for (const base of [empty, configured]) expect((await changesOf(project.root, base)).firstRun).toBe(true);
  });

  test('names the commit when its files are at fault', async () => {
    const project = makeProject();
    const { folder } = await project.record({ a: 'pass' });
    writeFileSync(join(folder, 'facts.json'), '{"scenarios":[]}');
    const commit = await commitAll(project.root);
    await project.record({ a: 'pass' });
    await expect(changesOf(project.root, 'HEAD')).rejects.toThrow(
      new RegExp(`^${commit.slice(0, 12)}:results/unit/.*/facts.json: no longer matches`),
    );
  });

  test.each(['main', 'origin/main'])(
    'that a shallow clone lacks (%s) gets a fetch command that works',
    async (base) => {
      const project = makeProject();
      await project.record({ a: 'pass' });
      await commitAll(project.root);
      await git(project.root, 'switch', '--quiet', '--create', 'topic');
      await project.record({ a: 'fail' });
      await commitAll(project.root);
      const clone = makeFolder();
      await git(clone, 'clone', '--quiet', '--depth=1', pathToFileURL(project.root).href, '.');

      const missing = await verdicts(clone, ['diff', '--base', base]);
      expect(missing.exitCode).toBe(2);
      await git(clone, .../shallow\. Run `git (.*)`/.exec(missing.stderr)[1].split(' '));
      expect(await verdicts(clone, ['diff', '--base', base])).toMatchObject({
        exitCode: 1,
        stdout: expect.stringContaining('scenario a on unit: passed → failed'),
      });
    },
  );
});

describe('other bases', () => {
  /** A project that regressed, and its earlier self as a copy and as a site whose scenarios are linked. */
  async function regressed(edit = () => {}) {
    const project = makeProject();
    await project.record({ a: 'pass' });
    const copy = makeFolder();
    cpSync(project.root, copy, { recursive: true });
    const status = await project.report();
    const [{ scenarios, ...target }] = status.targets;
    status.targets = [{ ...target, scenariosUrl: 'status/unit.json' }];
    edit(status);
    const site = makeFolder({
      'status.json': `\uFEFF${JSON.stringify(status)}`,
      'status/unit.json': JSON.stringify({ scenarios }),
      'llms.txt': '',
    });
    await project.record({ a: 'fail' });
    return { root: project.root, copy, site };
  }

  test('a project, its results, a site, its status.json and a Pages branch all give the same answer', async () => {
    const { root, copy, site } = await regressed();
    await commitAll(root);
    await commitAll(site);
    await git(root, 'fetch', '--quiet', site, 'main:gh-pages');
    for (const base of [copy, join(copy, 'results'), site, join(site, 'status.json'), 'gh-pages']) {
      expect(await changesOf(root, base)).toMatchObject(regressions);
    }
  });

  test('a URL does too, and its secrets are sent but never shown', async () => {
    const { root, site } = await regressed();
    const origin = await serveForTest((request, response) => {
      const { pathname, search } = new URL(request.url, 'http://localhost');
      const isAllowed =
        search === '?key=canary' && request.headers.authorization === `Basic ${btoa('me:can ary')}`;
      if (!isAllowed || !pathname.startsWith('/site/')) return response.writeHead(404).end();
      response.end(readFileSync(join(site, pathname.slice(5))));
    });
    const secret = (path) => `${origin.replace('//', '//me:can%20ary@')}${path}?key=canary`;
    for (const path of ['/site', '/site/', '/site/status.json']) {
      expect(await changesOf(root, secret(path))).toMatchObject({ ...regressions, base: origin + path });
    }
    await expect(changesOf(root, secret('/typo/'))).rejects.toThrow(
      `${origin}/typo/status.json: the server answered 404`,
    );
  });

  test.each([
    ['a verdict that does not exist', (status) => (status.targets[0].verdict = 'great'), 'targets.0.verdict'],
    ['a block with no reason', (status) => (status.targets[0].verdict = 'blocked'), 'targets.0.reason'],
    ['a later format', (status) => (status.format = 2), 'newer version'],
    ['no scenarios', (status) => delete status.targets[0].scenariosUrl, 'targets.0.scenarios'],
    ...['../x.json', '/x.json', 'http://127.0.0.1/x.json', 'a/%2e%2e/x.json', 'a\\..\\x.json'].map((url) => [
      `a link to ${url}`,
      (status) => (status.targets[0].scenariosUrl = url),
      'must be a plain path',
    ]),
  ])('a status.json with %s is refused', async (_, edit, words) => {
    const { root, site } = await regressed(edit);
    await expect(changesOf(root, site)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining(words),
    });
  });

  test('a mistyped base is an error, and only an empty folder is a first run', async () => {
    const { root } = await regressed();
    await expect(changesOf(root, 'old/status.json')).rejects.toThrow('is no file or folder');
    await expect(changesOf(root, makeFolder({ 'a.txt': '' }))).rejects.toThrow('holds no verdicts.yaml');
    await expect(changesOf(root, makeFolder({ 'status.json': '<html>' }))).rejects.toThrow('is not JSON');
    expect((await changesOf(root, makeFolder())).firstRun).toBe(true);
  });
});
