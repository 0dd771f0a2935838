import { cpSync, existsSync, readdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { listRuns, verifyRun } from '../../src/store/read.ts';
import { makeFolder, spawnVerdicts, verdicts } from '../support/cli.js';
import { makeProject } from '../support/project.js';

/** A project with one run for each of these ages in days, oldest first. */
async function withRuns(...ages) {
  const project = makeProject();
  const folders = [];
  for (const days of ages) {
    const startedAt = new Date(Date.now() - days * 86_400_000).toISOString();
    folders.push((await project.record({ a: 'pass' }, { startedAt })).folder);
  }
  const left = () => ages.filter((_, index) => existsSync(folders[index]));
  return {
    root: project.root,
    folders,
    left,
    prune: (...args) => verdicts(project.root, ['prune', ...args]),
  };
}

test.each([
  [
    ['--keep', '2'],
    [20, 10],
  ],
  [
    ['--keep', '9'],
    [40, 30, 20, 10],
  ],
  [
    ['--older-than', '35d'],
    [30, 20, 10],
  ],
  [['--older-than', '1d'], [10]],
  [
    ['--keep', '3', '--older-than', '15d'],
    [30, 20, 10],
  ],
  [
    ['--keep', '1', '--older-than', '25d'],
    [20, 10],
  ],
])('%j leaves the runs aged %j', async (args, ages) => {
  const { prune, left, root } = await withRuns(40, 30, 20, 10);
  expect((await prune(...args)).exitCode).toBe(0);
  expect(left()).toEqual(ages);
  expect(readdirSync(join(root, 'results'))).toEqual(['unit']);
});

test('--dry-run lists what the real thing deletes, and deletes nothing', async () => {
  const { prune, left } = await withRuns(3, 2, 1);
  const preview = await prune('--keep', '1', '--dry-run');
  expect(left()).toEqual([3, 2, 1]);
  expect(preview.stdout).toMatch(/^(results\/unit\/\S+\n){2}Would delete 2 runs\.$/);
  expect((await prune('--keep', '1')).stdout).toBe(preview.stdout.replace('Would delete', 'Deleted'));
});

test.each([
  [[]],
  [['--keep', '0']],
  [['--keep', '1.5']],
  [['--older-than', '30']],
  [['uint', '--keep', '1']],
])('%j is bad usage', async (args) => {
  const { prune, left } = await withRuns(2, 1);
  expect((await prune(...args)).exitCode).toBe(2);
  expect(left()).toEqual([2, 1]);
});

test('it keeps and names what is edited, added to or linked, and what is no run', async () => {
  const { prune, left, folders, root } = await withRuns(5, 4, 3, 2, 1);
  writeFileSync(join(folders[0], 'facts.json'), 'edited');
  writeFileSync(join(folders[1], 'notes.md'), 'mine');
  const elsewhere = join(makeFolder(), 'run');
  renameSync(folders[2], elsewhere);
  symlinkSync(elsewhere, folders[2], 'junction');
  writeFileSync(join(root, 'results/unit/README.md'), 'mine');

  const { exitCode, stderr } = await prune('--keep', '1');
  expect(exitCode).toBe(2);
  for (const words of ['facts.json: no longer matches', 'notes.md: is no part', 'is a link'])
    expect(stderr).toContain(words);
  expect(left()).toEqual([5, 4, 3, 1]);
  expect(existsSync(join(root, 'results/unit/README.md'))).toBe(true);
});

test('nothing is deleted behind a damaged current run', async () => {
  const { prune, left, folders } = await withRuns(2, 1);
  writeFileSync(join(folders[1], 'facts.json'), 'edited');
  expect((await prune('--keep', '1')).exitCode).toBe(2);
  expect(left()).toEqual([2, 1]);
});

const killer = `
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
let writes = Number(process.env.WRITES);
const step = () => writes-- === 0 && process.kill(process.pid, 'SIGKILL');
const { rmSync, readdirSync } = fs;
for (const name of ['mkdtempSync', 'writeFileSync', 'renameSync']) {
  const real = fs[name];
  fs[name] = (...args) => (step(), real(...args));
}
// A recursive removal goes file by file, and can be cut short too.
fs.rmSync = (path, options) => {
  const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { parentPath, name } of files) (step(), rmSync(parentPath + '/' + name));
  rmSync(path, options);
};
syncBuiltinESMExports();`;

test('kill -9 before each write leaves every visible run whole, and the next prune finishes the work', async () => {
  const { root } = await withRuns(3, 2, 1);
  const hook = pathToFileURL(join(makeFolder({ 'killer.mjs': killer }), 'killer.mjs')).href;
  const seen = new Set();
  let lastKilled;
  for (let writes = 0; ; writes++) {
    const copy = makeFolder();
    cpSync(root, copy, { recursive: true });
    const env = { WRITES: String(writes), NODE_OPTIONS: `--import=${hook}` };
    const { signal } = await spawnVerdicts(copy, ['prune', '--keep', '1'], { env });
    const names = readdirSync(join(copy, 'results/unit'));
    const runs = listRuns(join(copy, 'results'), 'unit').filter(verifyRun);
    expect(runs).toHaveLength(names.length);
    if (!signal) break;
    seen.add(runs.length);
    lastKilled = copy;
  }
  expect([...seen]).toEqual([3, 2, 1]);
  expect(readdirSync(join(lastKilled, 'results'))).toHaveLength(2);
  await verdicts(lastKilled, ['prune', '--keep', '1']);
  expect(readdirSync(join(lastKilled, 'results'))).toEqual(['unit']);
}, 90_000);
