import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { replaceFile } from '../../../src/store/replace-file.ts';
import { scratchFolder } from '../../../src/store/scratch.ts';
import { makeFolder } from '../../support/cli.js';

const projectIn = (root) => ({ dirs: { scratch: join(root, '.verdicts') } });

test('a replaced file keeps its mode, and a link to it stays a link', () => {
  const root = makeFolder({ 'docs/a.md': 'old' });
  chmodSync(join(root, 'docs/a.md'), 0o640);
  symlinkSync('docs/a.md', join(root, 'README.md'));
  replaceFile(projectIn(root), join(root, 'README.md'), 'new');
  expect(readFileSync(join(root, 'docs/a.md'), 'utf8')).toBe('new');
  expect(statSync(join(root, 'docs/a.md')).mode & 0o777).toBe(0o640);
  expect(lstatSync(join(root, 'README.md')).isSymbolicLink()).toBe(true);
});

test('a write that the system cuts short is an error, and leaves the file and no draft', async () => {
  const root = makeFolder({ 'README.md': 'old' });
  const module = new URL('../../../src/store/replace-file.ts', import.meta.url).href;
  const code = `import { replaceFile } from '${module}';
    replaceFile({ dirs: { scratch: '.verdicts' } }, 'README.md', 'x'.repeat(100000));`;
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, '--input-type=module', '-e', code];
  expect((await execa('sh', limited, { cwd: root, reject: false })).stderr).toContain('EFBIG');
  expect(readFileSync(join(root, 'README.md'), 'utf8')).toBe('old');
  expect(readdirSync(root, { recursive: true }).sort()).toEqual([
    '.verdicts',
    '.verdicts/.gitignore',
    'README.md',
  ]);
});

test('a .gitignore that a full disk left empty is written again, since the folder holds raw logs', () => {
  const root = makeFolder({ '.verdicts/.gitignore': '' });
  scratchFolder(projectIn(root));
  expect(readFileSync(join(root, '.verdicts/.gitignore'), 'utf8')).toBe('*\n');
});
