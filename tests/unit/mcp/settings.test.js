import { describe, expect, test } from 'vitest';
import { validate } from '../../../src/suites/mcp-spec/settings.ts';
import mcp from '../../../src/suites/mcp/index.ts';
import { makeFolder } from '../../support/cli.js';
import { targetOf } from './support.js';

const server = { role: 'server', protocol: '2025-11-25', start: 'node server.js' };
const root = makeFolder();

test.each([
  [{ role: undefined }, 'role', /needs a `role`/],
  [{ protocol: undefined }, 'protocol', /needs a `protocol`/],
  [{ protocol: '2025-11-26' }, 'protocol', /Did you mean "2025-11-25"/],
  [{ command: 'x' }, 'command', /starts a client/],
  [{ stdio: 'x' }, 'start', /not `stdio`/],
  [{ witness: false, headers: { A: 'b' } }, 'headers', /needs the witness/],
  [{ role: 'client' }, 'start', /is for servers/],
  [{ role: 'authorization' }, 'start', /verdicts ingest/],
  [{ suite: '^0.1.0' }, 'suite', /not an exact version/],
  [{ scenarios: ['tools-lst'] }, 'scenarios', /Did you mean "tools-list"/],
  [{ scenarios: ['auth/*'] }, 'scenarios', /matches no server scenario/],
])('%j is refused', (settings, key, words) => {
  const problems = mcp.validate(targetOf({ ...server, ...settings }));
  expect(problems.map((problem) => problem.key)).toEqual([key]);
  expect(`${problems[0].message} ${problems[0].hint}`).toMatch(words);
});

test('a target that is only ingested needs no role or protocol', () => {
  expect(mcp.validate(targetOf())).toEqual([]);
});

describe('the catalog', () => {
  test.each([
    ['server', '2025-11-25', 33, 30],
    ['client', '2025-11-25', 25, 18],
    ['server', '2026-07-28', 50, 37],
    ['client', '2026-07-28', 39, 32],
  ])('of a %s at %s has %i scenarios, %i of them scored, each in an area', (role, protocol, all, scored) => {
    const known = mcp.catalog(targetOf({ role, protocol }), root);
    expect([known.length, known.filter((each) => each.scored).length]).toEqual([all, scored]);
    expect(known.filter(({ group }) => group === 'Other')).toEqual([]);
  });

  test('follows a list, with wildcards, and keeps what is unscored', () => {
    const target = targetOf({
      ...server,
      scenarios: ['resources-read-*', 'json-schema-2020-12', 'resources-read-text'],
    });
    expect(mcp.catalog(target, root).map(({ id, scored }) => [id, scored])).toEqual([
      ['resources-read-text', true],
      ['resources-read-binary', true],
      ['json-schema-2020-12', false],
    ]);
  });

  test('is left to the run for a version that has no requirement sets', () => {
    const target = targetOf({ ...server, suite: '0.1.16' });
    expect(mcp.catalog(target, root)).toBeUndefined();
    expect(mcp.suite(target, root).version).toBe('0.1.16');
  });
});

test('mcp-spec refuses `retries`, which it would ignore', () => {
  const keys = (retries) => validate({ ...targetOf(server), retries }).map(({ key }) => key);
  expect([keys(0), keys(2)]).toEqual([[], ['retries']]);
});
