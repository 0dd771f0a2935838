import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inspectBuild } from '../../../src/suites/mcp/official/bundle.ts';
import { installedFolder, programIn } from '../../../src/suites/mcp/package.ts';
import { pinnedVersion } from '../../../src/suites/mcp/pinned.ts';
import { makeFolder, repository } from '../../support/cli.js';

const folder = installedFolder(pinnedVersion, repository);

test('the program’s text tells its options and fixtures, and has every phrase that a rule relies on', () => {
  const build = inspectBuild(folder);
  expect(build).toMatchObject({ takesVersion: true, takesForce: true, limitsScenarios: true });
  expect([...build.fixtures]).toEqual(
    expect.arrayContaining(['test_image_content', 'json_schema_2020_12_tool']),
  );
  expect(build.fixtures.has('test_connection')).toBe(false);
});

test.each([
  ['Not testable: ', 'Cannot test: ', /no longer says "Not testable: "/],
  ['call was rejected', 'call was refused', /no longer says "call was rejected/],
  ['test_', 'fixture_', /none of the usual fixtures/],
])('a build that has reworded "%s" is refused', (before, after, detail) => {
  const program = readFileSync(programIn(folder), 'utf8').replaceAll(before, after);
  expect(inspectBuild(makeFolder({ 'dist/index.js': program }))).toEqual({
    blocked: { code: 'no-suite', detail: expect.stringMatching(detail) },
  });
});
