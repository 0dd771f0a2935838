import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadProject } from '../../../src/config/load.ts';
import { runTarget } from '../../../src/record/target.ts';
import { loadReport, reportOfUnstored } from '../../../src/report/report.ts';
import { loadFormat } from '../../../src/suites/index.ts';
import { makeFolder, repository } from '../../support/cli.js';
import { verdictsOf } from './reading.js';

const config = (format, more = '') => `targets:\n  unit:\n    format: ${format}\n${more}`;

/** Reads the file `report.txt` of a project with these files. */
async function read(files) {
  const root = makeFolder({ 'verdicts.yaml': config('./reader.mjs'), 'report.txt': 'a', ...files });
  const [target] = (await loadProject(root)).targets;
  const reading = await (await loadFormat(target.format)).read([join(root, 'report.txt')], target, root);
  return (await reportOfUnstored([{ target, ...reading }], root)).targets[0];
}
const reader = (body) => `export default { extensions: ['.txt'], ${body} };`;

describe('the reader for go test, on output of Go 1.26', () => {
  const go = (text) =>
    read({
      'reader.mjs': readFileSync(join(repository, 'examples/go-test/go-test.mjs')),
      'report.txt': text,
    });
  const output = (name) => readFileSync(join(repository, `tests/fixtures/go-test/${name}.jsonl`), 'utf8');

  test('gives passes, skips and failures, with their messages', async () => {
    const { scenarios, incomplete } = await go(`go: downloading\n${output('ok')}${output('fails')}`);
    expect(verdictsOf(scenarios)).toEqual({
      'example.com/slug > TestMake': 'passed',
      'example.com/slug > TestMake/spaces': 'passed',
      'example.com/slug > TestMake/punctuation': 'passed',
      'example.com/slug > TestAccents': 'skipped',
      'example.com/slug/fails > TestSum': 'failed',
      'example.com/slug/fails > TestSum/two': 'failed',
    });
    expect(scenarios.find(({ id }) => id.endsWith('/two')).checks[0].message).toBe(
      'a_test.go:3: got 3, want 4',
    );
    expect(incomplete).toBeUndefined();
  });

  test.each([
    ['panics', /TestA: panic: assignment/],
    ['broken', /undefined: nope/],
    ['exits', /TestA did not finish/],
  ])('a package that %s makes the run incomplete', async (name, detail) => {
    expect((await go(output('ok') + output(name))).incomplete.detail).toMatch(detail);
  });

  test('output that is cut short is incomplete, or refused by line', async () => {
    const lines = output('ok').trimEnd().split('\n');
    expect((await go(lines.slice(0, -1).join('\n'))).incomplete.detail).toMatch(/did not finish/);
    await expect(go(`${lines[0]}\n${lines[1].slice(0, 30)}`)).rejects.toThrow(
      /report\.txt:2: this event is cut/,
    );
  });
});

test.each([
  [
    reader(`read: () => ({ tests: [{ id: 'a', outcome: 'passed' }] })`),
    /`tests\[0\]\.outcome` cannot be "passed"/,
  ],
  [
    reader(`read: () => ({ tests: [{ id: 'a', outcome: 'success', verdict: 'passed' }] })`),
    /unknown key "verdict"/,
  ],
  [reader(`read: async () => ({ tests: [] })`), /must not be async/],
  [reader(`read() { throw new Error('No header'); }`), /report\.txt: No header/],
  ['export const read = 1;', /is no reader/],
  ['export default {', /cannot be loaded/],
])('a faulty reader is named (%#)', async (source, message) => {
  await expect(read({ 'reader.mjs': source })).rejects.toThrow(message);
});

test('a package gets the target’s options, and of two tests with one id the worse counts', async () => {
  const { scenarios } = await read({
    'verdicts.yaml': config('acme-format', '    options: { second: failure }\n'),
    'node_modules/acme-format/package.json': '{ "type": "module", "exports": { "import": "./main.js" } }',
    'node_modules/acme-format/main.js': reader(
      `read: (id, { options }) => ({ tests: [{ id, outcome: 'success' }, { id, outcome: options.second }] })`,
    ),
  });
  expect(verdictsOf(scenarios)).toEqual({ a: 'failed' });
});

test('the manual’s reader runs, and its run is judged without it', async () => {
  const manual = readFileSync(join(repository, 'docs/custom-formats.md'), 'utf8');
  const root = makeFolder({
    'verdicts.yaml': config('./lines.mjs', `    command: printf 'ok adds\\nskip divides\\ndone\\n'\n`),
    'lines.mjs': /```js\n(.*?)```/s.exec(manual)[1],
  });
  const project = await loadProject(root);
  const run = () =>
    runTarget(project, project.targets[0], { interrupt: new AbortController().signal, progress() {} });
  (await run()).record();
  rmSync(join(root, 'lines.mjs'));
  const { targets } = await loadReport(await loadProject(root), { ignoreStaleness: true });
  expect(verdictsOf(targets[0].scenarios)).toEqual({ adds: 'passed', divides: 'skipped' });
  await expect(run()).rejects.toThrow('the format ./lines.mjs is not there');
});
