import type { SearchAccess } from "../desk/desk.ts";
import { type Meaning, openMeaning } from "../knowledge/search/meaning.ts";
import type { Defer } from "./cleanup.ts";
import type { Environment } from "./environment.ts";

/** The cache, and search by meaning for as long as a command runs. */
export function searchAccess({ cacheDir, HF_ENDPOINT: hubUrl, host }: Environment, defer: Defer, tell = host.note) {
  return {
    cacheDir,
    startMeaning(modelFolder: string | undefined): Meaning {
      const meaning = (host.openMeaning ?? openMeaning)({ cacheDir, modelFolder, hubUrl, tell });
      defer(meaning.close);
      return meaning;
    },
  } satisfies SearchAccess;
}
