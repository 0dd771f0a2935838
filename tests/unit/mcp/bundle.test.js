import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { requiredNames, requirementSet } from '../../../src/suites/mcp/catalog.ts';
import { inspectBuild } from '../../../src/suites/mcp/official/bundle.ts';
import { installedFolder, programIn } from '../../../src/suites/mcp/package.ts';
import { pinnedOthers, pinnedSets, pinnedVersion } from '../../../src/suites/mcp/pinned.ts';
import { makeFolder, repository } from '../../support/cli.js';

const folder = installedFolder(pinnedVersion, repository);

test.each(['server', 'client'])('the %s scenarios that Verdicts knows are those of the package', (role) => {
  const versions = readdirSync(join(folder, 'requirements')).map((file) => basename(file, '.yaml'));
  expect(Object.keys(pinnedSets)).toEqual(versions);
  for (const version of versions)
    expect(requirementSet(role, version)).toEqual(requirementSet(role, version, folder));
  const listing = execFileSync(process.execPath, [programIn(folder), 'list', `--${role}`], {
    encoding: 'utf8',
  });
  expect(new Set([...requiredNames(role), ...pinnedOthers[role]])).toEqual(
    new Set(listing.match(/(?<=^ +- )\S+/gm)),
  );
});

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
