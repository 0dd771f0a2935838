import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { requiredNames, requirementSet } from '../../../src/suites/mcp/catalog.ts';
import { installedFolder, programIn } from '../../../src/suites/mcp/package.ts';
import { pinnedOthers, pinnedSets, pinnedVersion } from '../../../src/suites/mcp/pinned.ts';
import { repository } from '../../support/cli.js';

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
