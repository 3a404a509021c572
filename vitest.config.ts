import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    // The default leaves a core idle, and the main process has little to do.
    maxWorkers: "100%",
    // Loading Bolt, the SDK and PGlite afresh for each file would take longer than its tests. It is also what lets a
    // worker's files share one Redis and one database.
    isolate: false,
  },
});
