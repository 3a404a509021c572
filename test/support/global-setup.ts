import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { readEnvironment } from "../../src/cli/environment.ts";
import { createLog } from "../../src/common/log.ts";
import { createLibrary } from "../../src/knowledge/library.ts";
import { openMeaning } from "../../src/knowledge/search/meaning.ts";
import { findRedis } from "../../src/local/redis/find-redis.ts";
import type { RedisProgram } from "../../src/local/redis/redis-program.ts";
import { openPglite } from "../../src/store/pglite.ts";
import { dropDatabases } from "./postgres.ts";

declare module "vitest" {
  interface ProvidedContext {
    /** A migrated, empty PGlite folder. Copying it takes a fraction of the time that creating one does. */
    emptyDatabase: string;
    /** What the names of this run's databases on TEST_DATABASE_URL start with. */
    databasePrefix: string;
    redisProgram: RedisProgram;
    /** Whether the embedding model could be had. The tests that need it are left out if not. */
    hasModel: boolean;
    /** A model hub on loopback that has no models. */
    emptyHub: string;
  }
}

export default async function setUp(project: TestProject) {
  // No test may reach a real service through what happens to be set on this machine.
  for (const name of Object.keys(process.env)) {
    if (/^(ANTHROPIC_|SLACK_|ZENDESK_|INTERCOM_|BACKLINE_|REDIS_URL$|DATABASE_URL$)/.test(name))
      delete process.env[name];
  }

  const scratch = await mkdtemp(join(tmpdir(), "backline-test-"));
  const { cacheDir, PATH: searchPath, HF_ENDPOINT: hubUrl } = await readEnvironment(scratch);
  project.provide("redisProgram", await findRedis({ cacheDir, searchPath, onProgress: console.error }));

  const meaning = openMeaning({ cacheDir, hubUrl, tell: console.error });
  const emptyDatabase = join(scratch, "db");
  const [failure] = await Promise.all([
    meaning.whenIndexed(createLibrary([])).finally(meaning.close),
    openPglite(emptyDatabase, createLog("error")).then((database) => database.close()),
  ]);
  project.provide("emptyDatabase", emptyDatabase);
  if (failure && process.env.TEST_REQUIRE_MODEL) throw new Error(failure);
  project.provide("hasModel", !failure);

  const hub = createServer((_, response) => response.writeHead(404).end());
  await once(hub.listen(0, "127.0.0.1"), "listening");
  project.provide("emptyHub", `http://127.0.0.1:${(hub.address() as AddressInfo).port}`);

  const databasePrefix = `backline_test_${randomBytes(4).toString("hex")}_`;
  project.provide("databasePrefix", databasePrefix);
  return async () => {
    hub.close();
    if (process.env.TEST_DATABASE_URL) await dropDatabases(process.env.TEST_DATABASE_URL, databasePrefix);
    await rm(scratch, { recursive: true, force: true });
  };
}
