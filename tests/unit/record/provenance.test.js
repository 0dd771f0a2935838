import { describe, expect, test } from 'vitest';
import { ciProvenance } from '../../../src/record/ci.ts';
import { timeOfFiles } from '../../../src/record/ingest-time.ts';
import { platformsDiffer } from '../../../src/record/platform.ts';

describe('the time of ingested files', () => {
  const at = (day, hour) => `2026-03-${day}T${hour}:00:00.000`;
  const now = Date.parse(`${at(10, 12)}Z`);
  const facts = (outcome) => ({ scenarios: [{ id: 't', checks: [{ outcome }] }] });
  const run = (outcome, time, wallTime) => ({
    run: { startedAt: `${time}Z`, wallTime },
    facts: () => facts(outcome),
  });
  const becomesCurrent = (stated, outcome, current) =>
    timeOfFiles(stated, facts(outcome), current, now).startedAt >= current.run.startedAt;

  test.each([
    [{}, 'ingest', at(10, 12)],
    [{ startedAt: `${at(10, 11)}Z` }, 'files', at(10, 11)],
    [{ startedAt: `${at(10, 13)}Z` }, 'ingest', at(10, 12)],
    [{ wallTime: at(10, 11) }, 'files', at(10, 11)],
    [{ wallTime: at(10, 20) }, 'ingest', at(10, 12)],
    [{ wallTime: at(20, 20) }, 'ingest', at(10, 12)],
  ])('%j comes from %s, and is never in the future', (stated, timeSource, time) => {
    expect(timeOfFiles(stated, facts('success'), undefined, now)).toMatchObject({
      timeSource,
      startedAt: `${time}Z`,
    });
  });

  test.each([10, 11, 12, 20])(
    'a zoneless %s:00 cannot hide a failure of that day, nor be hidden by a pass',
    (hour) => {
      const stated = { wallTime: at(10, hour) };
      expect(becomesCurrent(stated, 'success', run('failure', at(10, 11)))).toBe(false);
      expect(becomesCurrent(stated, 'failure', run('success', at(10, 11)))).toBe(true);
    },
  );

  test('a zoneless time counts where no zone could change the order', () => {
    expect(becomesCurrent({ wallTime: at(10, 11) }, 'success', run('failure', at('09', 11)))).toBe(true);
    expect(becomesCurrent({ wallTime: at('09', 11) }, 'failure', run('success', at(10, 11)))).toBe(false);
  });

  test('zoneless times are ordered among themselves, east of UTC too', () => {
    const current = run('failure', at(10, 11), at(10, 20));
    expect(becomesCurrent({ wallTime: at(10, 21) }, 'success', current)).toBe(true);
    expect(becomesCurrent({ wallTime: at(10, 19) }, 'success', current)).toBe(false);
  });

  test('a pass from the future is refused where it would hide a failure', () => {
    const stated = { startedAt: `${at(20, 12)}Z` };
    expect(() => becomesCurrent(stated, 'success', run('failure', at(10, 11)))).toThrow(
      /in the future[^]*--time/,
    );
    expect(becomesCurrent(stated, 'failure', run('success', at(10, 11)))).toBe(true);
  });
});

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
