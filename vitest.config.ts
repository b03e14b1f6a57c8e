import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/global-setup.ts'],
    setupFiles: ['test/setup.ts'],
    // The first test that needs a model downloads it.
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
});
