import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { loadProject } from '../../src/config/load.ts';
import { githubSetup } from '../../src/github/workflows.ts';
import { sha256 } from '../../src/util/names.ts';
import { pathFrom } from '../../src/util/paths.ts';
import { git, makeFolder, repository, writeFiles } from '../support/cli.js';

const settings = 'targets: { unit: { format: junit } }';
const plugin = "import verdicts from 'starlight-verdicts';";
const actionFile = '.github/actions/verdicts/action.yml';
const tarball = '.github/actions/verdicts/starlight-verdicts.tgz';

/** What `init --github` gives for the project in `folder` of a repository. */
async function setUp(given, { folder = '.', branch = 'main', top = makeFolder() } = {}) {
  await git(writeFiles(top, given), 'init', '--quiet', `--initial-branch=${branch}`);
  const setup = await githubSetup(await loadProject(join(top, folder)));
  const files = Object.fromEntries(
    Object.entries(setup.files).map(([path, text]) => [pathFrom(top, path), text]),
  );
  const [action, main, review] = [
    actionFile,
    '.github/workflows/verdicts.yml',
    '.github/workflows/verdicts-review.yml',
  ].map((path) => parse(files[path] ?? ''));
  return { top, files, notes: setup.notes.join('\n'), action, main, review };
}

let made;
beforeAll(async () => {
  const given = {
    'status/verdicts.yaml': `dirs: { results: runs }\n${settings}`,
    'status/astro.config.mjs': plugin,
    'pnpm-lock.yaml': '',
  };
  made = await setUp(given, { folder: 'status', branch: 'trunk' });
  writeFiles(made.top, made.files);
});

test('actionlint accepts the workflows, the action’s steps, and this project’s own workflows', async () => {
  const { top, action } = made;
  // It looks inside no composite action, so the steps are given to it as a reusable workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { all: { 'runs-on': 'ubuntu-latest', steps: action.runs.steps } },
  };
  writeFiles(top, { '.github/workflows/steps.yml': stringify(steps, { lineWidth: 0 }) });
  cpSync(join(repository, '.github/workflows'), join(top, '.github/workflows'), { recursive: true });
  const { stdout, stderr } = await execa('actionlint', ['-verbose'], { cwd: top, reject: false });
  expect(stdout).toBe('');
  expect(stderr).toContain('Found 0 errors in 5 files');
});

test('no script has an expression in it, where a branch’s name could become code', () => {
  expect(made.action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
});

test('a job that can write never has a pull request’s code', () => {
  const { main, review } = made;
  expect(main.permissions).toEqual({ contents: 'read' });
  const writers = Object.entries(main.jobs).filter(([, job]) => job.permissions);
  expect(writers).toMatchObject([
    ['deploy', { if: expect.stringContaining("github.event_name != 'pull_request'") }],
  ]);
  expect([Object.keys(review.on), review.permissions]).toEqual([['workflow_run'], {}]);
  for (const { steps } of Object.values(review.jobs)) {
    expect(steps[0].with).toEqual({ ref: '${{ github.event.repository.default_branch }}' });
  }
});

test('they get the tarball’s digest, and the project’s branch, folders and package manager', () => {
  const { action, main, files } = made;
  expect(action.inputs).toMatchObject({
    sha256: { default: sha256(files[tarball]) },
    'working-directory': { default: 'status' },
    results: { default: 'runs' },
    'pages-branch': { default: 'gh-pages' },
  });
  expect(main.on.push.branches).toEqual(['trunk']);
  expect(main.jobs.deploy.if).toContain("'refs/heads/trunk'");
  expect(main.jobs.report.steps[2]).toMatchObject({
    'working-directory': '.',
    run: expect.stringContaining('pnpm install'),
  });
});

test('the same build packs the same bytes, and the action of another is left for the user to delete', async () => {
  const again = (files) => setUp(files, { folder: 'status', branch: 'trunk', top: made.top });
  rmSync(join(made.top, tarball));
  const same = await again({});
  expect([sha256(same.files[tarball]), same.notes]).toEqual([sha256(made.files[tarball]), made.notes]);
  const other = await again({ [actionFile]: 'name: Verdicts' });
  expect(Object.keys(other.files)).not.toContain(tarball);
  expect(other.notes).toContain('installs another build');
});

describe('a site with a deployment of its own', () => {
  test.each([
    ['.github/workflows/docs.yml', { 'astro.config.mjs': plugin }],
    ['docs/netlify.toml', { 'docs/astro.config.ts': `${plugin} verdicts({ root: '..' })` }],
  ])('keeps it, if it is in %s', async (path, files) => {
    const { action, notes } = await setUp({
      ...files,
      'verdicts.yaml': settings,
      [path]: 'uses: actions/deploy-pages@v4',
    });
    expect(action.inputs['pages-branch'].default).toBe('');
    expect(notes).toContain(`${path} deploys this site`);
    const manual = readFileSync(join(repository, 'docs/ci.md'), 'utf8');
    expect([notes, manual]).toEqual(Array(2).fill(expect.stringContaining('with: { step: results }')));
  });
});
