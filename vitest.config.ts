import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { filesThatCannotRun } from './test/platforms.ts';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/node_modules/**', ...filesThatCannotRun],
    setupFiles: ['test/support/seed.ts'],
    // Most tests wait on child processes, so one more worker than cores keeps them busy.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
