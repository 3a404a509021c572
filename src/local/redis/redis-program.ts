import { run } from "./programs.ts";

export type RedisProgram = {
  readonly path: string;
  /** Where the shared libraries of a copy that is unpacked, rather than installed, are. */
  readonly libraryPath?: string;
};

/** Arguments for `/usr/bin/env`, which adds to the inherited environment without our reading it. */
export function envArguments({ path, libraryPath }: RedisProgram): string[] {
  // Since 7.2, Redis refuses to start under a locale that is not installed.
  return ["LC_ALL=C", ...(libraryPath ? [`LD_LIBRARY_PATH=${libraryPath}`] : []), path];
}

export async function checkRuns(program: RedisProgram): Promise<void> {
  await run("/usr/bin/env", [...envArguments(program), "--version"], { timeoutMs: 20_000 });
}

export function runs(program: RedisProgram): Promise<boolean> {
  return checkRuns(program).then(
    () => true,
    () => false,
  );
}
