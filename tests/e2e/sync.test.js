import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, verdicts } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const marked = (directive) => `# Acme\n\n<!-- verdicts:start ${directive} -->\n<!-- verdicts:end -->\n`;
const read = ({ root }, path) => readFileSync(join(root, path), 'utf8');

test.each([
  ['in a repository', commitAll],
  ['in a plain folder', () => {}],
])('sync fills the project’s documents %s, and --check follows the results', async (_, prepare) => {
  const others = {
    'vendor/verdicts.yaml': '',
    'vendor/README.md': marked('::nothing'),
    'dist/index.md': marked('::nothing'),
  };
  const project = makeProject(
    { site: 'https://acme.example/status' },
    { 'README.md': marked('::overview'), 'docs/a b.md': marked('::matrix'), ...others },
  );
  await prepare(project.root);
  await project.record({ a: 'pass' });
  const sync = (...args) => verdicts(project.root, ['sync', ...args]);

  expect(await sync('--check')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('README.md:3: ::overview is out of date'),
  });
  expect(read(project, 'README.md')).toBe(marked('::overview'));
  expect(await sync()).toMatchObject({
    exitCode: 0,
    stdout: 'README.md: updated (1 block)\ndocs/a b.md: updated (1 block)',
  });
  expect(read(project, 'docs/a b.md')).toContain(
    '| a | [passed](https://acme.example/status/evidence/unit/#s-a) |',
  );

  await project.record({ a: 'pass' }, { commit: 'f'.repeat(40) });
  expect((await sync('--check')).exitCode).toBe(0);
  await project.record({ a: 'fail' });
  expect((await sync('--check', 'README.md')).exitCode).toBe(1);
});

test('sync writes nothing while any document is wrong, and names each', async () => {
  const files = {
    'a.md': marked('::overview'),
    'b.md': marked(':verdict[nope]'),
    'c.md': Buffer.from(`\uFEFF${marked('::overview')}`, 'utf16le'),
  };
  const project = makeProject({}, { ...files, 'plain.md': 'Words.' });
  const { exitCode, stderr } = await verdicts(project.root, ['sync']);
  expect(exitCode).toBe(2);
  expect(stderr).toContain('b.md:3: :verdict names the unknown claim "nope"');
  expect(stderr).toContain('c.md: is not UTF-8 text');
  expect(read(project, 'a.md')).toBe(files['a.md']);
  expect(await verdicts(project.root, ['sync', 'plain.md'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('plain.md: has no block to fill'),
  });
});
