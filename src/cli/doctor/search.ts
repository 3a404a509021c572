import { resolve } from "node:path";
import type { Desk } from "../../desk/desk.ts";
import { HOW_TO_SUPPLY } from "../../knowledge/embedding/model-files.ts";
import { createLibrary } from "../../knowledge/library.ts";
import { withCleanup } from "../cleanup.ts";
import type { Environment } from "../environment.ts";
import { searchAccess } from "../search-access.ts";
import { noted, ok, type Verdict, warning } from "./finding.ts";

/** Fetches the model if need be, and loads it. The articles are left for the first command that searches them. */
export async function checkSearch(env: Environment, { dir, settings: { search } }: Desk): Promise<Verdict[]> {
  if (!search.meaning) return [noted("By words only, since search.meaning is false. Fewer tickets get a draft.")];

  const failure = await withCleanup((defer) => {
    // The finding below gives the warning.
    const { startMeaning } = searchAccess(env, defer, (news) => news.startsWith("Warning") || env.host.note(news));
    return startMeaning(search.model && resolve(dir, search.model)).whenIndexed(createLibrary([]));
  });
  if (!failure) return [ok("By meaning and by words. The model loads.")];
  const mirror = search.model ? "" : " Or allow that host, or set HF_ENDPOINT to a mirror of it.";
  return [warning(`By words only. ${failure} ${HOW_TO_SUPPLY}${mirror}`)];
}
