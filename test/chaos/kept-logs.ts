import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export type Keep = (name: string, read: () => unknown[] | Promise<unknown[]>) => void;

/**
 * Gives a function that names a file to write if the test fails, with a line for each item. Clean-up runs backwards, so
 * call it after starting whatever `read` needs.
 */
export function keptOnFailure(): Keep {
  let folder: string | undefined;
  onTestFinished(() => void (folder && console.error(`The logs of this failed run are in ${folder}`)));

  return (name, read) =>
    onTestFinished(async ({ task }) => {
      if (task.result?.state !== "fail") return;
      folder ??= await mkdtemp(join(tmpdir(), "backline-chaos-"));
      const lines = (await read()).map((item) => (typeof item === "string" ? item : JSON.stringify(item)));
      await writeFile(join(folder, name), `${lines.join("\n")}\n`);
    });
}
