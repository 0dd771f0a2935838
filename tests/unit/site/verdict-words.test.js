import { expect, test } from 'vitest';
import { find } from '../../../src/site/assets/browser/find.ts';
import { findMatches } from '../../../src/site/explain/search.ts';
import { writeRun } from '../../../src/store/write.ts';
import { makeProject } from '../../support/project.js';
import { render, scenario, store } from '../../support/views.js';

const retry = { attempts: 2, failures: [{ check: 'test', message: 'got "a  b"' }] };

test('a pass on retry is called that on the interface and interoperability pages', async () => {
  const project = makeProject();
  const tests = ['plain', 'call'].map((id) => ({ scenario: id, used: true }));
  writeRun(`${project.root}/results`, {
    target: 'unit',
    facts: {
      scenarios: [
        scenario('plain', 'success'),
        scenario('call', 'success', { retry, peer: { name: 'curl' } }),
      ],
      interface: { items: [{ kind: 'tool', name: 'count', tests }] },
    },
    provenance: {
      origin: 'run',
      resultFormat: 'junit',
      timeSource: 'clock',
      startedAt: '2026-03-04T05:06:07Z',
    },
  });
  const site = await render(project);
  expect(site.text('interface/unit')).toContain('Called: passed on retry in call');
  expect(site.text('interoperability')).toContain('passed on retry');
});

test('a message that is shown on one line keeps its spaces', async () => {
  const project = makeProject();
  store(project, 'unit', [scenario('pad', 'failure', { retry }, { message: 'wanted "a   b"\ngot "a b"' })]);
  const site = await render(project);
  expect(site.html('index')).toMatch(/class="vd-message">wanted .{1,6}a {3}b.{1,6}↵got/);
  expect(site.text('index')).toContain('wanted "a   b"↵got "a b"');
  expect(site.text('evidence/unit')).toContain('got "a  b"');
});

test('an answer leads with the target that the question names, and then with the worst', async () => {
  const targets = { tiny: { format: 'junit', title: 'Tiny server' }, server: { format: 'junit' } };
  const project = makeProject({ targets });
  store(project, 'tiny', [scenario('image', 'failure')]);
  store(project, 'server', [scenario('image', 'success')]);
  const site = await render(project);
  const leaders = (question) => [
    findMatches(site.report, question)[0].target.id,
    find(JSON.parse(site.file('search.json')), question)[0].list.path,
  ];
  expect(leaders('does the server support images?')).toEqual(['server', 'evidence/server']);
  expect(leaders('are images supported?')).toEqual(['tiny', 'evidence/tiny']);
});
