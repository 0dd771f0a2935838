import { expect, test } from 'vitest';
import { diffReports } from '../../../src/judge/diff.ts';
import { subjectInterface } from '../../../src/judge/interface/tested.ts';
import { changesMarkdown } from '../../../src/site/changes/comment.ts';
import { writeRun } from '../../../src/store/write.ts';
import { interfaceOf } from '../../../src/suites/mcp/publish/interface.ts';
import { makeProject, scenariosOf } from '../../support/project.js';
import { hostile, hostileShown, plainText, render } from '../../support/views.js';

const tool = (name, parameter, more) => ({
  name,
  inputSchema: { type: 'object', properties: { [parameter]: { type: 'string' } }, required: [parameter] },
  ...more,
});
const answersWith = (tools) => ({
  handshakeResult: {
    serverInfo: { name: 'notes', version: '2.1.0' },
    capabilities: { tools: {}, prompts: {}, resources: {} },
  },
  protocol: '2025-11-25',
  lists: {
    tool: tools,
    prompt: [{ name: 'summarise', arguments: [{ name: 'style' }] }],
    template: [{ uriTemplate: 'note://{id}' }],
    resource: [{ uri: 'note://salaries' }, { uri: 'note://plans' }],
  },
});
const answers = answersWith([
  tool('count', 'text', { description: hostile, annotations: { readOnlyHint: true } }),
  tool('erase', 'id', { description: 'Passed' }),
]);

let clock = Date.now() - 60_000;
function record({ root }, listed = answers, target = 'unit') {
  const testsOf = (_, name) => (name === 'count' ? [{ scenario: 'call', used: true }] : []);
  writeRun(`${root}/results`, {
    target,
    facts: { scenarios: scenariosOf({ call: 'fail' }), interface: interfaceOf({}, listed, testsOf) },
    provenance: {
      origin: 'run',
      resultFormat: 'junit',
      timeSource: 'clock',
      startedAt: new Date((clock += 1000)).toISOString(),
    },
  });
}

test('the page lists what a server offers as text, beside what was tested of it', async () => {
  const project = makeProject();
  record(project);
  const site = await render(project);
  const text = site.text('interface/unit');
  expect(text).toContain('Name: notes\nVersion: 2.1.0\nProtocol versions seen: 2025-11-25');
  expect(text).toContain('2 tools, 1 prompt, 1 resource template, 2 resources');
  expect(text).toContain(`count\nCalled: failed in call\n${hostileShown}`);
  expect(text).toContain('readOnlyHint: true');
  expect(text).toContain('text — required | string');
  expect(text).toContain('erase\nnever called\nPassed');
  expect(text).toContain('style — optional');
  expect(site.file('status.json')).not.toContain('salaries');
  expect(site.html('interface/unit')).not.toMatch(/<script|vd-passed/);
  expect(site.html('index')).toContain('href="/status/interface/unit/"');
});

test.each([
  { headers: { Authorization: 'Bearer ${KEY}' } },
  { url: 'https://me:word@mcp.example/mcp' },
  { url: 'https://mcp.example/mcp?key=1' },
  { env: { DATABASE: '${DATABASE_URL}' } },
])('nothing is kept of a server with %j until the user asks', (target) => {
  expect(interfaceOf(target, answers, () => [])).toBeUndefined();
  expect(interfaceOf({ ...target, interface: true }, answers, () => []).name).toBe('notes');
});

test('resources are named only on request, and the interface can be turned off', () => {
  const resources = (target) =>
    interfaceOf(target, answers, () => []).items.filter(({ kind }) => kind === 'resource');
  expect(resources({ url: 'http://127.0.0.1:${PORT}/mcp' })).toEqual([]);
  expect(resources({ listResources: true })).toMatchObject([
    { name: 'note://salaries' },
    { name: 'note://plans' },
  ]);
  expect(interfaceOf({ interface: false }, answers, () => [])).toBeUndefined();
});

test('a renamed parameter is a regression, and leads the comment', async () => {
  const project = makeProject();
  record(project, answersWith([tool('count', 'text')]));
  const base = await project.report();
  record(project, answersWith([tool('count', 'body'), tool('more', 'text')]));
  const changes = diffReports(base, await project.report(), 'main');
  expect(changes.regressed).toBe(true);
  const lines = plainText(changesMarkdown(changes)).split('\n');
  expect(lines[0]).toBe('Verdicts: 1 breaking interface change');
  expect(lines.slice(2, 6)).toEqual([
    'Interface, breaking: 1 change',
    'Tool count: parameter "text" was replaced by "body" (on unit)',
    'Interface, compatible: 1 change',
    'Tool more: added (on unit)',
  ]);
});

test('the page is of the newest release alone', async () => {
  const project = makeProject({ targets: { unit: { format: 'junit', release: ['1.0', '2.0'] } } });
  record(project, answers, 'unit@1.0');
  record(project, answersWith([tool('find', 'text')]), 'unit@2.0');
  const text = (await render(project)).text('interface/unit');
  expect(text).toContain('find');
  expect(text).not.toContain('erase');
});

test('a list that could not be read is not shown as an empty one', async () => {
  const target = { format: 'junit', subject: 'notes' };
  const project = makeProject({ targets: { unit: target } });
  const unread = { ...answers, handshakeResult: { capabilities: { tools: {} } }, lists: {} };
  record(project, unread);
  expect((await render(project)).text('interface/notes')).toContain('Lists: tools could not be listed');

  const seenBy = (id, listed) => ({ id, interface: interfaceOf({}, listed, () => []) });
  const onlyOn = (other) =>
    subjectInterface([seenBy('a', answers), seenBy('b', other)]).items.find(({ name }) => name === 'count')
      .onlyOn;
  expect(onlyOn(unread)).toBeUndefined();
  expect(onlyOn(answersWith([]))).toEqual(['a']);
});
