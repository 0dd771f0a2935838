import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { loadProject } from '../../src/config/load.ts';
import { loadReport } from '../../src/report/report.ts';
import { makeFolder, repository, verdicts, writeFiles } from '../support/cli.js';
import { makeRemote } from '../support/remote.js';

const targets = {
  server: {
    format: 'mcp',
    role: 'server',
    protocol: '2026-07-28',
    scenarios: ['tools-list', 'tools-call-simple-text'],
    start: `node "${join(repository, 'examples/mcp-server/http.js')}"`,
    url: 'http://127.0.0.1:${PORT}/mcp',
  },
  unit: { format: 'tap', protocol: ['1', '2'], command: 'node unit.js', allowBlocked: 'skipped' },
  manual: { format: 'junit', reportOnly: true },
};

const ok = (cwd, ...args) => verdicts(cwd, args, { reject: true });
const planIn = async (cwd, ...args) => JSON.parse((await ok(cwd, 'plan', ...args)).stdout);

/** The Report, less each run's own id, times and batch. */
async function reportIn(cwd) {
  const report = await loadReport(await loadProject(cwd));
  for (const target of report.targets) {
    const { id, startedAt, finishedAt, batch, evidence, command, ...rest } = target.run ?? {};
    target.run = rest;
  }
  return report;
}

let remote, oneMachine, plan, jobs;

beforeAll(async () => {
  remote = await makeRemote(
    makeFolder({
      'verdicts.yaml': stringify({ targets }),
      'content/claims.yaml':
        '- { id: all, title: All, evidence: [{ target: server }, { target: unit, scenarios: adds }] }',
      'unit.js': 'console.log("1..2\\nok 1 - adds\\nok 2 - draws # SKIP no screen")',
    }),
  );
  oneMachine = await remote.checkOut();
  await ok(oneMachine, 'run');
  plan = await planIn(await remote.checkOut());
  jobs = [];
  for (const { target, batch } of plan.include) {
    jobs.push(await remote.checkOut());
    await ok(jobs.at(-1), 'run', target, '--batch', batch);
  }
});

async function merge(sources) {
  const merged = writeFiles(await remote.checkOut(), { 'plan.json': JSON.stringify(plan) });
  for (const source of sources) cpSync(join(source, 'results'), join(merged, 'results'), { recursive: true });
  await ok(merged, 'plan', '--close', 'plan.json');
  return merged;
}

test('the plan has a job for each target that can run, in one batch', async () => {
  expect(plan.include.map(({ target }) => target)).toEqual(['server', 'unit@1', 'unit@2']);
  expect(new Set(plan.include.map(({ batch }) => batch)).size).toBe(1);
  expect((await planIn(oneMachine, 'manual')).include).toMatchObject([{ target: 'manual' }]);
  expect(await planIn(oneMachine, '--changed')).toEqual({ include: [] });
  expect((await planIn(jobs[2], '--changed')).include).toHaveLength(2);
});

test('separate checkouts, merged, give the Report of one machine', async () => {
  const report = await reportIn(await merge(jobs));
  expect(report).toMatchObject({
    gate: { state: 'green' },
    totals: { scenarios: { passed: 4, failed: 0, blocked: 2 } },
  });
  expect(report).toEqual(await reportIn(oneMachine));
});

test('a job that never reported turns the gate red, although an older run is in the checkout', async () => {
  const merged = await merge([oneMachine, jobs[0]]);
  const report = await reportIn(merged);
  const notRun = { verdict: 'blocked', reason: { code: 'not-run' } };
  expect(report.targets.slice(0, 3)).toMatchObject([{ verdict: 'passed' }, notRun, notRun]);
  expect(report.claims).toMatchObject([notRun]);
  expect((await verdicts(merged, ['check'])).exitCode).toBe(1);
  expect((await ok(merged, 'plan', '--close', 'plan.json')).stdout).toContain('Every planned target');
});
