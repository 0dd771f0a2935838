import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { targetFolder } from '../lib/store/read.js';
import { check, coldBuild } from './growth.js';
import { makeFolder, remove } from './inputs.js';
import { cost, inAll, measure, outputOf, ratio, repository, sideBySide, table, verdicts } from './measure.js';

const protocol = ['2025-11-25', '2026-07-28'];
const server = join(repository, 'examples/mcp-server/http.js');
const client = `node ${join(repository, 'examples/mcp-client/client.js')}`;
const suite = join(repository, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
const preload = new URL('bare-suite-preload.js', import.meta.url).href;

/** A project in which each subject has the four example targets. */
function projectOf(subjects) {
  const targets = subjects.flatMap((subject) => [
    [`${subject}-server`, { subject, format: 'mcp', role: 'server', protocol, start: `node ${server}` }],
    [`${subject}-client`, { subject, format: 'mcp', role: 'client', protocol, command: client }],
  ]);
  const settings = { sources: ['source.txt'], targets: Object.fromEntries(targets) };
  return makeFolder({ 'verdicts.yaml': JSON.stringify(settings), 'source.txt': 'unchanged' });
}

/** The suite alone, against a server that is already up. */
async function bareSuite(folder) {
  const subject = execa(process.execPath, [server], { env: { PORT: '0' }, reject: false });
  const url = /http:\S+/.exec(await once(subject.stdout, 'data'))[0];
  const targets = [];
  for (const role of [
    ['server', '--url', url],
    ['client', '--command', client],
  ]) {
    for (const version of protocol) {
      const args = ['--import', preload, suite, ...role, '--requirements', version, '-o', 'bare'];
      targets.push(await measure(folder, args));
    }
  }
  subject.kill();
  return inAll(...targets);
}

export async function run(repeats) {
  const folder = projectOf(['example']);
  const { bare, witnessed, unchanged } = await sideBySide(repeats, {
    bare: () => bareSuite(folder),
    witnessed: () => verdicts(folder, ['run']),
    unchanged: () => verdicts(folder, ['run', '--changed']),
  });
  const row = table(
    'The four example targets',
    'The bare suite, in turn',
    '`run`',
    'Ratio',
    '`run --changed`, nothing changed',
    'Of a full run',
  );
  const seconds = (result) => `${result.seconds.toFixed(2)} s`;
  row(
    seconds(bare),
    seconds(witnessed),
    ratio(witnessed.seconds, bare.seconds),
    seconds(unchanged),
    `1/${Math.round(witnessed.seconds / unchanged.seconds)}`,
  );
}

export async function subjects(repeats) {
  const original = projectOf(['example']);
  await verdicts(original, ['run']);
  const row = table(
    'Many subjects, with four MCP targets each',
    'Subjects',
    '`build`',
    'Output',
    'Largest page',
    '`check`',
  );
  for (const size of [1, 10, 50]) {
    const names = Array.from({ length: size }, (_, index) => `subject-${index}`);
    const folder = projectOf(names);
    for (const target of ['server', 'client'].flatMap((role) =>
      protocol.map((version) => `${role}@${version}`),
    )) {
      const runsOf = (root, subject) => targetFolder(join(root, 'results'), `${subject}-${target}`);
      for (const name of names)
        cpSync(runsOf(original, 'example'), runsOf(folder, name), { recursive: true });
    }
    const { built, checked } = await sideBySide(repeats, {
      built: () => coldBuild(folder),
      checked: () => check(folder),
    });
    const { output, largestPage } = outputOf(join(folder, 'dist'));
    row(size, cost(built), `${output.toFixed(0)} MB`, `${largestPage.toFixed(0)} KB`, cost(checked));
    remove(folder, '.');
  }
}
