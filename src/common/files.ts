import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { errorCode, SetupError } from "./errors.ts";

const PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8",
};

const utf8 = new TextDecoder("utf-8", { fatal: true });

export async function readText(path: string): Promise<string> {
  try {
    return utf8.decode(await readFile(path));
  } catch (cause) {
    throw explained(cause, path);
  }
}

/** For thousands of small files, where handing each to the thread pool takes longer than reading it. */
export function readTextSync(path: string): string {
  try {
    return utf8.decode(readFileSync(path));
  } catch (cause) {
    throw explained(cause, path);
  }
}

function explained(cause: unknown, path: string): unknown {
  const problem = PROBLEMS[errorCode(cause) ?? ""];
  return problem ? new SetupError(`Cannot read ${path}: ${problem}.`, { cause }) : cause;
}
