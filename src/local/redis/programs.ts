import { execFile } from "node:child_process";
import { access, constants, stat } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";

const QUOTED_OUTPUT_CHARS = 600;

/** Relative entries are skipped, so that a file in the working folder is never run by accident. */
export async function findOnPath(name: string, searchPath: string): Promise<string | undefined> {
  for (const folder of searchPath.split(delimiter).filter(isAbsolute)) {
    const path = join(folder, name);
    if (await isExecutableFile(path)) return path;
  }
  return undefined;
}

/** Resolves to the program's standard output. A failure quotes the end of what it printed. */
export function run(
  path: string,
  args: readonly string[],
  options: { timeoutMs: number; cwd?: string },
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(path, args, { cwd: options.cwd, timeout: options.timeoutMs }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);

      const printed = (stderr.trim() || stdout.trim() || error.message).slice(-QUOTED_OUTPUT_CHARS);
      const reason = error.killed ? `${path} did not finish in ${options.timeoutMs / 1000} seconds.` : printed;
      reject(new Error(reason, { cause: error }));
    });
    // A program that asks a question should fail, not wait for an answer nobody can give.
    child.stdin?.end();
  });
}

async function isExecutableFile(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
