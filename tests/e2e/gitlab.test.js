import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cliPath, userEnvironment } from '../support/cli.js';
import { serveForTest } from '../support/http.js';
import { makeProject } from '../support/project.js';
import { docBlocks } from '../support/site.js';

const recipe = parse(docBlocks('ci.md', 'yaml').find((text) => text.includes('CI_PAGES_URL')));

test('the GitLab recipe publishes a target that could not run as blocked, and shows a failed comparison', async () => {
  const project = makeProject({
    targets: { unit: { format: 'tap', command: 'true', env: { A: '${UNSET}' } } },
  });
  // The last pipeline's pass, from the cache.
  await project.record({ a: 'pass' });
  const CI_PAGES_URL = await serveForTest((_, response) => response.writeHead(404).end());
  async function job(name) {
    const script = [`verdicts() { node "${cliPath}" "$@"; }`, ...recipe[name].script].join('\n');
    const env = { ...userEnvironment(), CI: 'true', GITLAB_CI: 'true', CI_PAGES_URL };
    const options = { cwd: project.root, env, extendEnv: false, reject: false };
    return (await execa('bash', ['-eo', 'pipefail', '-c', script], options)).exitCode;
  }
  expect([await job('run'), await job('gate'), await job('compare'), await job('pages')]).toEqual([
    0, 1, 2, 0,
  ]);
  expect([recipe.compare.allow_failure, recipe.pages.needs]).toEqual([{ exit_codes: 1 }, ['run']]);
  expect(JSON.parse(readFileSync(join(project.root, 'public/status.json'), 'utf8')).targets).toMatchObject([
    { verdict: 'blocked', reason: { code: 'not-run' } },
  ]);
});
