import { join } from 'node:path';
import { writeRun } from '../lib/store/write.js';
import { makeFolder, remove } from './inputs.js';
import { cost, count, outputOf, sideBySide, table, verdicts } from './measure.js';

const limits = { seconds: 30, memory: 2048 };

/** 5% of a subject's scenarios fail and 3% are skipped, and which ones differs from subject to subject. */
function scenario(index, subject) {
  const group = `Section ${Math.floor(index / 100)}`;
  const luck = (index * 7 + subject * 13) % 100;
  const check =
    luck < 5
      ? { outcome: 'failure', raw: 'failed', message: `expected ${index}, got ${index + subject + 1}` }
      : luck < 8
        ? { outcome: 'untested', raw: 'skipped', message: 'needs an option that is off' }
        : { outcome: 'success', raw: 'passed' };
  return {
    id: `example-${index}`,
    group,
    url: `https://spec.example/#example-${index}`,
    checks: [{ id: 'test', ...check }],
  };
}

/** A project in which each subject has one recorded release on one named suite, and ten claims are about all. */
function ecosystemProject(subjects, scenarios) {
  const ids = Array.from({ length: subjects }, (_, index) => `parser-${index}`);
  const [suite, release] = [{ name: 'Spec', version: '1.0' }, '1.0.0'];
  const targets = Object.fromEntries(ids.map((id) => [id, { format: 'junit', suite, release }]));
  const claims = Array.from({ length: 10 }, (_, id) => ({
    id,
    title: `Part ${id}`,
    evidence: { group: `Section ${id}` },
  }));
  const folder = makeFolder({
    'verdicts.yaml': JSON.stringify({ targets }),
    'content/claims.yaml': JSON.stringify(claims),
  });
  const startedAt = new Date().toISOString();
  ids.forEach((target, subject) =>
    writeRun(join(folder, 'results'), {
      target,
      provenance: { origin: 'ingest', resultFormat: 'junit', timeSource: 'flag', startedAt, suite, release },
      facts: { scenarios: Array.from({ length: scenarios }, (_, index) => scenario(index, subject)) },
    }),
  );
  return folder;
}

export async function ecosystem(repeats) {
  const row = table(
    'An ecosystem',
    'Subjects',
    'Scenarios each',
    '`build`',
    'Output',
    'Largest page',
    '`check`',
  );
  for (const [subjects, scenarios] of [
    [20, 1000],
    [100, 10_000],
  ]) {
    const folder = ecosystemProject(subjects, scenarios);
    const { built, checked } = await sideBySide(repeats, {
      async built() {
        remove(folder, 'dist', '.verdicts');
        return { ...(await verdicts(folder, ['build'])), ...outputOf(join(folder, 'dist')) };
      },
      checked: () => verdicts(folder, ['check'], { exitCodes: [1] }),
    });
    const sizes = [`${built.output.toFixed(0)} MB`, `${built.largestPage.toFixed(0)} KB`];
    row(count(subjects), count(scenarios), cost(built), ...sizes, cost(checked));
    if (built.seconds > limits.seconds || built.memory > limits.memory) {
      console.log(`\nThis is over the limit of ${cost(limits)}.`);
      process.exitCode = 1;
    }
    remove(folder, '.');
  }
}
