import { beforeAll, expect, test } from 'vitest';
import { answerFor } from '../../../src/site/explain/answer.ts';
import { findMatches } from '../../../src/site/explain/search.ts';
import { toHtml } from '../../../src/site/document/html.ts';
import { phrasing } from '../../../src/site/document/nodes.ts';
import { ownText } from '../../../src/site/parts/own-text.ts';
import { gateText } from '../../../src/terminal/gate.ts';
import { makeProject } from '../../support/project.js';
import { plainText, render, scenario, store } from '../../support/views.js';

let site;

beforeAll(async () => {
  const usual = { format: 'junit', suite: { name: 'Spec' }, reportOnly: true };
  const project = makeProject({ targets: { a: { ...usual, release: ['1.0', '2.0'] }, b: usual } });
  const results = (tab, link) => [
    scenario('tab', tab, {
      group: 'Tabs',
      url: 'https://spec.example/#1',
      groupUrl: 'https://spec.example/#tabs',
    }),
    scenario('link', link, { group: 'Links', url: 'javascript:alert(1)' }),
  ];
  const suite = (version) => ({ name: 'Spec', version });
  store(project, 'a@1.0', results('failure', 'success'), { release: '1.0', suite: suite('1') });
  store(project, 'a@2.0', results('success', 'failure'), { release: '2.0', suite: suite('1') });
  store(project, 'b', results('success', 'success'), {
    subject: { version: '0.1' },
    startedAt: '2026-01-01T00:00:00.000Z',
  });
  store(project, 'b', results('failure', 'success'), { subject: { version: '0.2' }, suite: suite('2') });
  project.claims([
    { id: 'tabs', title: '`Tab`s', url: 'https://spec.example/#t', evidence: { group: 'Tabs' } },
  ]);
  site = await render(project);
});

test.each([
  ['index', 'a 2.0 — Earlier: 1.0 | 50%: 1 passed, 1 failed, 0 blocked of 2 scenarios · suite 1 | 1 passed,'],
  ['index', 'Tabs: passed for a 2.0 (since 2.0); failed for b 0.2'],
  ['index', 'rest on these releases: a 1.0, 2.0. No release before or between them was tested.'],
  ['comparison', 'These runs used different versions of the suite.'],
  ['comparison', 'Scenario | a 1.0 — as of 2026-03-04 · suite 1 · earlier release | a 2.0 —'],
  [
    'comparison',
    'Tabs · spec | 0%: 1 failed | 100%: 1 passed | 0%: 1 failed\ntab · spec | failed | passed — since 2.0 |',
  ],
  ['comparison', 'link | passed | failed — regressed in 2.0 | passed'],
  ['evidence/a@1.0', 'Subject version | 1.0'],
  ['evidence/a@2.0', 'Regressed in 2.0; it passed in 1.0, and no release between 1.0 and 2.0 was tested.'],
  ['history', 'version 0.1,'],
])('%s says: %s', (name, words) => expect(site.text(name)).toContain(words));

test('nothing is summed over subjects, and a gate that judges nothing is not green', () => {
  for (const text of [site.file('llms.txt'), site.text('index'), site.text('conformance')])
    expect(text).not.toMatch(/green|of [46] (?:scored )?scenarios/);
  expect(JSON.parse(site.file('status.json')).gate.state).toBe('none');
  expect(gateText(site.report, [])).toMatch(/\nThe gate judges nothing[^\n]*$/);
});

test('a question is answered by the newest release, and for the subject that it names', () => {
  const answers = (query) =>
    findMatches(site.report, query).map((match) => answerFor(site.report, match, () => {}));
  expect(answers('link').map(({ target }) => target)).toEqual(['a@2.0', 'b']);
  expect(answers('tabs')[0].remarks).toContain('By subject: passed for a 2.0 (since 2.0); failed for b 0.2.');
  expect(answers('does a support tabs?')[0]).toMatchObject({ unit: 'claim', verdict: 'passed' });
});

test('badges and the feed are per subject, and follow the newest release', () => {
  const badge = (path) => JSON.parse(site.file(`badges/${path}.json`));
  expect(badge('subjects/a')).toMatchObject({ label: 'a 2.0', color: 'red' });
  expect(badge('targets/a')).toEqual(badge('targets/a@2.0'));
  expect(badge('claims/tabs').message).toBe('1 passed, 1 failed of 2 subjects');
  expect(badge('claims/tabs/a')).toMatchObject({ label: 'a 2.0: Tabs', color: 'brightgreen' });
  expect(site.file('feed.xml')).toContain('<title>b 0.2');
});

test.each([
  [':verdict[tabs]{subject=a}', 'passed, since 2.0'],
  [':verdict{subject=a}', 'failed'],
  [':verdict{subject=a group=Tabs}', 'passed'],
  [':verdict{subject=a group=Lost}', 'blocked (not run)'],
  [':verdict{target=a scenario=link}', 'failed, regressed in 2.0'],
  [':count{subject=a group=Links}', '0 passed, 1 failed, 0 blocked of 1 scenario'],
  [':count[failed]{subject=b unit=claims}', '1'],
  [':::claim{id=tabs subject=a}\nShown.\n:::', /Shown\.$/],
  [':::claim{id=tabs subject=b}\nShown.\n:::', /withheld until it passes\.$/],
  [
    '::comparison{group=Links subject=b}',
    /Scenario \| b 0\.2[^|]*\nLinks \| 100%: 1 passed\nlink \| passed$/,
  ],
])('%s', (source, expected) => {
  expect(plainText(site.mirror(source))).toEqual(
    typeof expected === 'string' ? expected : expect.stringMatching(expected),
  );
});

test.each([
  [
    'Use `a<b` *now*, see [it](https://x.example/a_b)',
    'Use <code>a&lt;b</code> <em>now</em>, see <a href="https://x.example/a_b">it</a>',
  ],
  ['[x](javascript:alert(1)) <b>y</b>', '[x](javascript:alert(1)) &lt;b&gt;y&lt;/b&gt;'],
  ['# 1. snake_case_name, 2 * 3, tools-*', '# 1. snake_case_name, 2 * 3, tools-*'],
])('our own text is inline Markdown and no more: %s', (text, html) => {
  expect(toHtml(phrasing(ownText(text)))).toBe(html);
});
