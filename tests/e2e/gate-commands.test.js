import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { verdicts } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const baselineOf = ({ root }) => readFileSync(join(root, 'content/baseline.yaml'), 'utf8');
const suite = (version) => ({ suite: { name: 'suite', version } });

describe('verdicts check', () => {
  test('names each cause and its remedy, and annotates under GitHub Actions', async () => {
    const project = makeProject({}, { 'content/index.md': '- Passed\n' });
    await project.record({
      a: { a: { outcome: 'failure', message: '\u001b[31m100%\n::error::forged' } },
      b: 'skip',
    });
    const { exitCode, stdout } = await verdicts(project.root, ['check'], { env: { GITHUB_ACTIONS: 'true' } });
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/Failed, and not in the baseline \(1\)\n {2}unit a\n.*\n {2}Remedy: /);
    expect(stdout).toContain(
      '::error title=Failed%2C and not in the baseline::unit a: 100%25↵::error::forged',
    );
    expect(stdout).toContain('::error file=content/index.md,line=1,title=Typed status::');
    expect(stdout).not.toContain('\u001b');
  });

  test('is red for a typed status alone', async () => {
    const project = makeProject({}, { 'content/index.md': '- Passed\n' });
    await project.record({ a: 'pass' });
    expect((await verdicts(project.root, ['check'])).exitCode).toBe(1);
    project.write({ 'content/index.md': 'Hello.\n' });
    expect((await verdicts(project.root, ['check'])).exitCode).toBe(0);
  });

  test('writes JUnit that reads back to the same counts', async () => {
    const project = makeProject();
    await project.record({ '<a>&"\u0000': 'pass', b: 'fail', c: 'skip' });
    await verdicts(project.root, ['check', '--junit', 'reports/out.xml']);
    const { stdout } = await verdicts(project.root, [
      'read',
      'reports/out.xml',
      '--format',
      'junit',
      '--json',
    ]);
    expect(JSON.parse(stdout).targets[0].counts.scenarios).toEqual({ passed: 1, failed: 1, blocked: 1 });
  });
});

test.each(['status', 'check', 'baseline'])(
  'verdicts %s refuses an edited run, naming the file',
  async (command) => {
    const project = makeProject();
    const file = join((await project.record({ a: 'fail' })).folder, 'facts.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace('failure', 'success'));
    const { exitCode, stdout, stderr } = await verdicts(project.root, [command]);
    expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
    expect(stderr).toMatch(/^results\/unit\/.*\/facts\.json: no longer matches its digest/);
  },
);

describe('verdicts baseline', () => {
  test('writes an entry for each check, and a failure stays red until its reason is written', async () => {
    const project = makeProject();
    const gpu = { outcome: 'untested', message: 'Needs a GPU: none here' };
    await project.record({ 'mul[2*3]': 'fail', many: { x: 'pass', y: 'fail', z: gpu } }, suite('1.0'));
    expect((await verdicts(project.root, ['baseline'])).exitCode).toBe(0);
    expect(parse(baselineOf(project))).toMatchObject([
      { scenario: 'mul[2\\*3]', expect: 'failed', reason: '', reviewedOn: '1.0' },
      { scenario: 'many', check: 'y', expect: 'failed' },
      { scenario: 'many', check: 'z', expect: 'blocked', reason: 'Needs a GPU: none here' },
    ]);
    expect(await project.causes()).toEqual(['needs-reason']);
    project.write({
      'content/baseline.yaml': baselineOf(project).replaceAll('reason: ""', 'reason: Known.'),
    });
    expect(await project.causes()).toEqual([]);

    await project.record({ 'mul[2*3]': 'fail', many: { x: 'pass', y: 'fail', z: gpu } }, suite('2.0'));
    await verdicts(project.root, ['baseline']);
    expect(await project.causes()).toEqual(['needs-review']);
    await verdicts(project.root, ['baseline', '--reviewed']);
    expect(await project.causes()).toEqual([]);
  });

  const kept =
    '- target: unit   # mine\n  scenario: b\n  expect: failed\n  class: known-bug\n  reason: >-\n    Folded\n    text.\n';
  const fixed = '- { target: unit, scenario: a, expect: failed, class: known-bug, reason: Known. }\n';
  const written = `# Header\n\n# About parsing\n${fixed}\n# About b\n${kept}# The end\n`;

  test('drops what now passes, and leaves every other byte alone', async () => {
    const project = makeProject({}, { 'content/baseline.yaml': written.replaceAll('\n', '\r\n') });
    await project.record({ a: 'pass', b: 'fail' });
    await verdicts(project.root, ['baseline']);
    expect(baselineOf(project)).toBe(written.replace(fixed, '').replaceAll('\n', '\r\n'));
  });

  test('binds entries of either style to the suite version', async () => {
    const project = makeProject({}, { 'content/baseline.yaml': written });
    await project.record({ a: 'fail', b: 'fail' }, suite('1.0'));
    await verdicts(project.root, ['baseline']);
    expect(parse(baselineOf(project))).toEqual(
      parse(written).map((entry) => ({ ...entry, reviewedOn: '1.0' })),
    );
  });

  test('keeps entries through a run that tested nothing', async () => {
    const project = makeProject({}, { 'content/baseline.yaml': written });
    await project.record({}, { blocked: { code: 'subject-unreachable', detail: 'It exited.' } });
    await verdicts(project.root, ['baseline']);
    expect(baselineOf(project)).toContain(written);
  });

  test('narrows an entry for all platforms to those that still need it', async () => {
    const targets = { unit: { format: 'junit', platform: ['linux', 'macos'] } };
    const project = makeProject({ targets }, { 'content/baseline.yaml': kept });
    await project.record({ b: 'pass' }, { target: 'unit@linux' });
    await project.record({ b: 'fail' }, { target: 'unit@macos' });
    await verdicts(project.root, ['baseline']);
    expect(baselineOf(project)).toBe(kept.replace('unit ', '"unit@macos" '));
  });

  test('fills an empty list', async () => {
    const project = makeProject({}, { 'content/baseline.yaml': '# Mine\n[]\n' });
    await project.record({ a: 'skip', b: 'pass' });
    await verdicts(project.root, ['baseline']);
    expect(baselineOf(project)).toMatch(/^# Mine\n/);
    expect(await project.causes()).toEqual([]);
  });
});
