import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { bundledCommand, bundledScript } from '../support/bundled.js';
import { cliPath, makeFolder, repository, verdicts, writeFiles } from '../support/cli.js';
import { filesUnder, succeed } from '../support/site.js';

const ordinary = 'examples/mcp-ordinary/server.js';
const read = (root, path) => readFileSync(join(root, path), 'utf8');
const settingsOf = (root) => parse(read(root, 'verdicts.yaml'));

test('a healthy server without fixtures gets a green gate, and a defect turns it red', async () => {
  const root = makeFolder();
  cpSync(await bundledScript(ordinary), join(root, 'server.mjs'));
  await succeed(root, ['init', '--start', 'node server.mjs']);
  expect(existsSync(join(root, 'results'))).toBe(false);
  const { targets } = settingsOf(root);
  expect(Object.keys(targets)).toEqual(['spec', 'server']);
  expect(targets.spec).toMatchObject({ format: 'mcp-spec', calls: [] });
  expect(targets.spec.protocol).toHaveLength(5);
  const { protocol, allowBlocked } = targets.server;
  expect([protocol, allowBlocked]).toEqual([['2025-11-25', '2026-07-28'], undefined]);
  const excused = parse(read(root, 'content/baseline.yaml'));
  expect(excused).toContainEqual(
    expect.objectContaining({ scenario: 'tools-call-image', code: 'missing-fixture' }),
  );
  expect(excused.filter(({ scenario }) => scenario === 'tools-list')).toMatchObject([
    { target: 'spec', expect: 'passed' },
  ]);
  await succeed(root, ['run']);
  await succeed(root, ['check']);
  const { claims } = JSON.parse((await succeed(root, ['status', '--json'])).stdout);
  expect(claims.filter(({ verdict }) => verdict !== 'passed')).toEqual([]);
  expect(claims.map(({ id }) => id)).toContain('tools');
  expect(claims.map(({ id }) => id)).not.toContain('prompts');

  const [, description] = /description: '([^']*)',/.exec(read(repository, ordinary));
  writeFiles(root, { 'server.mjs': read(root, 'server.mjs').replace(`description: "${description}",`, '') });
  await succeed(root, ['run', 'server@2025-11-25']);
  const { exitCode, stdout } = await verdicts(root, ['check']);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining('tools-list')]);
});

test('a server with every fixture is allowed no missing one', async () => {
  const root = makeFolder();
  await succeed(root, [
    'init',
    '--stdio',
    await bundledCommand('examples/mcp-server/stdio.js'),
    '--protocol',
    '2025-11-25',
  ]);
  expect(read(root, 'content/baseline.yaml')).not.toContain('missing-fixture');
  await succeed(root, ['run']);
  await succeed(root, ['check']);
});

test('a server of an older version gets that version, and no official suite', async () => {
  const root = makeFolder();
  const server = `VERSION=2025-03-26 node "${join(repository, 'tests/fixtures/subjects/spec-server.js')}"`;
  await succeed(root, ['init', '--stdio', server]);
  expect(settingsOf(root).targets).toEqual({ spec: expect.objectContaining({ protocol: '2025-03-26' }) });
});

test('a server that does not start still gets a project, and the cause is told', async () => {
  const root = makeFolder();
  const { stdout } = await succeed(root, ['init', '--start', 'exit 3']);
  expect(stdout).toMatch(/trial could test nothing.*3/);
  expect(settingsOf(root).targets.server.protocol).toBe('2025-11-25');
});

test('it steps around folders that are taken, finds expected failures, and overwrites nothing', async () => {
  const theirs = {
    'content/post.md': 'Ours',
    'dist/app.whl': 'Ours',
    'ci/conformance/expected-failures.yml': 'server:\n  # Not built.\n  - tools-call-audio\n',
    'conformance.yml': 'on: push\n',
    '.github/workflows/verdicts.yml': 'Ours',
  };
  const root = makeFolder(theirs);
  await succeed(root, ['init', '--no-trial', '--stdio', './server', '--github']);
  expect(settingsOf(root)).toMatchObject({
    dirs: { content: 'verdicts/content', out: 'verdicts/dist' },
    targets: { server: { baseline: 'ci/conformance/expected-failures.yml' } },
  });
  const first = filesUnder(root);
  expect(first).toMatchObject(theirs);
  expect(first['.github/workflows/verdicts-review.yml']).toContain('workflow_run');
  expect(parse(first['verdicts/content/claims.yaml']).map(({ id }) => id)).toEqual([
    'the-specifications-musts',
  ]);

  await succeed(root, ['init']);
  expect((await verdicts(root, ['init', '--stdio', './other'])).exitCode).toBe(2);
  expect(filesUnder(root)).toEqual(first);

  for (const path of ['verdicts.yaml', 'verdicts/content/claims.yaml', 'verdicts/content/baseline.yaml']) {
    const [, reference] = /\$schema=(.*)/.exec(first[path]);
    const schema = z.fromJSONSchema(JSON.parse(read(root, join(dirname(path), reference))));
    expect(schema.safeParse(parse(first[path]) ?? []).error).toBeUndefined();
    expect(
      schema.safeParse(path === 'verdicts.yaml' ? { ...settingsOf(root), titel: 'x' } : [{}]).success,
    ).toBe(false);
  }
});

test.each([
  [[]],
  [['--command', 'node client.js', '--protocol', '2026-07-28']],
  [['--format', 'junit', '--title', 'yes: "no" #1']],
  [['--format', 'mcp', '--no-trial', '--stdio', './server']],
  [['--format', './reader.mjs']],
  [['--format', 'json', '--command', './suite']],
  [['--format', 'exit-code', '--command', 'true']],
  [['--no-trial', '--url', 'https://example.com/mcp?key=${KEY}', '--header', 'Authorization: Bearer ${KEY}']],
])('%j gives a valid project', async (flags) => {
  const root = makeFolder();
  await succeed(root, ['init', ...flags]);
  const report = JSON.parse((await succeed(root, ['status', '--json'])).stdout);
  expect(new Set(report.claims.map(({ verdict }) => verdict))).toEqual(new Set(['blocked']));
});

test.each([
  [['--url', 'localhost:3000'], 'is not a URL'],
  [['--url', 'https://me:hunter22@example.com/mcp'], 'password'],
  [['--url', 'https://example.com/mcp', '--header', 'Authorization: Bearer hunter22'], 'Name a variable'],
  [['--stdio', './a', '--start', './b'], 'Keep one of the two'],
  [['--stdio', './a', '--protocol', '2025-11-26'], 'Did you mean "2025-11-25"?'],
  [['--format', 'exit-code'], '--command'],
])('%j is refused, and nothing is written', async (flags, cause) => {
  const root = makeFolder();
  const { exitCode, stderr } = await verdicts(root, ['init', '--no-trial', ...flags]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).not.toContain('hunter22');
  expect(readdirSync(root).filter((name) => name !== '.verdicts')).toEqual([]);
});

test.runIf(process.platform === 'linux')('on a terminal it asks', async () => {
  const root = makeFolder();
  const down = '\u001B[B';
  const answers = [
    ['What is tested?', `${down}\r`],
    ['Which command starts it?', './server\r'],
    ['title?', 'Asked\r'],
    ['GitHub', '\r'],
  ];
  const command = `stty cols 100 rows 40; "${process.execPath}" "${cliPath}" init --no-trial`;
  const terminal = execa('script', ['--quiet', '--return', '--command', command, '/dev/null'], { cwd: root });
  terminal.stdout.on('data', (data) => {
    if (answers[0] && String(data).includes(answers[0][0])) terminal.stdin.write(answers.shift()[1]);
  });
  await terminal;
  expect(settingsOf(root)).toMatchObject({ title: 'Asked', targets: { server: { stdio: './server' } } });
});
