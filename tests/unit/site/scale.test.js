import { expect, test } from 'vitest';
import { anchor } from '../../../src/site/links.ts';
import { scenarioHref } from '../../../src/site/site.ts';
import { makeProject } from '../../support/project.js';
import { render, scenario, store } from '../../support/views.js';

/** 300 KB, less room for Starlight's frame. */
const mostBytes = 270_000;

const range = (length, make) => Array.from({ length }, (_, index) => make(index));

function expectSmallAndWhole(site) {
  const htmlOf = new Map(site.pages.map((page) => [page, page.render().html]));
  const anchors = new Set();
  for (const [page, html] of htmlOf) {
    expect(Buffer.byteLength(html), page.name).toBeLessThan(mostBytes);
    const href = `/status/${page.slug && `${page.slug}/`}`;
    anchors.add(href);
    for (const [, id] of html.matchAll(/ id="([^"]*)"/g)) anchors.add(`${href}#${id}`);
  }
  const links = new Set([...htmlOf.values()].flatMap((html) => html.match(/(?<= href=")\/[^"]*/g) ?? []));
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

test.each(Object.keys(shapes))('20,000 cases %s are each shown once, on small pages', async (shape) => {
  const project = makeProject();
  store(project, 'unit', range(20_000, shapes[shape]));
  const site = await render(project);
  expectSmallAndWhole(site);
  expect(site.pages.flatMap((page) => page.render().html.match(/ id="s[-_]/g) ?? [])).toHaveLength(20_000);
  expect(site.pages.filter(({ searchable }) => searchable).length).toBeLessThan(8);

  const [target] = JSON.parse(site.file('status.json')).targets;
  expect(target.scenarios).toBeUndefined();
  const verdicts = ({ scenarios }) => scenarios.map(({ id, verdict }) => id + verdict).join();
  expect(verdicts(JSON.parse(site.file(target.scenariosUrl)))).toBe(verdicts(site.report.targets[0]));
});

test('one scenario with thousands of checks, and one with a huge message, fit their page', async () => {
  const project = makeProject();
  const checks = range(5000, (index) => ({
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
  expectSmallAndWhole(site);
  expect(site.text('evidence/unit')).toMatch(/Not shown here: [\d,]+ more checks/);
});

test('1,000 claims and 1,000 baseline entries are split over pages', async () => {
  const project = makeProject();
  store(
    project,
    'unit',
    range(1000, (index) => scenario(`case-${index}`, 'untested', {}, { message: `Skip ${index}` })),
  );
  const evidence = (index) => [
    { target: 'unit', scenarios: `case-${index}` },
    ...(index % 5 ? [] : [{ claim: `c${999 - index}` }]),
  ];
  project.claims(
    range(1000, (index) => ({
      id: `c${index}`,
      title: `Claim ${index}`,
      group: `G${index % 300}`,
      label: index % 5 === 0,
      evidence: evidence(index),
    })),
  );
  project.baseline(
    range(1000, (index) => ({
      target: 'unit',
      scenario: `case-${index}`,
      expect: 'blocked',
      class: 'flaky',
      reason: 'Known.',
    })),
  );
  const site = await render(project);
  expectSmallAndWhole(site);
  expect(site.pages.flatMap((page) => page.render().html.match(/ id="c-/g) ?? [])).toHaveLength(1000);
});

test('50 subjects with 4 targets each fit, with their history', async () => {
  const ids = range(50, (index) =>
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
  const clean = range(20, (index) => ({ id: `clean-${index}`, checks, evidence: ['checks.json'] }));
  for (const target of ids.flatMap(([name]) => [`${name}@v1`, `${name}@v2`])) {
    for (const [day, outcome] of [
      [1, 'success'],
      [2, 'untested'],
    ]) {
      const others = range(15, (index) =>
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
  expectSmallAndWhole(site);
  expect(site.file('evidence/s0-server@v1.md')).toContain(
    '- passed: clean-0 — [`checks.json`](/status/runs/s0-server@v1/checks.json)',
  );
});
