import { expect, test } from 'vitest';
import { loadProject } from '../../src/config/load.ts';
import { runTarget } from '../../src/record/target.ts';
import { answerMarkdown, portableMarkdown, resultLines } from '../../src/site/explain/markdown.ts';
import { findMatches } from '../../src/site/explain/search.ts';
import { commitAll } from '../support/cli.js';
import { serveForTest } from '../support/http.js';
import { makeProject } from '../support/project.js';
import { allText } from '../support/runs.js';
import { hostile, hostileShown, render, scenario, store } from '../support/views.js';

const commit = 'c0ffee'.padEnd(40, '0');
const suite = { name: 'Spec', version: '2.0' };
const startedAt = '2026-03-04T05:06:07.000Z';

/** A real site's data files on loopback, with scenarios in a file of their own. `change` edits them before each answer. */
async function theirSite() {
  const project = makeProject({ targets: { lib: { format: 'junit' } } });
  const results = [scenario('one', 'success'), scenario('two', 'failure'), scenario(hostile, 'untested')];
  store(project, 'lib', results, { commit, suite, subject: { version: '3.1.0' } });
  const { file } = await render(project);
  const site = { requests: 0, change() {} };
  const origin = await serveForTest((request, response) => {
    site.requests++;
    const files = { status: JSON.parse(file('status.json')), lib: JSON.parse(file('status/lib.json')) };
    delete files.status.targets[0].scenarios;
    site.change(files);
    const body = files[/(\w+)\.json/.exec(request.url)[1]];
    response.writeHead(body ? 200 : 503).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  return Object.assign(site, { origin, file });
}

function importing(from, more = {}) {
  const theirs = { format: 'verdicts', from, target: 'lib', ...more };
  const project = makeProject({
    repository: 'https://code.example/ours',
    targets: { ours: { format: 'junit', suite }, theirs },
  });
  store(project, 'ours', [scenario('one', 'success'), scenario('two', 'success')], { suite });
  project.fetch = async () => {
    const loaded = await loadProject(project.root);
    (
      await runTarget(loaded, loaded.targets[1], { interrupt: new AbortController().signal, progress() {} })
    ).record();
    return (await project.report()).targets[1];
  };
  return project;
}

const words = ({ scenarios }) => scenarios.map((each) => each.reason?.code ?? each.verdict).join(' ');

test('an import keeps their provenance, says whose it is, and is fetched by `run` alone', async () => {
  const site = await theirSite();
  const project = importing(
    `${site.origin.replace('//', '//me:hunter2-pw@')}/lib/status.json?key=open-sesame`,
  );
  await commitAll(project.root);
  const target = await project.fetch();
  expect(words(target)).toBe('passed failed skipped');
  expect(target).toMatchObject({ version: '3.1.0', selfReported: true, run: { commit, suite, startedAt } });
  expect(allText(`${project.root}/results`)).not.toMatch(/hunter2|open-sesame/);

  const pages = await render(project);
  for (const name of ['index', 'comparison', 'evidence/theirs'])
    expect(pages.text(name)).toContain('self-reported');
  for (const path of ['llms.txt', 'badges/targets/theirs.json', 'badges/subjects/theirs.json'])
    expect(pages.file(path)).toContain('self-reported');
  const evidence = pages.html('evidence/theirs');
  expect(evidence).toContain(`href="${site.origin}/lib/evidence/lib/#s-two"`);
  expect(evidence).not.toMatch(/code\.example\/ours|<script>|href="http:..e\.test/);
  expect(pages.text('comparison')).toContain(hostileShown);
  expect(site.requests).toBe(2);

  const context = { ...pages.context, repository: 'https://code.example/ours' };
  expect(answerMarkdown(context, 'theirs')).not.toContain('code.example/ours');
  const listed = resultLines(context, findMatches(pages.report, 'one'));
  expect(portableMarkdown(context, listed)).toContain('on theirs: passed, self-reported');
});

test('it brings their `since`, from which that of a claim follows', async () => {
  const theirs = makeProject({ targets: { lib: { format: 'junit' } } });
  for (const [release, one, two, three] of [
    ['1.0', 'fail', 'pass', 'pass'],
    ['2.0', 'pass', 'skip', 'pass'],
    ['3.0', 'pass', 'pass', 'fail'],
  ])
    await theirs.record({ one, two, three }, { target: 'lib', release, suite });
  const published = await render(theirs);
  const project = importing('vendor');
  project.write({ 'vendor/status.json': published.file('status.json') });
  project.claims([{ id: 'both', title: 'Both', evidence: { target: 'theirs', scenarios: ['one', 'two'] } }]);
  const sinces = ({ scenarios }) => scenarios.map(({ since }) => since);
  expect(sinces(await project.fetch())).toEqual(sinces(published.report.targets[0]));

  const pages = await render(project);
  expect(pages.report.claims[0].since).toEqual({
    change: 'passes',
    release: '3.0',
    previous: '1.0',
    untested: ['2.0'],
  });
  expect(pages.text('evidence/theirs')).toContain('regressed in 3.0');
});

test('it ages from their time', async () => {
  const { origin } = await theirSite();
  expect(words(await importing(origin, { maxAge: '30d' }).fetch())).toBe('stale failed skipped');
});

test('a path is read as an address is', async () => {
  const project = importing('vendor');
  project.write({ 'vendor/status.json': (await theirSite()).file('status.json') });
  expect(words(await project.fetch())).toBe('passed failed skipped');
});

test.each([
  ['is down', (files) => delete files.status, 'answered 503'],
  ['lacks its file of scenarios', (files) => delete files.lib, 'answered 503'],
  ['is not JSON', (files) => (files.status = '<!doctype html>'), 'is not JSON'],
  ['has a new verdict', ({ lib }) => (lib.scenarios[0].verdict = 'great'), 'scenarios.0.verdict'],
  ['lacks the target', ({ status }) => (status.targets[0].id = 'other'), 'It has: other'],
  ['links to another folder', ({ status }) => (status.targets[0].scenariosUrl = '../lib.json'), 'plain path'],
  [
    'is dated in the future',
    ({ status }) => (status.targets[0].run.startedAt = '2999-01-01T00:00:00Z'),
    'future',
  ],
])('a site that %s gives a blocked column, until it is back', async (_, change, why) => {
  const site = await theirSite();
  const project = importing(site.origin);
  await project.fetch();
  site.change = change;
  const down = await project.fetch();
  expect([down.verdict, down.counts.scenarios.passed]).toEqual(['blocked', 0]);
  expect(down.reason.detail).toContain(why);
  expect((await project.report()).comparisons[0].targets).toEqual(['ours', 'theirs']);
  site.change = () => {};
  expect(words(await project.fetch())).toBe('passed failed skipped');
});

test.each([
  ['a pass over a failed check', ({ lib }) => (lib.scenarios[1].verdict = 'passed'), 'passed failed skipped'],
  [
    'a failure with no failed check',
    ({ lib }) => (lib.scenarios[0].verdict = 'failed'),
    'failed failed skipped',
  ],
  ['a list that is cut short', ({ lib }) => lib.scenarios.splice(1), 'passed no-result'],
  [
    'a stale pass',
    ({ lib }) =>
      Object.assign(lib.scenarios[0], { verdict: 'blocked', reason: { code: 'stale', detail: 'Old.' } }),
    'stale failed skipped',
  ],
  [
    'a pass that has outlived its own site’s limit',
    ({ status }) => (status.targets[0].policy.maxAge = 1000),
    'stale failed skipped',
  ],
  [
    'a reason of a later version',
    ({ lib }) => (lib.scenarios[2].reason.code = 'novel'),
    'passed failed inconclusive',
  ],
])('%s is no better here', async (_, change, expected) => {
  const site = Object.assign(await theirSite(), { change });
  expect(words(await importing(site.origin).fetch())).toBe(expected);
});
