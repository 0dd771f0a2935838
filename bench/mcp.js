import { cpSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import { targetFolder } from '../lib/store/read.js';
import { check, coldBuild } from './growth.js';
import { makeFolder, remove } from './inputs.js';
import { bareSuite, ordinaryServers, withServer } from './mcp-subjects.js';
import { cli, cost, inAll, outputOf, ratio, repository, sideBySide, table, verdicts } from './measure.js';

const protocol = ['2025-11-25', '2026-07-28'];
const server = join(repository, 'examples/mcp-server/http.js');
const client = `node ${join(repository, 'examples/mcp-client/client.js')}`;

/** A project in which each subject has the four example targets. */
function projectOf(subjects) {
  const targets = subjects.flatMap((subject) => [
    [`${subject}-server`, { subject, format: 'mcp', role: 'server', protocol, start: `node ${server}` }],
    [`${subject}-client`, { subject, format: 'mcp', role: 'client', protocol, command: client }],
  ]);
  const settings = { sources: ['source.txt'], targets: Object.fromEntries(targets) };
  return makeFolder({ 'verdicts.yaml': JSON.stringify(settings), 'source.txt': 'unchanged' });
}

/** The suite alone on the four targets, one after another. */
function bareTargets(folder) {
  return withServer(server, async (url) => {
    const targets = [];
    for (const role of [
      ['server', '--url', url],
      ['client', '--command', client],
    ]) {
      for (const version of protocol) targets.push(await bareSuite(folder, role, version));
    }
    return inAll(...targets);
  });
}

export async function run(repeats) {
  const folder = projectOf(['example']);
  const { bare, witnessed, unchanged } = await sideBySide(repeats, {
    bare: () => bareTargets(folder),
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

/** Each check's verdict and reason code, by target. */
async function verdictsIn(folder) {
  const { stdout } = await execa(process.execPath, [cli, 'status', '--json'], { cwd: folder });
  const outcome = ({ id, verdict, reason }) => `${id} ${reason?.code ?? verdict}`;
  return JSON.parse(stdout).targets.map(({ id, scenarios }) => [
    id,
    scenarios.map((scenario) => [outcome(scenario), ...scenario.checks.map(outcome)]),
  ]);
}

/** Runs `action` while every core is kept busy. */
function underLoad(action) {
  const loops = Array.from({ length: availableParallelism() }, () =>
    execa(process.execPath, ['--eval', 'for (;;);'], { reject: false }),
  );
  return action().finally(() => loops.forEach((loop) => loop.kill()));
}

/** Several server targets side by side, against one after another. */
export async function jobs(repeats) {
  const everything = join(repository, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  const connections = [...Object.values(ordinaryServers), { stdio: `node ${everything} stdio` }];
  const targets = connections.flatMap((connection, index) => [
    [`official-${index}`, { format: 'mcp', role: 'server', protocol: protocol[0], ...connection }],
    [`spec-${index}`, { format: 'mcp-spec', protocol: protocol[0], ...connection }],
  ]);
  const settings = JSON.stringify({ targets: Object.fromEntries(targets) });
  const seen = [];
  // Each run gets a new project, so that no earlier run can prompt a second attempt.
  async function timed(...flags) {
    const folder = makeFolder({ 'verdicts.yaml': settings });
    const result = await verdicts(folder, ['run', ...flags]);
    seen.push(await verdictsIn(folder));
    return result;
  }
  const { inTurn, together } = await sideBySide(repeats, {
    inTurn: () => timed('--jobs', '1'),
    together: () => timed(),
  });
  const loaded = await underLoad(timed);
  const row = table(
    'Several targets',
    'Targets',
    '`run --jobs 1`',
    '`run`',
    'Gain',
    '`run`, every core busy',
    'Verdicts',
  );
  const isSame = seen.every((each) => isDeepStrictEqual(each, seen[0]));
  const gain = ratio(inTurn.seconds, together.seconds);
  row(targets.length, cost(inTurn), cost(together), gain, cost(loaded), isSame ? 'the same' : 'DIFFERENT');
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
