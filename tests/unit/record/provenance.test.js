import { expect, test } from 'vitest';
import { ciProvenance } from '../../../src/record/ci.ts';
import { platformsDiffer } from '../../../src/record/platform.ts';

test('CI variables', () => {
  const commit = 'c'.repeat(40);
  const github = { GITHUB_ACTIONS: 'true', GITHUB_REPOSITORY: 'o/r', GITHUB_RUN_ID: '7', GITHUB_SHA: commit };
  const ci = 'https://github.com/o/r/actions/runs/7';
  expect(ciProvenance(github)).toEqual({ ci, commit });
  expect(ciProvenance({ ...github, GITHUB_EVENT_NAME: 'workflow_run' })).toEqual({ ci });
  expect(ciProvenance({ GITLAB_CI: 'true', CI_JOB_URL: ci, CI_COMMIT_SHA: commit })).toEqual({ ci, commit });
  expect(ciProvenance({ BUILDKITE: 'true', BUILDKITE_COMMIT: 'HEAD' })).toEqual({});
  expect(ciProvenance({ GIT_COMMIT: commit })).toEqual({});
});

test.each([
  ['ubuntu-24.04', 'linux', false],
  ['macOS', 'darwin', false],
  ['darwin', 'windows', true],
  ['win32', 'linux', true],
  ['linux-arm64', 'linux-x86_64', true],
  ['postgres-16', 'linux', false],
])('platforms %s and %s differ: %s', (one, other, differ) =>
  expect(platformsDiffer(one, other)).toBe(differ),
);
