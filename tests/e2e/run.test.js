import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { commitAll, makeFolder, spawnVerdicts, verdicts, writeFiles } from '../support/cli.js';
import { config, statusOf } from '../support/runs.js';
import { verdictsOf } from '../unit/suites/reading.js';

const pass = `echo '<testsuite><testcase name="a"/></testsuite>'`;
const server = `require('node:http').createServer((request, response) => {
  if (request.url === '/crash') process.exit(9);
  response.end(JSON.stringify([process.argv[2], process.env.MODE, process.env.UNWANTED ?? null]));
}).listen(process.env.PORT, '127.0.0.1');`;
const ask = `const body = await (await fetch(process.env.VERDICTS_URL)).text();
console.log('1..2\\nok 1 ' + body + '\\n' + (process.env.VERDICTS_URL.endsWith(process.env.PORT) ? 'ok' : 'not ok') + ' 2 port');`;
const check = (id, command, rest) => ({ id, title: id, command, ...rest });
const peer = (version, minVersion) => ({ peer: { name: 'tool', version, minVersion } });

describe('one run of many targets, in a folder with spaces in its path', () => {
  let root, run, targets, commit;

  beforeAll(async () => {
    const busy = createServer().listen(0, '127.0.0.1');
    await once(busy, 'listening');
    const url = `http://127.0.0.1:${busy.address().port}`;
    root = writeFiles(join(makeFolder(), 'my (new) café'), {
      'server.cjs': server,
      'ask.mjs': ask,
      'sub/write.sh': `${pass} > $VERDICTS_OUT/report.xml`,
      'verdicts.yaml': config({
        dead: { format: 'tap', start: 'echo no licence >&2; exit 3', command: 'true', scenarios: ['a', 'b'] },
        unset: { format: 'tap', command: 'true', env: { A: '${NOT_SET_ANYWHERE}' } },
        out: { format: 'junit', command: 'sh write.sh', cwd: 'sub', scenarios: ['a', 'gone'] },
        oddName: { format: 'junit', command: `echo hello; ${pass} > $VERDICTS_OUT/report` },
        stdout: { format: 'junit', command: `printf '\\n> shop@1.0.0 test\\n> runner\\n\\n'; ${pass}` },
        exits: { format: 'junit', command: `${pass}; exit 4` },
        fails: { format: 'tap', command: `printf '1..1\\nnot ok a\\n'; exit 1` },
        silent: { format: 'junit', command: 'true' },
        cut: { format: 'junit', command: `${pass}; echo '<testsuite>' > $VERDICTS_OUT/r.xml` },
        hangs: { format: 'tap', command: `printf '1..1\\nok a\\n'; sleep 60`, timeouts: { run: '1s' } },
        served: {
          format: 'tap',
          start: 'node server.cjs',
          args: ['two $words'],
          env: { MODE: 'on', UNWANTED: null },
          command: 'node ask.mjs',
        },
        busy: { format: 'tap', start: 'node server.cjs', url, command: 'node ask.mjs' },
        attached: { format: 'junit', url, command: pass },
        slow: { format: 'tap', start: 'sleep 60', command: 'true', timeouts: { start: '200ms' } },
        systems: { format: 'junit', command: pass, platform: ['linux', 'macos', 'windows'] },
        fed: { format: 'junit' },
        peers: {
          format: 'exit-code',
          retries: 1,
          timeouts: { scenario: '1s' },
          checks: [
            check('works', 'true', peer('echo tool2 3.10.1 with lib 1.0', '3.9')),
            check('fails', 'echo refused; exit 7'),
            check('flaky', 'test -e $VERDICTS_OUT/tried || { touch $VERDICTS_OUT/tried; false; }'),
            check('old', 'true', peer('echo v3.4.9 >&2', '3.5')),
            check('absent', 'true', peer('no-such-tool --version')),
            check('uninstalled', 'no-such-tool'),
            check('unmet', 'true', { precondition: 'false' }),
            check('hangs', 'sleep 60'),
          ],
        },
        refuses: {
          format: 'exit-code',
          start: 'node server.cjs',
          checks: [check('before', 'true'), check('refusal', `! node -e "fetch('$VERDICTS_URL/crash')"`)],
        },
        crashes: {
          format: 'exit-code',
          start: 'node server.cjs',
          checks: [
            check(
              'crash',
              `node -e "fetch('$VERDICTS_URL/crash').catch(() => setTimeout(process.exit, 300, 1))"`,
            ),
            check('after', 'true'),
          ],
        },
      }),
    });
    commit = await commitAll(root);
    run = await verdicts(root, ['run'], { env: { UNWANTED: 'here', VERDICTS_BATCH: 'b1' } });
    busy.close();
    targets = await statusOf(root);
  });

  test.each([
    ['dead', { a: 'subject-unreachable', b: 'subject-unreachable' }],
    ['out', { a: 'passed', gone: 'not-run' }],
    ['oddName', { a: 'passed' }],
    ['stdout', { a: 'passed' }],
    ['exits', { a: 'passed', '(run)': 'inconclusive' }],
    ['fails', { a: 'failed' }],
    ['silent', { '(run)': 'no-result' }],
    ['cut', { '(run)': 'no-result' }],
    ['hangs', { a: 'passed', '(run)': 'timed-out' }],
    ['served', { '["two $words","on",null]': 'passed', port: 'passed' }],
    ['busy', { '(run)': 'subject-unreachable' }],
    ['attached', { a: 'passed' }],
    ['slow', { '(run)': 'subject-unreachable' }],
    ['refuses', { before: 'passed', refusal: 'subject-unreachable' }],
    ['crashes', { crash: 'failed', after: 'subject-unreachable' }],
  ])('%s', (id, expected) => expect(verdictsOf(targets[id].scenarios)).toEqual(expected));

  test('reasons name their cause, and the log’s end is on the terminal only', () => {
    expect(targets.dead.reason.detail).toContain('exited with status 3');
    expect(targets.busy.reason.detail).toContain('already in use');
    expect(targets.cut.reason.detail).toMatch(/r\.xml, line \d: .*cut off/);
    expect(run.stderr).toContain('| no licence');
    expect(JSON.stringify(targets.dead)).not.toContain('no licence');
  });

  test('a variable that is not set stops its own target only, with exit 2', () => {
    expect(run.stderr).toContain('target "unset" uses ${NOT_SET_ANYWHERE}, which is not set');
    expect([run.exitCode, targets.unset.run]).toEqual([2, undefined]);
  });

  test('named commands', () => {
    const { scenarios } = targets.peers;
    const lacking = 'needs-infrastructure';
    expect(verdictsOf(scenarios)).toEqual({
      ...{ works: 'passed', fails: 'failed', flaky: 'passed', hangs: 'timed-out' },
      ...{ old: lacking, absent: lacking, uninstalled: lacking, unmet: lacking },
    });
    expect(scenarios.slice(0, 4)).toMatchObject([
      { peer: { version: '3.10.1' } },
      { checks: [{ raw: 'exit 7', message: expect.stringContaining('refused') }] },
      { retry: { attempts: 2 } },
      { peer: { version: '3.4.9' } },
    ]);
  });

  test('provenance', () => {
    expect(targets.exits.run).toMatchObject({
      origin: 'run',
      timeSource: 'clock',
      commit,
      dirty: false,
      batch: 'b1',
      exit: { code: 4 },
      command: `${pass}; exit 4`,
    });
    expect(targets.attached.run.commit).toBeUndefined();
  });

  test('only this system’s column is run, and a name that cannot run is refused', async () => {
    const ran = Object.values(targets).filter(({ name, run }) => name === 'systems' && run);
    expect(ran.map(({ platform }) => platform)).toEqual([process.platform === 'darwin' ? 'macos' : 'linux']);
    const { exitCode, stderr } = await verdicts(root, ['run', 'systems@windows', 'fed']);
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(/runs on windows[^]*verdicts ingest/);
  });
});

test('output of an earlier run is never read, and the newest run counts though it wrote nothing', async () => {
  const root = makeFolder({
    'verdicts.yaml': config({
      unit: { format: 'junit', command: `test -e ran || ${pass} > $VERDICTS_OUT/r.xml; touch ran` },
    }),
  });
  // The folder of a run is kept while its process lives.
  await spawnVerdicts(root, ['run']);
  expect((await statusOf(root)).unit.verdict).toBe('passed');
  for (let count = 0; count < 4; count++) expect((await spawnVerdicts(root, ['run'])).exitCode).toBe(0);
  expect((await statusOf(root)).unit.reason.code).toBe('no-result');
  expect(readdirSync(join(root, '.verdicts/runs/unit'))).toHaveLength(3);
});

test('--changed runs only what has changed, or stopped short', async () => {
  const target = (name, report = pass) => ({
    format: 'junit',
    sources: `${name}.txt`,
    command: `printf ${name} >> ran.log; ${report}`,
  });
  const root = makeFolder({
    'a.txt': '1',
    'b.txt': '1',
    'c.txt': '1',
    'verdicts.yaml': config({ a: target('a'), b: target('b'), c: target('c', 'true') }),
  });
  await commitAll(root);
  await verdicts(root, ['run', '--changed']);
  writeFiles(root, { 'b.txt': '2' });
  const { stdout } = await verdicts(root, ['run', '--changed']);
  expect([...readFileSync(join(root, 'ran.log'), 'utf8')].sort().join('')).toBe('abbcc');
  expect(stdout).toContain('a: not run: nothing has changed');
});

test('a run names a source glob that matches nothing, and is dirty with a new source that no commit holds', async () => {
  const settings = { sources: ['src/**', 'scr/**'], targets: { unit: { format: 'junit', command: pass } } };
  const root = makeFolder({ 'verdicts.yaml': JSON.stringify(settings), 'src/old.py': '' });
  await commitAll(root);
  const { stdout } = await verdicts(writeFiles(root, { 'src/new.py': '' }), ['run']);
  expect(stdout).toContain('No file matches "scr/**" in `sources`');
  const { run } = JSON.parse((await verdicts(root, ['status', '--json'])).stdout).targets[0];
  expect(run).toMatchObject({ dirty: true, notices: [expect.stringContaining('scr/**')] });
});
