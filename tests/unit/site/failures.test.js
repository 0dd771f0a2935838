import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { loadProject } from '../../../src/config/load.ts';
import { ingest } from '../../../src/record/ingest.ts';
import { gateText } from '../../../src/terminal/gate.ts';
import { statusText } from '../../../src/terminal/status.ts';
import { makeProject } from '../../support/project.js';
import { render } from '../../support/views.js';
import { read } from '../suites/reading.js';

const mapping = {
  ...{ id: 'id', outcome: 'ok', outcomes: { true: 'passed', false: 'failed' } },
  ...{ expected: 'want', actual: 'got', evidence: 'seen' },
};
const results = [
  { id: 'spaces', ok: false, want: 'a  b\n', got: 'a\u00a0b' },
  { id: 'receipt', ok: true, want: 1, got: 1, seen: { status: 409 } },
];

let report, site;
beforeAll(async () => {
  const targets = {
    unit: { format: 'junit' },
    own: { format: 'json', mapping },
    old: { format: 'junit', control: 'unit' },
  };
  const project = makeProject({ targets }, { 'r.json': JSON.stringify(results) });
  await project.record({
    tabs: { test: { outcome: 'failure', message: 'expected <a\t b\nc> but was <a b c>' } },
    schema: { valid: { outcome: 'failure', description: 'Every message is valid' } },
  });
  const loaded = await loadProject(project.root);
  await ingest(loaded, loaded.targets[1], [join(project.root, 'r.json')], {
    command: 'node suite.mjs --all',
  });
  [report, site] = [await project.report(), await render(project)];
});

test('the terminal keeps the whitespace of values', () => {
  for (const text of [statusText(report), gateText(report, [])]) {
    expect(text).toContain('expected <a⇥ b↵c> but was <a b c>');
    expect(text).toContain('expected: "a  b\\n"↵actual:   "a\\u00a0b"');
  }
});

test('the evidence page shows the values and the evidence that a mapping names', () => {
  const page = site.file('evidence/own.md');
  expect(page).toContain('expected: "a  b\\n"');
  expect(page).toContain('"status": 409');
  expect(page).not.toContain('expected: 1');
});

test('a failed check is not captioned with its description alone', () => {
  for (const text of [statusText(report), gateText(report, []), site.text('evidence/unit')])
    expect(text.match(/.{0,16}Every message is valid/g)).toEqual(['What it checks: Every message is valid']);
});

test('“Reproduce it” gives an ingest’s command, and includes controls', () => {
  expect(site.file('conformance.md')).toMatch(
    /node suite\.mjs --all\n *verdicts ingest own RESULTS\n *verdicts ingest old RESULTS/,
  );
});

test('TAP keeps the spaces at the end of a value’s lines, and long values say where they differ', async () => {
  const message = async (yaml) =>
    (await read('tap', `1..1\nnot ok 1 a\n  ---\n${yaml}\n  ...\n`)).scenarios[0].checks[0].message;
  expect(await message('  expected: |\n    a  \n  actual: [a]')).toBe('expected: "a  \\n"\nactual:   ["a"]');
  const long = 'word '.repeat(400);
  expect(await message(`  wanted: ${long}a\n  found: ${long}b`)).toContain('first differ at character 2002');
});
