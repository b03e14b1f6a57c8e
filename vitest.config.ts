import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/global-setup.ts'],
    setupFiles: ['test/setup.ts'],
    // The default leaves a core free, which on two cores means one file at a time, though tests spend much of theirs waiting.
    maxWorkers: availableParallelism(),
    // The first test that needs a model downloads it.
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
});
