import { expect, test } from 'vitest';
import { anchor } from '../../../src/site/links.ts';
import { pageRows } from '../../../src/site/parts/paging.ts';
import { scenarioHref } from '../../../src/site/site.ts';
import { makeProject } from '../../support/project.js';
import { render, scenario, store } from '../../support/views.js';

const range = (length, make) => Array.from({ length }, (_, index) => make(index));

function expectPagedAndWhole(site) {
  const htmlOf = new Map(site.pages.map((page) => [page, page.render().html]));
  const anchors = new Set();
  for (const [page, html] of htmlOf) {
    const rows = html.match(/ id="[sc][-_]|<tr data-v/g) ?? [];
    expect(rows.length, page.name).toBeLessThanOrEqual(pageRows);
    const href = `/status/${page.slug && `${page.slug}/`}`;
    anchors.add(href);
    for (const [, id] of html.matchAll(/ id="([^"]*)"/g)) anchors.add(`${href}#${id}`);
  }
  const links = new Set([...htmlOf.values()].flatMap((html) => html.match(/(?<= href=")\/[^"?]*/g) ?? []));
  expect(
    [...links].filter((href) => !anchors.has(href) && !site.files.has(href.slice('/status/'.length))),
  ).toEqual([]);
  const unreachable = site.report.targets.flatMap(({ id: target, scenarios }) =>
    scenarios.filter(
      ({ id }) =>
        !anchors.has(scenarioHref(site.context, target, id)) ||
        !scenarioHref(site.context, target, id).endsWith(anchor('s', id)),
    ),
  );
  expect(unreachable).toEqual([]);
  expect(
    site.pages.filter(({ slug }) => slug && !links.has(`/status/${slug}/`)).filter(({ sidebar }) => !sidebar),
  ).toEqual([]);
  return [...htmlOf.values()].join('');
}

const shapes = {
  'in groups': (index) =>
    scenario(`Class${index >> 7} > case ${index}`, index % 50 ? 'success' : 'failure', {
      group: `Class${index >> 7}`,
    }),
  'in one group': (index) =>
    scenario(
      `case-${index}`,
      index % 3 ? 'success' : 'untested',
      { group: 'All' },
      { message: index % 3 ? undefined : `Skip ${index}` },
    ),
  'in pairs': (index) =>
    scenario(`Class${index >> 1} > case ${index}`, 'success', { group: `Class${index >> 1}` }),
  'that all fail at length': (index) =>
    scenario(`<é${index}>`, 'failure', {}, { message: `<${index}> & `.repeat(60) }),
};

test.each(Object.keys(shapes))('cases %s are each shown once, on pages of 500 rows', async (shape) => {
  const project = makeProject();
  store(project, 'unit', range(1001, shapes[shape]));
  const site = await render(project);
  expect(expectPagedAndWhole(site).match(/ id="s[-_]/g)).toHaveLength(1001);
  expect(site.pages.filter(({ searchable, continues }) => searchable && continues)).toEqual([]);
});

test('past 3,000 scenarios, status.json leaves them to the file that it links to', async () => {
  const project = makeProject();
  store(project, 'unit', range(3001, shapes['in groups']));
  const site = await render(project);
  const [target] = JSON.parse(site.file('status.json')).targets;
  expect(target.scenarios).toBeUndefined();
  const verdicts = ({ scenarios }) => scenarios.map(({ id, verdict }) => id + verdict).join();
  expect(verdicts(JSON.parse(site.file(target.scenariosUrl)))).toBe(verdicts(site.report.targets[0]));
});

test('a scenario keeps all of its checks, and long text is cut at 4,000 characters', async () => {
  const project = makeProject();
  const checks = range(600, (index) => ({
    id: `check-${index}`,
    outcome: 'failure',
    raw: 'fail',
    message: '<'.repeat(500),
  }));
  store(project, 'unit', [
    { id: 'many', checks },
    scenario('x'.repeat(100_000), 'failure', {}, { message: '&'.repeat(1e6) }),
  ]);
  const site = await render(project);
  expectPagedAndWhole(site);
  expect(site.html('evidence/unit').match(/<code>check-/g)).toHaveLength(600);
  expect(site.html('evidence/unit/2')).toContain(`>${'x'.repeat(3999)}…<`);
  expect(site.html('evidence/unit/2')).toContain(`>${'&amp;'.repeat(4000)}…<`);
});

test('claims, baseline entries, gaps and skips are split over pages', async () => {
  const project = makeProject();
  store(
    project,
    'unit',
    range(600, (index) => scenario(`case-${index}`, 'untested', {}, { message: `Skip ${index}` })),
  );
  const evidence = (index) => [
    { target: 'unit', scenarios: `case-${index}` },
    ...(index % 5 ? [] : [{ claim: `c${599 - index}` }]),
  ];
  project.claims(
    range(600, (index) => ({
      id: `c${index}`,
      title: `Claim ${index}`,
      group: `G${index % 300}`,
      label: index % 5 === 0,
      evidence: evidence(index),
    })),
  );
  project.baseline(
    range(600, (index) => ({
      target: 'unit',
      scenario: `case-${index}`,
      expect: 'blocked',
      class: 'flaky',
      reason: 'Known.',
    })),
  );
  const site = await render(project);
  expect(expectPagedAndWhole(site).match(/ id="c-/g)).toHaveLength(600);
  for (const name of ['capabilities', 'baseline', 'gaps', 'conformance'])
    expect(site.html(`${name}/2`)).toContain('case-599');
});

test('a site with 44 targets shows each as a small site does', async () => {
  const ids = range(11, (index) =>
    ['server', 'client'].map((role) => [
      `s${index}-${role}`,
      { format: 'junit', subject: `s${index}`, role, protocol: ['v1', 'v2'] },
    ]),
  ).flat();
  const project = makeProject({
    targets: Object.fromEntries(ids),
    repository: 'https://code.example/acme/status',
  });
  const checks = range(3, (index) => ({
    id: `check-${index}`,
    outcome: 'success',
    raw: 'ok',
    description: 'It is described.',
  }));
  const clean = range(5, (index) => ({ id: `clean-${index}`, checks, evidence: ['checks.json'] }));
  for (const target of ids.flatMap(([name]) => [`${name}@v1`, `${name}@v2`])) {
    for (const [day, outcome] of [
      [1, 'success'],
      [2, 'untested'],
    ]) {
      const others = range(5, (index) =>
        scenario(`case-${index}`, outcome, {}, { message: `Reason ${index} of ${target}` }),
      );
      store(
        project,
        target,
        [...clean, ...others],
        { commit: 'ab'.repeat(20), startedAt: `2026-01-0${day}T00:00:00.000Z` },
        [{ path: 'checks.json', text: '[]' }],
      );
    }
  }
  const site = await render(project);
  expectPagedAndWhole(site);
  expect(site.text('evidence/s0-server@v1')).toContain('passed check-0 — It is described.');
  expect(site.pages.filter(({ sidebar }) => sidebar?.group === 'Evidence')).toHaveLength(44);
});
