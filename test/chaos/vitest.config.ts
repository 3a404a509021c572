import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/chaos/*.chaos.ts"],
    // It fetches Redis and the embedding model once, so that no worker goes looking for them.
    globalSetup: "test/support/global-setup.ts",
    testTimeout: 1_200_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    disableConsoleIntercept: true,
    // Each starts four processes, and times them.
    fileParallelism: false,
  },
});
