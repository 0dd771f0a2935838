import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { readRun } from '../../src/store/read.ts';
import { cliPath, makeFolder, spawnVerdicts, verdicts, writeFiles } from '../support/cli.js';
import { allText, config, runsOf, statusOf } from '../support/runs.js';

const report = (name, count = 1) =>
  `<testsuite>${Array.from({ length: count }, (_, n) => `<testcase name="${name} ${n}"/>`).join('')}</testsuite>`;
const patient = { timeout: 20_000 };

/** The environment in which Verdicts runs this module first. Its subjects do not. */
function preloading(code) {
  const path = join(
    makeFolder({ 'preload.mjs': `delete process.env.NODE_OPTIONS;\n${code}` }),
    'preload.mjs',
  );
  return { NODE_OPTIONS: `--import=${pathToFileURL(path)}` };
}

async function withOneRun() {
  const root = makeFolder({
    'verdicts.yaml': config({ unit: { format: 'junit', command: 'cat new.xml' } }),
    'old.xml': report('old'),
    'new.xml': report('new', 500),
  });
  await verdicts(root, ['ingest', 'unit', 'old.xml']);
  return root;
}

const commands = [[['run']], [['ingest', 'unit', 'new.xml']]];

test.each(commands)('kill -9 at each write of %j leaves only whole runs', async (args) => {
  const root = await withOneRun();
  const [first] = runsOf(root, 'unit');
  const before = allText(first);
  // Dies after the nth change to the disk. A file that it is writing gets half of its bytes.
  const env = preloading(`
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    let left = Number(process.env.DIE_AT);
    for (const name of ['mkdirSync', 'mkdtempSync', 'writeFileSync', 'renameSync', 'rmSync']) {
      const real = fs[name];
      fs[name] = (...args) => {
        if (--left > 0) return real(...args);
        if (name === 'writeFileSync') args[1] = args[1].slice(0, args[1].length / 2);
        real(...args);
        process.kill(process.pid, 'SIGKILL');
      };
    }
    syncBuiltinESMExports();`);
  let deaths = 0;
  while ((await spawnVerdicts(root, args, { env: { ...env, DIE_AT: String(deaths + 1) } })).signal) {
    deaths++;
    for (const folder of runsOf(root, 'unit'))
      expect(readRun(folder).facts.scenarios).toHaveLength(folder === first ? 1 : 500);
  }
  expect(deaths).toBeGreaterThan(6);
  expect(allText(first)).toBe(before);
  expect((await statusOf(root)).unit.counts.scenarios.passed).toBe(500);
});

test('a disk that takes no more gives a clear error, and loses nothing', async () => {
  const root = await withOneRun();
  const limited = ['-c', 'trap "" XFSZ; ulimit -f 40; exec "$@"', 'sh', process.execPath, cliPath];
  for (const [args] of commands) {
    const { exitCode, stderr } = await execa('sh', [...limited, ...args], { cwd: root, reject: false });
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringContaining('the file is larger than this system allows'),
    ]);
    expect([readdirSync(join(root, 'results')), runsOf(root, 'unit').length]).toEqual([['unit'], 1]);
  }
});

test.each(commands)('a read-only folder gives %j a clear error', async (args) => {
  const root = await withOneRun();
  mkdirSync(join(root, '.verdicts'), { recursive: true });
  const folders = [root, join(root, 'results'), join(root, '.verdicts')];
  for (const folder of folders) chmodSync(folder, 0o555);
  // Permissions do not bind root, so root gives itself up for each call that makes a folder.
  const env = preloading(`
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    for (const name of process.getuid() === 0 ? ['mkdirSync', 'mkdtempSync'] : []) {
      const real = fs[name];
      fs[name] = (...args) => {
        process.seteuid(65534);
        try { return real(...args); } finally { process.seteuid(0); }
      };
    }
    syncBuiltinESMExports();`);
  const { exitCode, stderr } = await spawnVerdicts(root, args, { env });
  for (const folder of folders) chmodSync(folder, 0o755);
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(/(results|\.verdicts).*: permission denied\n {2}Check/),
  ]);
  expect(runsOf(root, 'unit')).toHaveLength(1);
});

test('twenty ingests at once all land', async () => {
  const names = Array.from({ length: 20 }, (_, n) => `r${n}`);
  const root = makeFolder({
    'verdicts.yaml': config({ unit: { format: 'junit' } }),
    ...Object.fromEntries(names.map((name) => [name, report(name)])),
  });
  const done = await Promise.all(names.map((name) => spawnVerdicts(root, ['ingest', 'unit', name])));
  expect(done.map(({ exitCode }) => exitCode)).toEqual(names.map(() => 0));
  const stored = runsOf(root, 'unit').map((folder) => readRun(folder).facts.scenarios[0].id);
  expect(stored.sort()).toEqual(names.map((name) => `${name} 0`).sort());
});

describe.concurrent('no process outlives a run', () => {
  const stubborn = `
    process.on('SIGTERM', () => {});
    require('node:net').createServer().listen(process.argv[2] ?? 0, '127.0.0.1', () => {
      require('node:fs').appendFileSync('pids', process.pid + '\\n');
    });`;
  const pidsIn = (root) =>
    existsSync(join(root, 'pids')) ? readFileSync(join(root, 'pids'), 'utf8').trim().split('\n') : [];

  async function stillRunning(root) {
    const { stdout } = await execa('ps', ['-o', 'stat=', '-p', pidsIn(root).join(',')], { reject: false });
    return stdout.split('\n').filter((state) => /^\s*[^Z\s]/.test(state));
  }

  function start(rest) {
    const command = `node stubborn.cjs & until [ $(wc -l < pids) -ge 3 ]; do sleep 0.05; done; ${rest}`;
    const unit = { format: 'tap', start: 'node stubborn.cjs & node stubborn.cjs $PORT; true', command };
    const root = makeFolder({
      'stubborn.cjs': stubborn,
      'verdicts.yaml': config({ unit, next: { format: 'tap', command: 'touch next' } }),
    });
    return { root, run: spawnVerdicts(root, ['run', '--jobs', '1']) };
  }

  test('that ended', async () => {
    const { root, run } = start('echo 1..0');
    expect((await run).exitCode).toBe(0);
    expect([pidsIn(root).length, await stillRunning(root)]).toEqual([3, []]);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGKILL', undefined],
  ])('that got %s, which records nothing', async (signal, exitCode) => {
    const { root, run } = start('sleep 60');
    await vi.waitFor(() => expect(pidsIn(root)).toHaveLength(3), patient);
    expect(await stillRunning(root)).toHaveLength(3);
    run.kill(signal);
    expect((await run).exitCode).toBe(exitCode);
    await vi.waitFor(async () => expect(await stillRunning(root)).toEqual([]), patient);
    expect([runsOf(root, 'unit'), existsSync(join(root, 'next'))]).toEqual([[], false]);
  });
});

test('time limits hold through garbage collection', async () => {
  const root = makeFolder({
    'verdicts.yaml': config({
      slow: { format: 'tap', start: 'sleep 20', command: 'true', timeouts: { start: '500ms' } },
      hangs: { format: 'tap', command: 'sleep 20', timeouts: { run: '500ms' } },
    }),
  });
  const { NODE_OPTIONS } = preloading('setInterval(gc, 50).unref();');
  const { stdout } = await spawnVerdicts(root, ['run'], {
    env: { NODE_OPTIONS: `--expose-gc ${NODE_OPTIONS}` },
  });
  expect(stdout).toMatch(/within 500ms[^]*timed-out: /);
});

test('a flood of output is bounded in memory and on disk', async () => {
  const flood = 'head -c 600000000 /dev/zero';
  const start = `${flood}; ${flood} >&2; node -e "require('node:net').createServer().listen(process.env.PORT, '127.0.0.1')" & yes`;
  const command = `${flood}; cp r.xml $VERDICTS_OUT`;
  const root = makeFolder({
    'r.xml': report('a'),
    'verdicts.yaml': config({ unit: { format: 'junit', start, command, timeouts: { start: '3m' } } }),
  });
  const env = preloading(`process.on('exit', () => console.log('peak', process.resourceUsage().maxRSS));`);
  const { stdout } = await spawnVerdicts(root, ['run'], { env });
  expect(stdout).toContain('1 passed');
  expect(Number(/peak (\d+)/.exec(stdout)[1])).toBeLessThan(400_000);
  const scratch = join(root, '.verdicts');
  const sizes = readdirSync(scratch, { recursive: true }).map((path) => statSync(join(scratch, path)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(20 * 2 ** 20);
});

test('canary secrets reach neither results/ nor the terminal', async () => {
  const secrets = {
    SHOP_TOKEN: 'canary/env+1 x',
    TENANT: 'canary&tenant=2',
    URL_PART: 'canary-url-3',
    HEADER_PART: 'canary:header/4',
  };
  const url = 'http://me:${URL_PART}@127.0.0.1:${PORT}/mcp?t=canary-query-5';
  const env = { ORG: '${TENANT}' };
  const echo = `
    const told = [process.env.SHOP_TOKEN, process.env.ORG, process.env.VERDICTS_URL ?? '', process.cwd() + '/a.js'];
    const all = (more = []) => [...told, ...more].flatMap((text) => [text, text.includes('canary') ? encodeURIComponent(text) : '']).join(' ');
    const [, , part] = process.argv;
    if (part === 'report') console.log(JSON.stringify({ results: [{ id: told[0], name: told[1], status: 'failed', errors: [all()] }] }));
    else if (part === 'word') console.log(JSON.stringify({ results: [{ id: 'a', status: told[0] }] }));
    else if (part === 'serve') require('node:http').createServer((request, response) => {
      const message = all([request.url, request.headers['x-org'] ?? '']);
      console.error(message);
      response.writeHead(500, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32603, message } }));
    }).listen(process.env.PORT, '127.0.0.1');
    else { console.error(all()); process.exit(1); }`;
  const served = { start: 'node echo.cjs serve', url, env };
  const root = makeFolder({
    'echo.cjs': echo,
    'verdicts.yaml': config({
      report: { format: 'openresponses', ...served, command: 'node echo.cjs report' },
      word: { format: 'openresponses', env, command: 'node echo.cjs word' },
      dead: { format: 'tap', ...served, start: 'node echo.cjs', command: 'true' },
      peers: { format: 'exit-code', ...served, checks: [{ id: 'a', title: 'A', command: 'node echo.cjs' }] },
      mcp: {
        format: 'mcp',
        role: 'server',
        protocol: '2025-11-25',
        ...served,
        scenarios: ['server-initialize', 'ping'],
        headers: { 'X-Org': '${HEADER_PART}' },
      },
    }),
  });
  const options = { env: secrets };
  const printed = (part) =>
    execa('node', ['echo.cjs', part], { cwd: root, env: { ...secrets, ORG: secrets.TENANT } });
  writeFiles(root, { 'r.json': (await printed('report')).stdout, 'w.json': (await printed('word')).stdout });
  const done = [];
  for (const args of [
    ['run'],
    ['ingest', 'word', 'r.json'],
    ['ingest', 'word', 'w.json'],
    ['status', '--all'],
  ]) {
    done.push(await verdicts(root, args, options));
  }
  expect(done.map(({ exitCode }) => exitCode)).toEqual([0, 0, 2, 0]);
  const [terminal, stored] = [
    done.map(({ stdout, stderr }) => stdout + stderr).join('\n'),
    allText(join(root, 'results')),
  ];
  for (const text of [terminal, stored]) {
    expect(text).toContain('[redacted]');
    expect(text).not.toContain('canary');
  }
  expect(stored).not.toContain(root);
  expect(allText(join(root, '.verdicts'))).toContain(secrets.HEADER_PART);
});
