import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { previousBuild, publish } from '../../../src/starlight/publish.ts';
import { makeFolder, writeFiles } from '../../support/cli.js';
import { filesUnder } from '../../support/site.js';

/** Called before each change to the disk. It throws to stand for a failure. */
const disk = { before() {} };

beforeAll(() => {
  const names = ['renameSync', 'rmSync', 'rmdirSync', 'cpSync', 'writeFileSync', 'mkdirSync'];
  const real = Object.fromEntries(names.map((name) => [name, fs[name]]));
  for (const name of names) fs[name] = (...args) => (disk.before(name, ...args), real[name](...args));
  syncBuiltinESMExports();
  return () => {
    Object.assign(fs, real);
    syncBuiltinESMExports();
  };
});

const failure = (code) => Object.assign(new Error(code), { code });
const mine = { CNAME: 'acme.example', 'a/notes.txt': 'mine', '.git/HEAD': 'ref' };
const sites = {
  old: { 'index.html': 'old', 'a/index.html': 'old', 'gone/index.html': 'old', 'status.json': 'old' },
  new: { 'index.html': 'new', 'a/index.html': 'new', 'b/index.html': 'new', 'status.json': 'new' },
};

/** A project with the old site published, and files of the user's in it. */
function published() {
  const root = makeFolder();
  const dirs = Object.fromEntries(
    ['content', 'results', 'public', 'scratch'].map((name) => [name, join(root, name)]),
  );
  const project = { root, dirs };
  const out = join(root, 'dist');
  function build(site, before = () => {}, to = out) {
    const built = makeFolder(sites[site]);
    const previous = previousBuild(project, to, false);
    disk.before = before;
    try {
      publish(project, built, to, previous);
    } finally {
      disk.before = () => {};
    }
  }
  build('old');
  writeFiles(out, mine);
  function files() {
    const { '.verdicts-site': _list, ...rest } = filesUnder(out);
    return rest;
  }
  return { root, out, build, files };
}

const mounted = (out) => (name, from) => {
  if (name === 'renameSync' && from === out) throw failure('EBUSY');
};

test.each([
  ['an ordinary folder', () => () => {}],
  ['a mount point', mounted],
])('a build that is killed at any step leaves no mix in %s, and the next one mends it', (_kind, system) => {
  for (let survives = 0, isDone = false; !isDone; survives++) {
    const { out, build, files } = published();
    let steps = 0;
    try {
      // Once killed it changes nothing more, not even to clean up.
      build('new', (...call) => {
        if (steps++ >= survives) throw failure('KILLED');
        system(out)(...call);
      });
      isDone = true;
      expect(survives).toBeGreaterThan(4);
    } catch (error) {
      expect(error.code).toBe('KILLED');
    }
    const left = Object.entries(files()).filter(([path]) => !path.startsWith('.verdicts'));
    expect(['old', 'new'].filter((site) => left.some(([, text]) => text === site)).length).toBeLessThan(2);
    if (system !== mounted)
      expect([{}, { ...sites.old, ...mine }, { ...sites.new, ...mine }]).toContainEqual(files());

    build('new', system(out));
    expect(files()).toEqual({ ...sites.new, ...mine });
    if (isDone) expect(fs.existsSync(join(out, 'gone'))).toBe(false);
  }
});

test.each(['writeFileSync', 'cpSync'])('a full disk at %s is an error, and the old site stays', (full) => {
  const { build, files } = published();
  const before = (name) => {
    if (name === full) throw failure('ENOSPC');
  };
  expect(() => build('new', before)).toThrow('ENOSPC');
  expect(files()).toEqual({ ...sites.old, ...mine });
});

test('links, empty folders and the folder’s mode are kept', () => {
  const { root, out, build, files } = published();
  fs.symlinkSync('dist', join(root, 'link'));
  fs.symlinkSync('a', join(out, 'latest'));
  fs.mkdirSync(join(out, '.git/refs'));
  fs.chmodSync(out, 0o750);
  build('new', undefined, join(root, 'link'));
  expect(files()).toMatchObject({ ...sites.new, ...mine });
  expect([join(root, 'link'), join(out, 'latest')].map((path) => fs.readlinkSync(path))).toEqual([
    'dist',
    'a',
  ]);
  expect(fs.existsSync(join(out, '.git/refs'))).toBe(true);
  expect(fs.statSync(out).mode & 0o777).toBe(0o750);
});

test.each(['.', '..', 'content', 'results/site'])('refuses to build into "%s"', (path) => {
  const { root, build } = published();
  const before = filesUnder(root);
  expect(() => build('new', undefined, join(root, path))).toThrow('overlaps what the site is built from');
  expect(filesUnder(root)).toEqual(before);
});
