import { join } from 'node:path';
import { listRuns, readRun } from '../lib/store/read.js';
import { writeRun } from '../lib/store/write.js';
import { ingestAndBuild } from './against-allure.js';
import { junitProject, remove } from './inputs.js';
import { cost, count, ratio, sideBySide, table, verdicts } from './measure.js';

export function coldBuild(folder) {
  remove(folder, 'dist', '.verdicts');
  return verdicts(folder, ['build']);
}

export const check = (folder) => verdicts(folder, ['check'], { exitCodes: [0, 1] });

export async function ingested(cases) {
  const folder = junitProject(cases);
  await verdicts(folder, ['ingest', 'unit', 'junit']);
  return folder;
}

/** Stores earlier runs that each differ from the next in one scenario. */
function addHistory(folder, runs) {
  const results = join(folder, 'results');
  const { run, facts } = readRun(listRuns(results, 'unit').at(-1));
  for (let age = 1; age < runs; age++) {
    const broken = (scenario) => ({
      ...scenario,
      checks: [{ id: 'case', outcome: 'failure', raw: 'failure' }],
    });
    const scenarios = facts.scenarios.map((scenario, index) => (index === age ? broken(scenario) : scenario));
    const startedAt = new Date(Date.parse(run.startedAt) - age * 3_600_000).toISOString();
    writeRun(results, { target: 'unit', provenance: { ...run, startedAt }, facts: { scenarios } });
  }
  return folder;
}

export async function history(repeats) {
  const row = table('History', 'Cases a run', 'Runs', 'Command', 'With one run', 'With all', 'Ratio');
  // A thousand runs of the larger size would fill 17 GB, and only the newest are read.
  for (const [cases, runs] of [
    [1000, 1000],
    [100_000, 40],
  ]) {
    const [short, long] = [await ingested(cases), addHistory(await ingested(cases), runs)];
    for (const [name, command] of Object.entries({ build: coldBuild, check })) {
      const { one, many } = await sideBySide(repeats, {
        one: () => command(short),
        many: () => command(long),
      });
      row(count(cases), count(runs), `\`${name}\``, cost(one), cost(many), ratio(many.seconds, one.seconds));
    }
    remove(long, '.');
  }
}

function claimsOnSuites(claims) {
  const claim = (_, index) =>
    `- { id: c${index}, title: Claim ${index}, evidence: [{ target: unit, scenarios: ['*_${index * 50}*'] }] }`;
  return { 'content/claims.yaml': Array.from({ length: claims }, claim).join('\n') };
}

export async function shapes(repeats) {
  const inputs = [
    ['the usual mix', 100_000],
    ['one file, one suite', 100_000, { perFile: [100_000, 100_000], perSuite: [100_000, 100_000] }],
    ['20,000 files', 100_000, { perFile: [5, 5] }],
    ['all failing, with 2 KB traces', 100_000, { failing: 1, traceLines: [50, 50] }],
    ['1,000 claims with wildcards', 100_000, {}, claimsOnSuites(1000)],
    ['the usual mix', 1_000_000],
  ];
  const row = table(
    'Other shapes',
    'Cases',
    'Shape',
    '`ingest` + `build`',
    'Output',
    'Largest page',
    '`check`',
  );
  for (const [name, cases, shape, files] of inputs) {
    const folder = junitProject(cases, shape, files);
    const { built, checked } = await sideBySide(repeats, {
      built: () => ingestAndBuild(folder),
      checked: () => check(folder),
    });
    row(
      count(cases),
      name,
      cost(built),
      `${built.output.toFixed(0)} MB`,
      `${built.largestPage.toFixed(0)} KB`,
      cost(checked),
    );
    remove(folder, '.');
  }
}
