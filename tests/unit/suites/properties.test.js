import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadFormat } from '../../../src/suites/index.ts';
import { factsSchema } from '../../../src/model/facts.ts';
import { InputError } from '../../../src/util/problem.ts';
import { reportOfUnstored } from '../../../src/report/report.ts';
import { makeFolder, rewriteFile } from '../../support/cli.js';
import { targetOf } from './reading.js';

const seeded = { seed: 20_260_301, numRuns: 400 };
const mapping = {
  list: 'results',
  id: 'id',
  outcome: 'status',
  detail: 'errors',
  outcomes: { passed: 'passed', failed: 'failed', skipped: 'blocked' },
};

const xmlText = (text) => text.replace(/[<&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const elements = { passed: '', failed: '<failure message="m">t</failure>', skipped: '<skipped/>' };
const points = {
  passed: (name) => `ok - ${name}`,
  failed: (name) => `not ok - ${name}\n  ---\n  message: m\n  ...`,
  skipped: (name) => `ok - ${name} # SKIP`,
};
const results = (tests) =>
  JSON.stringify({ results: tests.map(({ name, status }) => ({ id: name, status })) });

/** Each writes a valid report of the tests. */
const writers = {
  junit: (tests) =>
    `<testsuites><testsuite name="s" timestamp="2026-01-01T00:00:00Z">${tests.map(({ name, status }) => `<testcase name="${xmlText(name)}">${elements[status]}</testcase>`).join('\n')}</testsuite></testsuites>`,
  tap: (tests) =>
    `1..${tests.length}\n${tests.map(({ name, status }) => points[status](name.replace(/[\\#]/g, '\\$&'))).join('\n')}\n`,
  ctrf: (tests) => JSON.stringify({ results: { tests } }),
  openresponses: results,
  json: results,
};

const name = fc.oneof(
  fc.constantFrom('a', 'a (2)', '__proto__', '../x'),
  fc.string({ unit: 'grapheme' }).map((text) => `t${text}.`),
);
const tests = fc.array(fc.record({ name, status: fc.constantFrom('passed', 'failed', 'skipped') }), {
  minLength: 1,
});

const fragments = fc.constantFrom(
  ...[
    '<testsuite>',
    '</testsuite>',
    '<testcase>',
    '</testcase>',
    '<error>',
    '<![CDATA[',
    '<!--',
    '&',
    '"',
    '\0',
    '\uD800',
  ],
  ...[
    '\n',
    '    ',
    '\nok',
    '\nnot ok',
    '\n1..0',
    '\n3..1',
    '\nBail out!',
    '\n# Subtest',
    ' {\n',
    '\n}',
    '\n  ---\n',
    '\n  ...\n',
    '\n  *a: &b',
    '\npragma +strict',
  ],
  ...['[', '{', 'null', ',', ':'],
);
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(8), fc.array(fragments, { maxLength: 4 })), {
  minLength: 1,
  maxLength: 4,
});
const fields = [
  'name',
  'id',
  'status',
  'suite',
  'retries',
  'retryAttempts',
  'message',
  'errors',
  'description',
  'browser',
];
const oddEntry = fc
  .dictionary(fc.constantFrom(...fields), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 })
  .map((odd) => ({ name: 'n', id: 'i', status: 'failed', ...odd }));
const oddJson = fc
  .tuple(fc.array(oddEntry, { maxLength: 3 }), fc.jsonValue({ maxDepth: 1 }), fc.boolean())
  .map(([list, odd, isCtrf]) =>
    JSON.stringify({
      timestamp: odd,
      results: isCtrf ? { tests: list, summary: { start: odd, tests: odd } } : list,
    }),
  );

function damage(text, changes) {
  return changes.reduce((result, [position, length, inserted]) => {
    const at = position % (result.length + 1);
    return result.slice(0, at) + inserted.join('') + result.slice(at + length);
  }, text);
}

describe.each(Object.entries(writers))('%s', (format, write) => {
  const path = join(makeFolder(), 'report');
  const reader = loadFormat(format);
  const target = targetOf({ format, ...(format === 'json' && { mapping }) });

  /** The target's report, or undefined after an error that names the file. */
  async function judge(content) {
    rewriteFile(path, content);
    let reading;
    try {
      reading = await (await reader).read([path], target, '.');
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      expect(error.problems.map(({ file }) => file)).toEqual(error.problems.map(() => path));
      return undefined;
    }
    const ids = factsSchema.parse(reading.facts).scenarios.map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids).not.toContain('');
    return (await reportOfUnstored([{ target, ...reading }], '.')).targets[0];
  }

  test('every test of a valid report is one check, with its own verdict', async () => {
    const property = fc.asyncProperty(tests, async (list) => {
      const [passed, failed, blocked] = ['passed', 'failed', 'skipped'].map(
        (word) => list.filter(({ status }) => status === word).length,
      );
      expect((await judge(write(list))).counts.checks).toEqual({ passed, failed, blocked });
    });
    await fc.assert(property, seeded);
  });

  test('any input gives facts or a located error', async () => {
    const damaged = fc.tuple(tests, edits).map(([list, changes]) => damage(write(list), changes));
    const soup = fc.array(fragments, { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
    const input = fc.oneof(damaged, damaged, soup, oddJson, fc.uint8Array());
    await fc.assert(
      fc.asyncProperty(input, async (content) => void (await judge(content))),
      { ...seeded, numRuns: 1500 },
    );
  });

  test('a report that is cut off before its last test never passes', async () => {
    const property = fc.asyncProperty(tests, fc.nat(), async (list, position) => {
      const text = write([
        ...list.map((one) => ({ ...one, status: 'passed' })),
        { name: 'last', status: 'failed' },
      ]);
      expect((await judge(text.slice(0, position % text.lastIndexOf('last'))))?.verdict).not.toBe('passed');
    });
    await fc.assert(property, seeded);
  });
});
