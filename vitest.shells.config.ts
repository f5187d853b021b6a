import { defineConfig } from 'vitest/config';

/** The tests that need the real PowerShell, for `npm run test:windows`. */
export default defineConfig({
  test: { include: ['test/windows/shells.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
});
