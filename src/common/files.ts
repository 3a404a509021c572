import { readFile } from "node:fs/promises";
import { errorCode, SetupError } from "./errors.ts";

const PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8",
};

export async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (cause) {
    const problem = PROBLEMS[errorCode(cause) ?? ""];
    throw problem ? new SetupError(`Cannot read ${path}: ${problem}.`, { cause }) : cause;
  }
}
