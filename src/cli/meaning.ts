import type { StartMeaning } from "../desk/desk.ts";
import { openMeaning } from "../knowledge/search/meaning.ts";
import type { Defer } from "./cleanup.ts";
import type { Environment } from "./environment.ts";
import { note } from "./terminal.ts";

/** Search by meaning for as long as a command runs. */
export function meaningFor({ cacheDir, HF_ENDPOINT: hubUrl }: Environment, defer: Defer, tell = note): StartMeaning {
  return (modelFolder) => {
    const meaning = openMeaning({ cacheDir, modelFolder, hubUrl, tell });
    defer(meaning.close);
    return meaning;
  };
}
