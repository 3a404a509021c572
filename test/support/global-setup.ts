import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { readEnvironment } from "../../src/cli/environment.ts";
import { createLog } from "../../src/common/log.ts";
import { findRedis } from "../../src/local/redis/find-redis.ts";
import { openPglite } from "../../src/store/pglite.ts";

declare module "vitest" {
  interface ProvidedContext {
    /** A migrated, empty PGlite folder. Copying it takes a fraction of the time that creating one does. */
    emptyDatabase: string;
  }
}

export default async function setUp(project: TestProject) {
  // No test may reach a real service through what happens to be set on this machine.
  for (const name of Object.keys(process.env)) {
    if (/^(ANTHROPIC_|SLACK_|BACKLINE_|REDIS_URL$|DATABASE_URL$)/.test(name)) delete process.env[name];
  }

  const scratch = await mkdtemp(join(tmpdir(), "backline-test-"));
  const { cacheDir, PATH: searchPath } = await readEnvironment(scratch);
  await findRedis({ cacheDir, searchPath, onProgress: console.error });

  const emptyDatabase = join(scratch, "db");
  await (await openPglite(emptyDatabase, createLog("error"))).close();
  project.provide("emptyDatabase", emptyDatabase);
  return () => rm(scratch, { recursive: true, force: true });
}
