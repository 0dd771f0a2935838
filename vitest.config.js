import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const e2e = { testTimeout: 300_000, hookTimeout: 300_000 };
/** These depend on timing checks and time limits, which fail under load. They run last, one at a time. */
const needQuiet = ['tests/e2e/mcp/{server-faults,working-servers,working-client}.test.js'];
const longestFirst = [
  ...[
    'package',
    'workflows',
    'browser',
    'init',
    'dev',
    'plugin',
    'run-faults',
    'suite-control',
    'broken-servers',
  ],
  ...['rules', 'properties', 'incomplete'],
];

/** Starts a project's long files first, so that none is still running when the other workers have finished. */
class Sequencer extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) =>
      longestFirst.indexOf(basename(moduleId, '.test.js')) + 1 || longestFirst.length + 1;
    const byProject = Map.groupBy(await super.sort(files), ({ project }) => project);
    return [...byProject.values()].flatMap((own) => own.sort((a, b) => rank(a) - rank(b)));
  }
}

const project = (test) => ({ extends: true, test });

export default defineConfig({
  test: {
    env: { ASTRO_TELEMETRY_DISABLED: '1', NO_COLOR: '1' },
    globalSetup: 'tests/support/global-setup.js',
    setupFiles: 'tests/support/worker-setup.js',
    // One more than the cores, since tests also wait.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: Sequencer },
    // Node loads the source itself, once in each worker. Loading it anew for each file took longer than the tests.
    isolate: false,
    experimental: { viteModuleRunner: false, nodeLoader: false },
    projects: [
      project({ name: 'unit', include: ['tests/unit/**/*.test.js'], testTimeout: 30_000 }),
      project({ name: 'e2e', include: ['tests/e2e/**/*.test.js'], exclude: needQuiet, ...e2e }),
      project({
        name: 'quiet',
        include: needQuiet,
        ...e2e,
        fileParallelism: false,
        sequence: { groupOrder: 1 },
      }),
    ],
  },
});
