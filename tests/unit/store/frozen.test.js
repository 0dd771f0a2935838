import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { factsSchema } from '../../../src/model/facts.ts';
import { loadProject } from '../../../src/config/load.ts';
import { loadReport } from '../../../src/report/report.ts';
import { settingsDigest } from '../../../src/config/settings.ts';
import { listRuns, readRun } from '../../../src/store/read.ts';
import { repository } from '../../support/cli.js';

const currentRun = (results, target) => readRun(listRuns(results, target).at(-1));

const project = await loadProject(join(repository, 'tests/fixtures/stored-format-1'));

test.each(project.targets)('the format 1 run of $id opens whole, and its settings still match', (target) => {
  const { folder, run, facts } = currentRun(project.dirs.results, target.id);
  const stored = (file) => JSON.parse(readFileSync(join(folder, file), 'utf8'));
  expect(run).toEqual(stored('run.json'));
  expect(factsSchema.parse(facts)).toEqual(stored('facts.json'));
  expect(run.settings).toBe(settingsDigest(target));
});

test('runs in format 1 keep their verdicts', async () => {
  const { targets } = await loadReport(project, { ignoreStaleness: true });
  const words = ({ scenarios }) =>
    Object.fromEntries(scenarios.map(({ id, verdict, reason }) => [id, reason?.code ?? verdict]));
  expect(targets.map(words)).toEqual([
    {
      'server-initialize': 'passed',
      'tools-list': 'passed',
      'tools-call-image': 'missing-fixture',
      'prompts-list': 'capability-not-declared',
    },
    { tools_call: 'passed', 'request-metadata': 'passed' },
    { ping: 'subject-unreachable' },
    { runs: 'passed' },
    {
      'cart > adds': 'passed',
      'cart > rounds': 'failed',
      'cart > ships': 'skipped',
      'cart > syncs': 'passed',
    },
  ]);
});
