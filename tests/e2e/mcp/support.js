import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadProject } from '../../../src/config/load.ts';
import { runSideBySide } from '../../../src/record/side-by-side.ts';
import { runTarget } from '../../../src/record/target.ts';
import { loadReport } from '../../../src/report/report.ts';
import { bundledSuite } from '../../support/bundled.js';
import { makeFolder, repository, verdicts } from '../../support/cli.js';

export const versions = ['2025-11-25', '2026-07-28'];

/** A command that runs a script of this repository. */
export const node = (script, ...args) =>
  [`"${process.execPath}" "${join(repository, script)}"`, ...args].join(' ');
export const subject = (name, ...args) => node(`tests/fixtures/subjects/${name}.js`, ...args);

// Most tests run the suite for a few scenarios, and would spend half of their time loading its packages.
const suite = { path: await bundledSuite() };

export const server = (settings) => ({
  format: 'mcp',
  role: 'server',
  protocol: versions[0],
  suite,
  ...settings,
});
export const client = (settings) => ({ ...server(settings), role: 'client' });

export function project(targets, files) {
  return makeFolder({ 'verdicts.yaml': JSON.stringify({ targets }), ...files });
}

/** The targets of a project's Report by id, each with `scenario(id)` and `check(scenario, id)`. */
export async function status(folder) {
  const report = JSON.parse(JSON.stringify(await loadReport(await loadProject(folder))));
  const entries = report.targets.map((target) => {
    const scenario = (id) => target.scenarios.find((each) => each.id === id);
    const check = (id, checkId) => scenario(id).checks.find((each) => each.id === checkId);
    return [target.id, { ...target, scenario, check }];
  });
  return Object.fromEntries(entries);
}

/** Runs the targets through the command. */
export async function runCommand(targets, { folder = project(targets), env, command = verdicts } = {}) {
  const { exitCode, stdout, stderr } = await command(folder, ['run'], { env });
  expect(exitCode, stderr).toBe(0);
  return { folder, output: stdout + stderr, targets: await status(folder) };
}

/** Runs the targets in this process, several at a time. Unlike the command, it runs none again after a time-out. */
export async function run(targets, { folder = project(targets), jobs = 3 } = {}) {
  const loaded = await loadProject(folder);
  const options = { interrupt: new AbortController().signal, progress() {} };
  await runSideBySide(
    loaded.targets,
    jobs,
    async (target) => void (await runTarget(loaded, target, options)).record(),
  );
  return { folder, targets: await status(folder) };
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
