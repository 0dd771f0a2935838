import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { commitAll, makeFolder, repository, verdicts } from '../../support/cli.js';
import { client, node, outcome, project, run, server, status, subject, versions } from './support.js';

const image = 'tools-call-image';
const small = (quirks, settings) =>
  server({ start: subject('small-server', quirks), scenarios: ['ping', image], ...settings });

// Begun first, since it mostly waits for npm.
const older = run({
  old: server({ suite: '0.1.16', protocol: versions, start: node('examples/mcp-server/http.js') }),
});
older.catch(() => undefined);

describe('retries and lists', () => {
  let targets;

  beforeAll(async () => {
    ({ targets } = await run({
      flaky: small('flaky-image', { retries: 2 }),
      wrong: small('wrong-image', { retries: 2 }),
      listed: small('', {
        protocol: '2026-07-28',
        scenarios: ['tools-list', 'ping', 'sep-2640-skills-manifest'],
      }),
      older: server({
        protocol: '2025-06-18',
        start: node('examples/mcp-server/http.js'),
        scenarios: ['ping', image],
      }),
      weak: small('', { protocol: '2026-07-28', scenarios: ['input-required-result-unsupported-methods'] }),
    }));
  });

  test('only what failed is run again, and both attempts are kept', () => {
    const { scenario, run } = targets.flaky;
    expect(scenario(image)).toMatchObject({
      verdict: 'passed',
      retry: { attempts: 2, failures: [{ check: image }] },
    });
    expect(scenario(image).evidence).toHaveLength(2);
    expect(run.evidence.map(({ path }) => path)).toEqual(expect.arrayContaining(scenario(image).evidence));
    expect(scenario('ping').retry).toBeUndefined();
  });

  test('a defect outlasts its retries', () => {
    expect(targets.wrong.scenario(image)).toMatchObject({ verdict: 'failed', retry: { attempts: 3 } });
  });

  test('a list may name a scenario of another version, or one that is in no requirement set', () => {
    expect(targets.listed.scenarios.map(outcome)).toEqual([
      'passed',
      'not-applicable',
      'capability-not-declared',
    ]);
  });

  test('an older version is tested on the wire, although the suite asks for a newer one', () => {
    expect(targets.older.scenarios.map(outcome)).toEqual(['passed', 'passed']);
  });

  test('a weak scenario does not pass alone', () => {
    expect(targets.weak.scenarios.map(outcome)).toEqual(['inconclusive']);
  });
});

test('a mistyped cwd is refused, and nothing is recorded', async () => {
  const folder = project({ it: server({ stdio: 'cat', cwd: 'nowhere' }) });
  expect(await verdicts(folder, ['run'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('nowhere'),
  });
  expect(existsSync(join(folder, 'results'))).toBe(false);
});

describe('a local build', () => {
  let targets;
  let commit;

  /** A copy of the suite with its program changed. */
  function build(change = (program) => program) {
    const folder = join(makeFolder(), 'suite');
    cpSync(join(repository, 'node_modules/@modelcontextprotocol/conformance'), folder, { recursive: true });
    symlinkSync(join(repository, 'node_modules'), join(folder, '../node_modules'));
    const program = join(folder, 'dist/index.js');
    writeFileSync(program, change(readFileSync(program, 'utf8')));
    return folder;
  }

  beforeAll(async () => {
    const local = build();
    commit = await commitAll(local);
    const otherMkdir = build((program) =>
      program.replaceAll(/\w+\.mkdir\(/g, "process.getBuiltinModule('fs').mkdirSync("),
    );
    const otherSpawn = build((program) => program.replace('{spawn as ', '{execFile as '));
    ({ targets } = await run({
      local: small('', { suite: { path: local } }),
      unbuilt: small('', { suite: { path: 'nowhere' } }),
      mkdir: small('', { suite: { path: otherMkdir }, scenarios: ['ping'] }),
      spawn: client({ suite: { path: otherSpawn }, command: 'true', scenarios: ['initialize'] }),
    }));
  });

  test('is run, and its commit recorded', () => {
    expect(targets.local.run.suite.commit).toBe(commit);
    expect(targets.local.counts.scenarios.passed).toBe(2);
    expect(targets.unbuilt.blockedBy).toEqual({ 'needs-infrastructure': 2 });
  });

  test.each([
    ['mkdir', 'started a scenario unnoticed'],
    ['spawn', 'did not let Verdicts run the client'],
  ])('on which the hook into %s is silent gives no result', (name, words) => {
    expect(targets[name].incomplete).toEqual({ code: 'no-suite', detail: expect.stringContaining(words) });
    expect(targets[name].scenarios.map(({ verdict, checks }) => [verdict, checks])).toEqual([
      ['blocked', []],
    ]);
  });
});

test('an older version is installed on demand, and is not needed to judge its run', async () => {
  const { folder, targets } = await older;
  const { run: recorded, counts } = targets['old@2025-11-25'];
  expect(recorded.suite.version).toBe('0.1.16');
  expect(counts.scenarios).toEqual({ passed: 30, failed: 0, blocked: 0 });
  expect(outcome(targets['old@2026-07-28'])).toBe('no-suite');

  rmSync(join(folder, '.verdicts'), { recursive: true });
  expect((await status(folder))['old@2025-11-25'].counts).toEqual(counts);
  await verdicts(folder, ['check']);
  expect(existsSync(join(folder, '.verdicts/suites'))).toBe(false);
});
