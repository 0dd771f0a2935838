import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { ingest } from '../../src/record/ingest.ts';
import { runTarget } from '../../src/record/target.ts';
import { commitAll, git, makeFolder, verdicts, writeFiles } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { loadReport } from '../../src/report/report.ts';
import { gateText } from '../../src/terminal/gate.ts';

afterEach(() => vi.unstubAllEnvs());

const tap = '1..1\nok 1 a\n';
const passing = (before = ':', more = {}) => ({
  format: 'tap',
  command: `${before}; echo 1..1; echo ok 1 a`,
  ...more,
});

async function repository(targets, files = {}, settings = {}) {
  const project = makeProject({ targets, ...settings }, { 'src/a.py': '1', ...files });
  return { ...project, commit: await commitAll(project.root) };
}

async function run(root, index = 0) {
  const project = await loadProject(root);
  const options = { interrupt: new AbortController().signal, progress() {} };
  return (await runTarget(project, project.targets[index], options)).record();
}

/** `fresh`, `unknown`, or why the first target is stale. */
async function freshness(root) {
  const [{ freshness, verdict }] = (await loadReport(await loadProject(root))).targets;
  expect(verdict).toBe(freshness.state === 'stale' ? 'blocked' : 'passed');
  return freshness.state === 'stale' ? freshness.detail : freshness.state;
}

const changed = (files) => `The subject’s sources have changed since this run: ${files}.`;

/** A checkout as CI makes it, with the runs copied in. */
async function cleanCheckout(root) {
  const clone = makeFolder();
  await git(clone, 'clone', '--quiet', '--depth=1', pathToFileURL(root).href, '.');
  cpSync(join(root, 'results'), join(clone, 'results'), { recursive: true });
  return clone;
}

describe('what counts as a source', () => {
  test('the subject’s files count wherever they are, and the site’s do not', async () => {
    const site = [
      'content/about.md',
      'content/shot.png',
      'logo.svg',
      'docs/src/content/docs/a.mdx',
      'site/index.html',
    ];
    const subject = ['content/data.json', 'dist/index.js', 'public/index.php'];
    const all = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
    const { root, write } = await repository(
      { unit: passing() },
      {
        ...all([...site, ...subject], '1'),
        'docs/astro.config.mjs': "import 'starlight-verdicts';",
        'site/.verdicts-site': '',
      },
      { logo: 'logo.svg' },
    );
    write(all(site, '2'));
    expect((await run(root)).run.dirty).toBe(false);
    write({ ...all(site, '3'), 'other/results/u/2026-01-01T00-00-00-000Z-0123456789ab/run.json': '' });
    expect(await freshness(root)).toBe('fresh');
    write(all(subject, '2'));
    expect(await freshness(root)).toBe(changed(subject.join(', ')));
  });

  test('an untracked file makes a run dirty, and its coming or going makes it stale', async () => {
    const { root, write } = await repository({ unit: passing() });
    write({ 'new.sh': '1' });
    expect((await run(root)).run.dirty).toBe(true);
    await commitAll(root);
    expect(await freshness(root)).toBe('fresh');
    rmSync(join(root, 'new.sh'));
    write({ 'conftest.py': '' });
    expect(await freshness(root)).toBe(changed('conftest.py, new.sh'));
  });

  test.each([[{}], [{ sources: ['**/*.c'] }], [{ sources: ['vendor/lib/src'] }]])(
    'submodules count (%j)',
    async (settings) => {
      const library = makeFolder({ 'src/a.c': '1', 'src/b.c': '1' });
      await commitAll(library);
      const { root, write } = await repository({ unit: passing(':', settings) });
      await git(
        root,
        '-c',
        'protocol.file.allow=always',
        'submodule',
        'add',
        '--quiet',
        library,
        'vendor/lib',
      );
      await commitAll(root);
      await run(root);
      expect(await freshness(await cleanCheckout(root))).toBe('fresh');
      write({ 'vendor/lib/src/a.c': '2' });
      rmSync(join(root, 'vendor/lib/src/b.c'));
      expect(await freshness(root)).toBe(changed('vendor/lib/src/a.c, vendor/lib/src/b.c'));
      await commitAll(join(root, 'vendor/lib'));
      expect(await freshness(root)).toBe(changed('vendor/lib'));
    },
  );

  test('linked folders count, inside the repository and outside it', async () => {
    const outside = makeFolder({ 'b.py': '1' });
    const { root, write } = await repository(
      { unit: passing(':', { sources: 'src' }) },
      { 'shared/c.py': '1' },
    );
    symlinkSync(outside, join(root, 'src/outside'));
    symlinkSync('../shared', join(root, 'src/inside'));
    symlinkSync('..', join(root, 'src/circle'));
    symlinkSync('nowhere', join(root, 'src/broken'));
    await run(root);
    writeFiles(outside, { '__pycache__/b.pyc': '', '../unrelated': '' });
    expect(await freshness(root)).toBe('fresh');
    writeFiles(outside, { 'b.py': '2' });
    write({ 'shared/c.py': '2' });
    expect(await freshness(root)).toBe(changed('src/inside/c.py, src/outside/b.py'));
  });
});

describe('what a run writes', () => {
  test('is no source of it, of the next run or of another target, until someone edits it', async () => {
    const targets = {
      unit: passing('mkdir -p out; echo $$ > out/state; touch same'),
      other: passing('echo $$ > other.db'),
    };
    const { root, write } = await repository(targets);
    write({ 'node_modules/a/index.js': '', 'src/__pycache__/a.pyc': '', '.coverage': '' });
    for (const index of [0, 1, 0]) {
      expect((await run(root, index)).run.dirty).toBe(false);
      expect(await freshness(root)).toBe('fresh');
    }
    expect(await freshness(await cleanCheckout(root))).toBe('fresh');
    write({ same: 'edited' });
    expect(await freshness(root)).toBe(changed('same'));
  });

  test('leaves a run fresh when it is committed too', async () => {
    const { root } = await repository({
      unit: passing('mkdir -p __pycache__; echo $$ | tee __pycache__/a.pyc > test.db'),
    });
    for (let round = 0; round < 2; round++) {
      await run(root);
      await commitAll(root);
      expect(await freshness(await cleanCheckout(root))).toBe('fresh');
    }
  });

  test('an older file that changes during a run makes it stale, since that may be an edit', async () => {
    const { root, write } = await repository({ unit: passing('echo 2 > src/a.py; echo $$ > test.db') });
    write({ 'test.db': '' });
    await run(root);
    expect(await freshness(root)).toBe(changed('src/a.py, test.db'));
    await run(root);
    expect(await freshness(root)).toBe('fresh');
  });

  test('a build that `sources` names is a source as the run left it', async () => {
    const unit = passing('mkdir -p build; echo $$ > build/app', { sources: 'build' });
    const { root, write } = await repository({ unit }, { '.gitignore': 'build/' });
    expect((await run(root)).run.notices).toBeUndefined();
    expect(await freshness(root)).toBe('fresh');
    write({ 'build/app': 'other' });
    expect(await freshness(root)).toBe(changed('build/app'));
  });
});

describe('a CI job that builds the subject', () => {
  test.each([[{}], [{ sources: 'build' }], [{ sources: ['src', 'build'] }]])(
    'is fresh in a clean checkout of its commit only (%j)',
    async (settings) => {
      const { root, write, commit } = await repository(
        { unit: passing(':', settings) },
        { '.gitignore': 'build/', 'src/version.h': '0' },
      );
      write({ 'build/app': '1', 'src/version.h': '1', 'generated.c': '' });
      await run(root);
      expect(await freshness(await cleanCheckout(root))).toContain('have changed');

      for (const [name, value] of Object.entries({
        GITHUB_ACTIONS: 'true',
        GITHUB_EVENT_NAME: 'push',
        GITHUB_SHA: commit,
      }))
        vi.stubEnv(name, value);
      await run(root);
      expect(await freshness(root)).toBe('fresh');
      const clean = await cleanCheckout(root);
      expect(await freshness(clean)).toBe('fresh');
      expect(await freshness(writeFiles(clean, { 'src/a.py': '2' }))).toBe(changed('src/a.py'));
    },
  );
});

describe('sources that cannot be confirmed', () => {
  test('are stale in an export, and where git refuses the checkout', async () => {
    const { root } = await repository({ unit: passing() });
    await run(root);
    vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
    expect(await freshness(root)).toMatch(
      /cannot be confirmed, since git cannot read this checkout .*dubious ownership/,
    );
    rmSync(join(root, '.git'), { recursive: true });
    expect(await freshness(root)).toContain('this folder is not a git checkout');
  });

  test('an ingested run is stale while a shallow clone lacks its commit, and unknown without one', async () => {
    const { root, commit } = await repository({ unit: { format: 'tap' } }, { 'a.tap': tap });
    await commitAll(root);
    mkdirSync(join(root, 'results'));
    const clone = await cleanCheckout(root);
    const project = await loadProject(clone);
    const record = (flags) => ingest(project, project.targets[0], [join(clone, 'a.tap')], flags);
    await record({ commit });
    expect(await freshness(clone)).toContain('this shallow clone lacks its commit');
    await git(clone, 'fetch', '--quiet', '--unshallow');
    expect(await freshness(clone)).toBe('fresh');
    expect(await freshness(writeFiles(clone, { 'src/a.py': '2' }))).toBe(changed('src/a.py'));
    await record({});
    expect(await freshness(clone)).toBe('unknown');
    expect(gateText(await loadReport(project), [])).toContain('(freshness unknown)');
  });
});

test('an ingested run is fresh beside its report and what its suite left, and names what changes later', async () => {
  const { root, write, commit } = await repository({ unit: { format: 'tap' } });
  write({ 'out/unit.txt': tap, 'made.db': '' });
  await verdicts(root, ['ingest', 'unit', 'out/unit.txt', '--commit', commit]);
  write({ 'out/unit.txt': 'rewritten' });
  expect(await freshness(root)).toBe('fresh');
  await git(root, 'commit', '--quiet', '--allow-empty', '--message', 'Later');
  const clone = await cleanCheckout(root);
  expect(await freshness(clone)).toBe('fresh');
  expect(await freshness(writeFiles(clone, { 'src/b.py': '' }))).toBe(changed('src/b.py'));
});

test('a changed variable is a changed setting where it is set, unless it is a secret or the machine’s', async () => {
  const unit = passing(': ${MODE} $HOME', { env: { BACKEND: '${BACKEND}', KEY: '${API_TOKEN}' } });
  const { root } = await repository({ unit });
  const set = (variables) => Object.entries(variables).forEach(([name, value]) => vi.stubEnv(name, value));
  set({ BACKEND: 'db://app:first-pw@mock', MODE: 'a', API_TOKEN: 'first-token' });
  expect(Object.keys((await run(root)).run.variables)).toEqual(['BACKEND', 'MODE']);
  set({ BACKEND: 'db://app:second-pw@mock', MODE: undefined, API_TOKEN: 'second-token', HOME: root });
  expect(await freshness(root)).toBe('fresh');
  set({ BACKEND: 'db://app:first-pw@real' });
  expect(await freshness(root)).toBe('The target’s settings have changed since this run: ${BACKEND}.');
});

test('SOURCE_DATE_EPOCH does not turn off maxAge', async () => {
  const project = makeProject({ maxAge: '10m' });
  await project.record({ a: 'pass' });
  vi.stubEnv('SOURCE_DATE_EPOCH', '315532800');
  expect(await freshness(project.root)).toContain('older than the limit');
});

test('the list of a run’s sources is stored, and stays out of the Report', async () => {
  const { root, report } = await repository({ unit: passing() });
  expect(readFileSync(join((await run(root)).folder, 'sources.json'), 'utf8')).toContain('src/a.py');
  expect(JSON.stringify(await report())).not.toContain('sources.json');
});
