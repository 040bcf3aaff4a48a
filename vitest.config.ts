import { defineConfig } from 'vitest/config';
import { defineTexts } from './scripts/build/texts.mjs';

const define = await defineTexts();

// The time limits only end a hang. Speed is measured by `npm run bench`.
export default defineConfig({
  test: {
    // The default leaves one core free, which on two cores halves the speed.
    maxWorkers: '100%',
    projects: [
      {
        define,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/real/**'],
          setupFiles: 'test/support/own-cache.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        define,
        test: {
          name: 'clients',
          include: ['test/real/**/*.test.ts'],
          globalSetup: 'test/real/install-clients.ts',
          setupFiles: 'test/support/own-cache.ts',
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
