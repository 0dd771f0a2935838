import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { junitFiles, junitProject, makeFolder, remove, writeFiles } from './inputs.js';
import { cost, count, inAll, measure, outputOf, ratio, sideBySide, table, verdicts } from './measure.js';
import { allure } from './peers.js';

const sizes = [1000, 10_000, 100_000];
const redIsFine = { exitCodes: [0, 1] };

/** From result files to a site, with nothing left from an earlier time. */
export async function ingestAndBuild(folder) {
  remove(folder, 'results', 'dist', '.verdicts');
  const steps = [await verdicts(folder, ['ingest', 'unit', 'junit']), await verdicts(folder, ['build'])];
  return { ...inAll(...steps), building: steps[1].seconds, ...outputOf(join(folder, 'dist')) };
}

export async function site(repeats) {
  const peer = await allure();
  const row = table(
    'From JUnit files to a site',
    'Cases',
    '`ingest` + `build`',
    `\`allure generate\` ${peer.version}`,
    'Faster by',
    'Memory',
    'Output',
    'A second `build`, and its share of the first',
  );
  const withOutput = (result) =>
    `${cost(result)}; ${result.output.toFixed(1)} MB in ${count(result.files)} files`;
  for (const cases of sizes) {
    const folder = junitProject(cases);
    const { ours, again, theirs } = await sideBySide(repeats, {
      ours: () => ingestAndBuild(folder),
      again: () => verdicts(folder, ['build']),
      async theirs() {
        remove(folder, 'allure-report');
        return {
          ...(await measure(folder, [peer.path, 'generate', 'junit'])),
          ...outputOf(join(folder, 'allure-report')),
        };
      },
    });
    const ratios = [
      ratio(theirs.seconds, ours.seconds),
      ratio(ours.memory, theirs.memory),
      ratio(ours.output, theirs.output),
    ];
    row(
      count(cases),
      withOutput(ours),
      withOutput(theirs),
      ...ratios,
      `${again.seconds.toFixed(2)} s, ${ratio(again.seconds, ours.building)}`,
    );
    remove(folder, '.');
  }
}

export async function commands(repeats) {
  const peer = await allure();
  const ours = {
    check: [],
    status: [],
    diff: ['--base'],
    explain: ['resumes', 'unicode_names'],
    sync: ['README.md'],
  };
  const row = table(
    'Commands, and how much faster each is',
    'Cases',
    '`allure quality-gate`',
    ...Object.keys(ours).map((name) => `\`${name}\``),
  );
  for (const cases of sizes) {
    const folder = makeFolder();
    const base = junitProject(cases, { run: 1 });
    await verdicts(base, ['ingest', 'unit', 'junit']);
    cpSync(base, folder, { recursive: true });
    await verdicts(writeFiles(folder, junitFiles(cases)), ['ingest', 'unit', 'junit']);
    const sides = Object.entries(ours).map(([name, args]) => [
      name,
      () => verdicts(folder, [name, ...args, ...(name === 'diff' ? [base] : [])], redIsFine),
    ]);
    const { theirs, ...results } = await sideBySide(repeats, {
      theirs: () => measure(folder, [peer.path, 'quality-gate', 'junit', '--max-failures', '0'], redIsFine),
      ...Object.fromEntries(sides),
    });
    const cells = Object.values(results).map(
      ({ seconds }) => `${seconds.toFixed(2)} s, ${ratio(theirs.seconds, seconds)}`,
    );
    row(count(cases), `${theirs.seconds.toFixed(2)} s`, ...cells);
  }
}
