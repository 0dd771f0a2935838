import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    env: { ASTRO_TELEMETRY_DISABLED: '1', NO_COLOR: '1' },
    globalSetup: 'tests/support/global-setup.js',
    projects: [
      { extends: true, test: { name: 'unit', include: ['tests/unit/**/*.test.js'], testTimeout: 30_000 } },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['tests/e2e/**/*.test.js'],
          testTimeout: 300_000,
          hookTimeout: 300_000,
          // The suite has timing checks that fail under load, so these files run one at a time.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
