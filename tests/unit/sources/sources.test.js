import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadProject } from '../../../src/config/load.ts';
import { Checkout } from '../../../src/sources/checkout.ts';
import { commitAll, makeFolder, writeFiles } from '../../support/cli.js';
import { sourcesDigest } from '../../support/project.js';

const synced = (text) => `<!-- verdicts:start ::overview -->\n${text}\n<!-- verdicts:end -->\n`;
const config = (settings = '', target = '') =>
  `${settings}\ntargets:\n  unit:\n    format: junit\n    ${target}\n`;

async function digest(root, commit) {
  const project = await loadProject(root);
  return sourcesDigest(project, project.targets[0], commit);
}

test('by default the sources are the repository’s files, less Verdicts’ own files and synced documents', async () => {
  const root = makeFolder({
    'verdicts.yaml': config(),
    'app é.py': 'a\nb\n',
    'README.md': synced(1),
    'content/a.md': '1',
  });
  await commitAll(root);
  const first = await digest(root);
  writeFiles(root, {
    'verdicts.yaml': config('title: New'),
    'README.md': synced(2),
    'content/a.md': '2',
    'results/x': '',
    'stray.log': '',
  });
  expect(await digest(root)).toBe(first);
  expect(new Checkout(await loadProject(root)).state().dirty).toBe(false);
  writeFiles(root, { 'app é.py': 'a\r\nb\r\n' });
  expect(await digest(root)).toBe(first);
  writeFiles(root, { 'app é.py': 'a\nc\n' });
  expect(await digest(root)).not.toBe(first);
  expect(new Checkout(await loadProject(root)).state().dirty).toBe(true);
});

test.each([[''], ['sources: [../src]']])(
  'a commit’s digest is that of its checkout, from a subfolder too (%s)',
  async (settings) => {
    const repository = makeFolder({
      'site/verdicts.yaml': config(settings),
      'src/a.py': '1',
      'src/b.py': '2',
    });
    const root = join(repository, 'site');
    const commit = await commitAll(repository);
    const then = await digest(root);
    writeFiles(repository, { 'src/a.py': 'changed', 'src/c.py': '3' });
    rmSync(join(repository, 'src/b.py'));
    await commitAll(repository);
    expect(await digest(root)).not.toBe(then);
    expect(await digest(root, commit)).toBe(then);
    expect(await digest(root, 'f'.repeat(40))).toBeUndefined();
  },
);

test('a project that is reached through a link has the sources of its repository', async () => {
  const root = makeFolder({ 'site/verdicts.yaml': config(), 'src/a.c': '1' });
  await commitAll(root);
  const link = join(makeFolder(), 'link');
  symlinkSync(join(root, 'site'), link);
  const first = await digest(join(root, 'site'));
  expect([first, await digest(link)]).toEqual([expect.any(String), first]);
  writeFiles(root, { 'src/a.c': '2' });
  expect(await digest(link)).not.toBe(first);
});

test('globs see new files and a named build, and not ignored caches or exclusions', async () => {
  const files = { '.gitignore': '*.pyc\nbuild/\n', 'src/a.py': '1', 'build/server': '1' };
  const root = makeFolder({
    'verdicts.yaml': config('sources: [./src/**, build/server, "!**/*.txt"]'),
    ...files,
  });
  await commitAll(root);
  const seen = [await digest(root)];
  for (const file of ['src/a.pyc', 'src/notes.txt', 'src/new.py', 'build/server'])
    seen.push(await digest(writeFiles(root, { [file]: '2' })));
  expect(seen.map((each) => seen.indexOf(each))).toEqual([0, 0, 0, 3, 4]);
});

test('sources are unknown outside git, and for a service that runs elsewhere', async () => {
  expect(await digest(makeFolder({ 'verdicts.yaml': config(), 'a.py': '1' }))).toBeUndefined();
  const root = makeFolder({
    'verdicts.yaml': config('', 'url: http://127.0.0.1:1/\n    command: x'),
    'a.py': '1',
  });
  await commitAll(root);
  expect(await digest(root)).toBeUndefined();
});
