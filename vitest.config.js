import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const e2e = { testTimeout: 300_000, hookTimeout: 300_000 };
const officialSuite = ['tests/e2e/mcp/*.test.js', 'tests/e2e/examples.test.js'];

const project = (test) => ({ extends: true, test });

export default defineConfig({
  test: {
    env: { ASTRO_TELEMETRY_DISABLED: '1', NO_COLOR: '1' },
    globalSetup: 'tests/support/global-setup.js',
    // Vitest would leave one core idle, which is half of a small machine.
    maxWorkers: availableParallelism(),
    // Node loads the source itself, once in each worker. Loading it anew for each file took longer than the tests.
    isolate: false,
    experimental: { viteModuleRunner: false, nodeLoader: false },
    projects: [
      project({ name: 'unit', include: ['tests/unit/**/*.test.js'], testTimeout: 30_000 }),
      project({ name: 'e2e', include: ['tests/e2e/**/*.test.js'], exclude: officialSuite, ...e2e }),
      // The suite has timing checks that fail under load, so these files run last, one at a time.
      project({
        name: 'mcp',
        include: officialSuite,
        ...e2e,
        fileParallelism: false,
        sequence: { groupOrder: 1 },
      }),
    ],
  },
});
