import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { loadProject } from '../../../src/config/load.ts';
import { comparingSources } from '../../../src/sources/compare.ts';
import { rememberBuild, siteFingerprint, unchangedBuild } from '../../../src/starlight/reuse.ts';
import { makeProject } from '../../support/project.js';

const hour = 3_600_000;
const noon = Date.parse('2030-01-01T12:00:00Z');
const settings = { sources: ['src/**'], logo: 'logo.svg', prose: { pages: ['README.md'] } };
const files = {
  'src/a.c': 'a',
  'logo.svg': 'a',
  'README.md': 'a',
  'content/a.md': 'a',
  'public/a': 'a',
  notes: 'a',
};

afterEach(() => vi.useRealTimers());

async function recorded(more) {
  vi.useFakeTimers({ now: noon, toFake: ['Date'] });
  const project = makeProject({ ...settings, ...more }, files);
  await project.record({ adds: 'pass' });
  async function fingerprint() {
    const loaded = await loadProject(project.root);
    return siteFingerprint(loaded, comparingSources(loaded));
  }
  return { project, fingerprint, before: await fingerprint() };
}

function editKeepingTime(project, path) {
  const { atime, mtime } = statSync(join(project.root, path));
  project.write({ [path]: 'b' });
  utimesSync(join(project.root, path), atime, mtime);
}

test.each([
  ['a new run', (project) => project.record({ adds: 'fail' })],
  ['a deleted run', (project) => rmSync(join(project.root, 'results'), { recursive: true })],
  ['a setting', (project) => project.configure({ ...settings, title: 'Other' })],
  ['a claim', (project) => project.claims([{ id: 'a', title: 'A', evidence: { target: 'unit' } }])],
  ['a new source', (project) => project.write({ 'src/b.c': 'b' })],
  ...['src/a.c', 'logo.svg', 'README.md', 'content/a.md', 'public/a'].map((path) => [
    `an edit of ${path} that keeps its size and time`,
    (project) => editKeepingTime(project, path),
  ]),
  ['a new day, on which a baseline entry may expire', () => vi.setSystemTime(noon + 12 * hour)],
])('%s calls for a new build', async (_name, change) => {
  const { project, fingerprint, before } = await recorded();
  await change(project);
  expect(await fingerprint()).not.toBe(before);
});

test('time and other files do not, until a run is older than maxAge', async () => {
  const { project, fingerprint, before } = await recorded({ maxAge: '3h' });
  project.write({ notes: 'b' });
  vi.setSystemTime(noon + hour);
  expect(await fingerprint()).toBe(before);
  vi.setSystemTime(noon + 3 * hour);
  expect(await fingerprint()).not.toBe(before);
});

test('a build is kept only while its files are untouched', async () => {
  const project = await loadProject(makeProject({}, { 'dist/index.html': 'failed' }).root);
  const { out } = project.dirs;
  const page = join(out, 'index.html');
  rememberBuild(project, out, { fingerprint: 'same', files: [page], built: { pages: 1 } });
  expect(unchangedBuild(project, out, 'same')).toEqual({ pages: 1 });
  expect(unchangedBuild(project, out, 'other')).toBeUndefined();
  expect(unchangedBuild(project, `${out}2`, 'same')).toBeUndefined();
  writeFileSync(page, `${readFileSync(page)}!`);
  expect(unchangedBuild(project, out, 'same')).toBeUndefined();
});
