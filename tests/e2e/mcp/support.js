import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { makeFolder, repository, verdicts } from '../../support/cli.js';

export const versions = ['2025-11-25', '2026-07-28'];

/** A command that runs a script of this repository. */
export const node = (script, ...args) =>
  [`"${process.execPath}" "${join(repository, script)}"`, ...args].join(' ');
export const subject = (name, ...args) => node(`tests/fixtures/subjects/${name}.js`, ...args);

export const server = (settings) => ({ format: 'mcp', role: 'server', protocol: versions[0], ...settings });
export const client = (settings) => ({ ...server(settings), role: 'client' });

export function project(targets, files) {
  return makeFolder({ 'verdicts.yaml': JSON.stringify({ targets }), ...files });
}

/** The targets of a project's Report by id, each with `scenario(id)` and `check(scenario, id)`. */
export async function status(folder) {
  const { stdout, stderr } = await verdicts(folder, ['status', '--json']);
  expect(stderr).toBe('');
  const entries = JSON.parse(stdout).targets.map((target) => {
    const scenario = (id) => target.scenarios.find((each) => each.id === id);
    const check = (id, checkId) => scenario(id).checks.find((each) => each.id === checkId);
    return [target.id, { ...target, scenario, check }];
  });
  return Object.fromEntries(entries);
}

export async function run(targets, { folder = project(targets), env } = {}) {
  const { exitCode, stdout, stderr } = await verdicts(folder, ['run'], { env });
  expect(exitCode, stderr).toBe(0);
  return { folder, output: stdout + stderr, targets: await status(folder) };
}

/** `passed`, `failed`, or the code of the reason. */
export const outcome = (result) => result.reason?.code ?? result.verdict;

export function idsOf(target, wanted) {
  return target.scenarios.filter((each) => outcome(each) === wanted).map(({ id }) => id);
}

/** All the text under `results/`. */
export function stored(folder) {
  return readdirSync(join(folder, 'results'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
}
