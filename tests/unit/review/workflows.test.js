import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { githubFiles } from '../../../src/github/workflows.ts';
import { loadProject } from '../../../src/config/load.ts';
import { commitAll, git, makeFolder, repository, writeFiles } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';

let root, action, main, review;

beforeAll(async () => {
  ({ root } = makeProject());
  await commitAll(root);
  const files = githubFiles(await loadProject(root));
  writeFiles(root, files);
  [action, main, review] = Object.values(files).map((text) => parse(text));
});

test('actionlint accepts the workflows, and the action’s steps', async () => {
  // It looks inside no composite action, so the steps are given to it as a reusable workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { all: { 'runs-on': 'ubuntu-latest', steps: action.runs.steps } },
  };
  writeFiles(root, { '.github/workflows/steps.yml': stringify(steps, { lineWidth: 0 }) });
  const { stdout, stderr } = await execa('actionlint', ['-verbose'], { cwd: root });
  expect(stdout).toBe('');
  expect(stderr).toContain('Found 0 errors in 3 files');
});

test('no script has an expression in it, where a branch’s name could become code', () => {
  expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
});

test('a job that can write never has a pull request’s code', () => {
  expect(main.permissions).toEqual({ contents: 'read' });
  const writers = Object.entries(main.jobs).filter(([, job]) => job.permissions);
  expect(writers).toMatchObject([
    ['deploy', { if: expect.stringContaining("github.event_name != 'pull_request'") }],
  ]);
  expect(review.permissions).toEqual({});
  for (const { steps } of Object.values(review.jobs)) {
    expect(steps[0].with).toEqual({ ref: '${{ github.event.repository.default_branch }}' });
  }
});

test('the action gets this version, and the project’s branch and folders', async () => {
  const top = makeFolder({
    'status/verdicts.yaml': 'dirs: { results: runs }\ntargets: { unit: { format: junit } }',
  });
  await git(top, 'init', '--quiet', '--initial-branch=trunk');
  const files = githubFiles(await loadProject(join(top, 'status')));
  const { version } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  expect(parse(files['../.github/actions/verdicts/action.yml']).inputs).toMatchObject({
    package: { default: `starlight-verdicts@${version}` },
    'working-directory': { default: 'status' },
    results: { default: 'runs' },
  });
  expect(parse(files['../.github/workflows/verdicts.yml']).on.push.branches).toEqual(['trunk']);
});
