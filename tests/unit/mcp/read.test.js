import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import mcp from '../../../src/suites/mcp/index.ts';
import { factsSchema } from '../../../src/model/facts.ts';
import { InputError } from '../../../src/util/problem.ts';
import { makeFolder } from '../../support/cli.js';
import { entry, read, targetOf } from './support.js';

const at = (day) => `2026-03-0${day}T10-20-30-400Z`;
const one = [entry('a')];

describe('names', () => {
  test.each([
    [`server-server-initialize-${at(1)}/checks.json`, 'server-initialize', 'server'],
    [`ci/linux x64/server-json-schema-2020-12-${at(1)}/checks.json`, 'json-schema-2020-12', 'server'],
    [`server-brand-new-${at(1)}/checks.json`, 'brand-new', 'server'],
    [`initialize-${at(1)}/checks.json`, 'initialize', 'client'],
    [`auth/brand-new-${at(1)}/checks.json`, 'auth/brand-new', 'client'],
    [
      `auth/authorization-server-migration-${at(1)}/checks.json`,
      'auth/authorization-server-migration',
      'client',
    ],
    [
      `authorization-server-authorization-code-grant-${at(1)}/checks.json`,
      'authorization-code-grant',
      'authorization',
    ],
    [`auth/server-ping-${at(1)}/checks.json`, 'ping', 'server'],
    ['server-initialize.checks.json', 'server-initialize', 'server'],
    ['server-ping.checks.json', 'ping', 'server'],
    ['auth__basic-cimd.checks.json', 'auth/basic-cimd', 'client'],
    ['tools-list/checks.json', 'tools-list', 'server'],
  ])('%s is %s', async (path, id, role) => {
    const { facts, provenance } = await read({ [path]: one, 'notes.json': '{', 'stdout.txt': 'hello' });
    expect(facts.scenarios.map((scenario) => scenario.id)).toEqual([id]);
    expect(provenance).toMatchObject({ role, witnessed: false });
  });
});

describe('several runs in one folder', () => {
  test('the newest result of each scenario is kept, and the run says so', async () => {
    const { facts, provenance } = await read({
      [`b/server-ping-${at(1)}/checks.json`]: one,
      [`a/server-ping-${at(3)}/checks.json`]: [entry('a', 'FAILURE')],
      [`server-tools-list-${at(1)}/checks.json`]: one,
    });
    expect(facts.scenarios.map(({ checks }) => checks.map(({ raw }) => raw))).toEqual([
      ['FAILURE'],
      ['SUCCESS'],
    ]);
    expect(provenance).toMatchObject({
      startedAt: '2026-03-03T10:20:30.400Z',
      notices: [expect.stringContaining('several runs')],
    });
  });

  test('an older pass does not stand in for a newer folder that is empty', async () => {
    const folder = makeFolder({ [`run-${at(1)}/server-ping-${at(1)}/checks.json`]: JSON.stringify(one) });
    mkdirSync(join(folder, `server-ping-${at(2)}`));
    expect((await mcp.read([folder], targetOf())).facts.scenarios).toEqual([{ id: 'ping', checks: [] }]);
  });

  test('results that cannot be put in order all count', async () => {
    const { facts } = await read({
      'a/ping.checks.json': [entry('a', 'FAILURE')],
      'b/ping.checks.json': one,
    });
    expect(facts.scenarios[0].checks).toHaveLength(2);
  });

  test('a role picks its own results', async () => {
    const files = { 'ping.checks.json': one, 'tools_call.checks.json': one };
    const { facts, provenance } = await read(files, { role: 'client' });
    expect(facts.scenarios.map(({ id }) => id)).toEqual(['tools_call']);
    expect(provenance.notices).toEqual([expect.stringContaining('other roles')]);
    await expect(read(files, { role: 'authorization' })).rejects.toThrow(/not for authorization/);
  });
});

test('only listed details are kept, and no traffic', async () => {
  const reading = await read({
    'ping.checks.json': [
      entry('incoming-request', 'INFO', { description: 'canary' }),
      entry('a', 'SKIPPED', { details: { note: 'Not today', token: 'canary' }, logs: ['canary'] }),
      entry('b', 'SUCCESS', { details: { result: { isError: true, content: [{ text: 'canary' }] } } }),
      entry('wire-schema-valid', 'FAILURE', { errorMessage: 'No resultType — message: {"text":"canary"}' }),
    ],
  });
  expect(JSON.stringify(reading)).not.toContain('canary');
  expect(reading.facts.scenarios[0].checks).toMatchObject([
    { outcome: 'untested', message: 'Not today' },
    { outcome: 'success', details: { isError: true } },
    { outcome: 'failure', message: 'No resultType' },
  ]);
});

test('a file with a byte-order mark and CRLF reads as a clean one', async () => {
  const saved = `\uFEFF${JSON.stringify(one, null, 2).replaceAll('\n', '\r\n')}`;
  const factsOf = async (content) => (await read({ 'ping.checks.json': content })).facts;
  expect(await factsOf(saved)).toEqual(await factsOf(one));
});

test.each([
  [{ 'ping.checks.json': '[{"id": "a",' }, /ping\.checks\.json:1.*cut off/],
  [{ 'ping.checks.json': '' }, /ping\.checks\.json:1.*empty/],
  [{ 'ping.checks.json': [entry('a', 'MAYBE')] }, /ping\.checks\.json:1.*"MAYBE"/],
  [{ 'ping.checks.json': { results: [] } }, /not a checks\.json/],
  [{ 'report.xml': '<a/>' }, /holds no checks\.json/],
])('bad input is refused with its place: %j', async (files, message) => {
  await expect(read(files)).rejects.toThrow(message);
});

test('any JSON gives facts that can be interpreted, or a located error', async () => {
  const entries = fc.array(
    fc.record(
      {
        id: fc.oneof(fc.string(), fc.constantFrom('tools-call-error', 'wire-schema-valid', '__proto__')),
        status: fc.constantFrom('SUCCESS', 'FAILURE', 'WARNING', 'SKIPPED', 'INFO'),
        timestamp: fc.string(),
        errorMessage: fc.string(),
        specReferences: fc.jsonValue(),
        details: fc.jsonValue(),
      },
      { requiredKeys: ['id', 'status'] },
    ),
  );
  const property = fc.asyncProperty(fc.oneof(entries, fc.jsonValue()), async (value) => {
    const reading = await read({ 'ping.checks.json': JSON.stringify(value) }).catch((error) => error);
    if (reading instanceof InputError) expect(reading.problems[0].file).toContain('ping.checks.json');
    else expect(mcp.interpret(factsSchema.parse(reading.facts), {})).toHaveLength(1);
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});
