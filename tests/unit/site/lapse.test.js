import { afterEach, expect, test, vi } from 'vitest';
import { openSource } from '../../../src/serve/source.ts';
import { answerMarkdown } from '../../../src/site/explain/markdown.ts';
import { makeFolder } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';
import { scenario, store } from '../../support/views.js';

afterEach(() => vi.useRealTimers());

const setDay = (day) => vi.useFakeTimers({ toFake: ['Date'], now: new Date(day) });

/** A site that was built on 5 March 2026, and never again. */
async function published(project) {
  setDay('2026-03-05');
  return openSource(makeFolder({ 'status.json': JSON.stringify(await project.report()) }));
}

const verdictsIn = ({ targets, claims, subjects, totals, gate }) =>
  JSON.stringify({ targets, claims, subjects, totals, gate: gate.state }, (key, value) =>
    ['detail', 'counts', 'staleTargets'].includes(key) ? undefined : value,
  );

test('once a run outlives maxAge, a served site answers as a new build would', async () => {
  const usual = { format: 'junit', suite: { name: 'Spec' } };
  const project = makeProject({ targets: { old: { ...usual, maxAge: '7d' }, other: usual } });
  for (const target of ['old', 'other']) store(project, target, [scenario('text', 'success')]);
  project.claims([
    { id: 'both', title: 'Both', evidence: [{ target: 'old' }, { target: 'other' }] },
    { id: 'own', title: 'Own', evidence: { target: 'old' } },
    { id: 'above', title: 'Above', evidence: { claim: 'own' } },
    { id: 'apart', title: 'Apart', evidence: { target: 'other' } },
  ]);
  const source = await published(project);
  expect(answerMarkdown(await source.context(), 'above')).toContain('## passed');

  setDay('2026-04-01');
  const context = await source.context();
  expect(answerMarkdown(context, 'above')).toContain('## blocked');
  expect(JSON.parse(verdictsIn(context.report))).toEqual(JSON.parse(verdictsIn(await project.report())));
});

test('a baseline entry that has expired since the build turns the served gate red', async () => {
  const entry = { target: 'unit', scenario: 'a', expect: 'failed', class: 'known-bug', reason: 'Known.' };
  const project = makeProject(
    { targets: { unit: { format: 'junit' } } },
    { 'content/baseline.yaml': JSON.stringify([{ ...entry, expires: '2026-03-10' }]) },
  );
  store(project, 'unit', [scenario('a', 'failure')]);
  const source = await published(project);
  expect((await source.context()).report.gate.state).toBe('green');
  setDay('2026-03-11');
  expect((await source.context()).report.gate.causes.map(({ cause }) => cause)).toEqual(['expired']);
});
