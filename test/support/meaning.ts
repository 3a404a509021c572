import { inject, test } from "vitest";
import { readEnvironment } from "../../src/cli/environment.ts";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import { type Meaning, openMeaning } from "../../src/knowledge/search/meaning.ts";

/** `test`, left out where the embedding model cannot be had. `.ci/run` fails there instead. */
export const testWithModel = test.skipIf(!inject("hasModel"));

export const cacheDir = (await readEnvironment(PACKAGE_DIR)).cacheDir;

let shared: Meaning | undefined;

/** One model for all of a worker's tests, since it takes seconds to load. Its process ends with the worker. */
export function sharedMeaning() {
  shared ??= openMeaning({ cacheDir, hubUrl: inject("emptyHub"), tell() {} });
  return shared;
}
