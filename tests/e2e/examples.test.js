import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, test } from 'vitest';
import { makeFolder, repository, verdicts } from '../support/cli.js';

const GENERATED = ['results', 'dist', '.verdicts'];

/** A copy of an example project without its recorded runs, so that every verdict is measured here. */
function copyExample(name) {
  const root = makeFolder();
  const filter = (path) => !GENERATED.includes(basename(path));
  cpSync(join(repository, 'examples', name), root, { recursive: true, filter });
  return root;
}

async function succeed(root, ...commands) {
  for (const command of commands) {
    const { exitCode, stdout, stderr } = await verdicts(root, [command]);
    expect(exitCode, `${command}: ${stdout}\n${stderr}`).toBe(0);
  }
}

const read = (root, path) => readFileSync(join(root, path), 'utf8');
const byId = (items) => Object.fromEntries(items.map((item) => [item.id, item]));
const lineWith = (page, words) => page.split('\n').find((line) => line.includes(words));
const sectionOf = (page, heading) => page.split('\n## ').find((section) => section.startsWith(heading));

/** Runs a copy of an example with one fault put in, expects a red gate, and returns the ids that failed. */
async function failuresWith(name, path, before, after) {
  const root = copyExample(name);
  expect(read(root, path)).toContain(before);
  writeFileSync(join(root, path), read(root, path).replace(before, after));
  await succeed(root, 'run');
  expect((await verdicts(root, ['check'])).exitCode).toBe(1);
  const { targets } = JSON.parse((await verdicts(root, ['status', '--json'])).stdout);
  return targets[0].scenarios.filter(({ verdict }) => verdict === 'failed').map(({ id }) => id);
}

describe('the scenario suite', () => {
  let root, report, mirror, html;

  beforeAll(async () => {
    root = copyExample('scenario-suite');
    await succeed(root, 'run', 'check', 'build');
    report = JSON.parse(read(root, 'dist/status.json'));
    mirror = read(root, 'dist/scenarios.md');
    html = read(root, 'dist/scenarios/index.html');
  });

  test('needs no package.json', () => {
    expect(existsSync(join(root, 'package.json'))).toBe(false);
  });

  test('reads its own JSON, with a distinct reason for each blocked scenario', () => {
    const scenarios = byId(byId(report.targets).service.scenarios);
    expect(scenarios.expiry.reason.code).toBe('needs-infrastructure');
    expect(scenarios['waiting-list'].reason.code).toBe('not-built');
    expect(sectionOf(mirror, 'Results')).toContain('6 passed, 0 failed, 2 blocked');
    expect(html).toContain('the suite cannot move the clock');
  });

  test('shows that the control fails, and keeps it out of the totals', () => {
    expect(sectionOf(mirror, 'Can the suite find a fault?')).toContain('2 passed, 5 failed');
    expect(report.totals.scenarios).toEqual({ passed: 6, failed: 0, blocked: 2 });
  });

  test('tells declared rows from measured ones', () => {
    expect(lineWith(mirror, 'Choose a particular seat')).toMatch(/blocked.*not built.*declared/);
    expect(lineWith(mirror, 'Waiting list')).toMatch(/blocked.*not built/);
    expect(lineWith(mirror, 'Waiting list')).not.toContain('declared');
  });

  test('shows the note on a result', () => {
    for (const page of [mirror, html]) expect(page).toContain('no run has exercised it');
  });

  test('keeps the label locked, and lists what it would require', () => {
    expect(byId(report.claims)['opening-night'].verdict).toBe('blocked');
    const label = sectionOf(mirror, 'Opening night');
    expect(lineWith(label, 'Forgotten holds lapse')).toContain('blocked');
    expect(lineWith(label, 'Many buyers at once')).toContain('blocked');
  });

  test('publishes prose only under a claim that passes', () => {
    for (const page of [mirror, html]) {
      expect(page).toContain('You get one hold.');
      expect(page).not.toContain('You need not release a hold');
    }
  });

  test('turns red when the service forgets idempotency keys', async () => {
    const failed = await failuresWith(
      'scenario-suite',
      'service/current.mjs',
      'holdsByKey.has(key)',
      'false',
    );
    expect(failed).toEqual(['repeat-hold']);
  });
});

describe('the interoperability page', () => {
  let root, scenarios, mirror, html, versions;

  const versionOf = async (...command) => /\d+(\.\d+)+/.exec((await execa`${command}`).stdout)[0];

  beforeAll(async () => {
    root = copyExample('interop');
    await succeed(root, 'run', 'check', 'build');
    scenarios = byId(JSON.parse(read(root, 'dist/status.json')).targets[0].scenarios);
    mirror = read(root, 'dist/peers.md');
    html = read(root, 'dist/peers/index.html');
    versions = { openssl: await versionOf('openssl', 'version'), curl: await versionOf('curl', '--version') };
  });

  test('passes with each real peer', () => {
    const { 'tls-hybrid-key': needsNewOpenssl, ...rest } = scenarios;
    expect(Object.values(rest).map(({ verdict }) => verdict)).toEqual(Array(8).fill('passed'));
  });

  test('names the peer, its version, what is checked and where', () => {
    const row = lineWith(mirror, 'A request is served over HTTP/2');
    for (const words of ['curl', versions.curl, 'passed']) expect(row).toContain(words);
    expect(row).toMatch(/linux|darwin|macos/i);
    expect(lineWith(mirror, 'ALPN settles on h2')).toContain(versions.openssl);
    expect(html).toContain('Eight large bodies share one connection');
  });

  test('says what it applies to, and lists the known gaps', () => {
    expect(sectionOf(mirror, 'Applies to')).toContain('1.0.0');
    expect(sectionOf(mirror, 'Known gaps')).toContain('The server does not listen for QUIC.');
    expect(sectionOf(mirror, 'Known gaps')).toContain('No check drives a browser.');
  });

  test('tries the hybrid key exchange only with OpenSSL 3.5 or later', () => {
    const isNewEnough = versions.openssl.localeCompare('3.5', 'en', { numeric: true }) >= 0;
    const blocked = { verdict: 'blocked', reason: { code: 'needs-infrastructure' } };
    expect(scenarios['tls-hybrid-key']).toMatchObject(isNewEnough ? { verdict: 'passed' } : blocked);
    expect(html.includes('A client that offers only')).toBe(isNewEnough);
  });

  test('keeps the private key out of the results and the site', () => {
    const files = globSync(['results/**', 'dist/**'], { cwd: root });
    expect(files.filter((file) => file.endsWith('run.json'))).not.toEqual([]);
    expect(files.filter((file) => read(root, file).includes('PRIVATE KEY'))).toEqual([]);
  });

  test('turns red when the server accepts TLS 1.2', async () => {
    const failed = await failuresWith('interop', 'server.mjs', 'TLSv1.3', 'TLSv1.2');
    expect(failed).toEqual(['tls-old-version']);
  });
});
