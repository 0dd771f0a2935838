import { once } from 'node:events';
import { join } from 'node:path';
import { execa } from 'execa';
import { check, coldBuild, ingested } from './growth.js';
import { junitFiles, junitProject, makeFolder, remove, writeFiles } from './inputs.js';
import { cli, cost, count, sideBySide, table, verdicts } from './measure.js';

const milliseconds = (seconds) => `${Math.round(seconds * 1000)} ms`;

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [(performance.now() - start) / 1000, result];
}

async function answer(address, question, expected) {
  const text = await (await fetch(`${address}index.md?ask=${encodeURIComponent(question)}`)).text();
  if (!text.includes(expected)) throw new Error(`The answer to "${question}" lacks "${expected}": ${text}`);
}

async function serveAndAsk(folder) {
  const server = execa(process.execPath, [cli, 'serve', '--port', '0'], { cwd: folder, reject: false });
  try {
    const [start, output] = await timed(() => once(server.stdout, 'data'));
    const [address] = /http:\S+?\/(?=\s|$)/.exec(output);
    const [first] = await timed(() => answer(address, 'what is failing?', 'failed: scenario'));
    const [later] = await timed(() => answer(address, 'resumes large frames', 'resumes_large_frames'));
    return { start, first, later };
  } finally {
    server.kill();
    await server;
  }
}

/** What others do with a built site: import it, and ask it questions. */
export async function sharing(repeats) {
  const columns = ['`run` of an import', '`serve`, to listening', 'Its first answer', 'A later answer'];
  const row = table('Imports and `serve`', 'Cases', ...columns);
  for (const cases of [1000, 100_000]) {
    const theirs = await ingested(cases);
    await coldBuild(theirs);
    const targets = {
      theirs: { format: 'verdicts', from: join(theirs, 'dist/status.json'), target: 'unit' },
    };
    const ours = makeFolder({ 'verdicts.yaml': JSON.stringify({ targets }) });
    const { imported, served } = await sideBySide(repeats, {
      imported: () => (remove(ours, 'results'), verdicts(ours, ['run'])),
      served: () => serveAndAsk(theirs),
    });
    row(count(cases), cost(imported), ...[served.start, served.first, served.later].map(milliseconds));
    for (const folder of [theirs, ours]) remove(folder, '.');
  }
}

export async function releases(repeats) {
  const row = table('Releases', 'Cases a run', 'Releases', '`build`', '`check`');
  const cases = 10_000;
  const folder = junitProject(cases);
  let recorded = 0;
  for (const wanted of [1, 20]) {
    for (; recorded < wanted; recorded++) {
      writeFiles(folder, junitFiles(cases, { run: recorded }));
      await verdicts(folder, ['ingest', 'unit', 'junit', '--release', `1.${recorded}.0`]);
    }
    const { built, checked } = await sideBySide(repeats, {
      built: () => coldBuild(folder),
      checked: () => check(folder),
    });
    row(count(cases), wanted, cost(built), cost(checked));
  }
}
