import { join } from "node:path";
import { run } from "./programs.ts";
import { checkRuns, type RedisProgram } from "./redis-program.ts";

/** Homebrew may update itself first, and builds from source on an old macOS. */
const INSTALL_TIMEOUT_MS = 900_000;

export async function installWithBrew(brew: string): Promise<RedisProgram> {
  await run(brew, ["install", "redis"], { timeoutMs: INSTALL_TIMEOUT_MS });
  const prefix = await run(brew, ["--prefix", "redis"], { timeoutMs: 60_000 });

  const program = { path: join(prefix.trim(), "bin", "redis-server") };
  await checkRuns(program);
  return program;
}
