import { passageFact, scopeOf, searcherFor } from "../../agents/retrieval.ts";
import { SetupError } from "../../common/errors.ts";
import { loadDesk } from "../../desk/desk.ts";
import type { Hit } from "../../knowledge/search/word-index.ts";
import { sourceLabel } from "../../ticket/facts/index.ts";
import { withSaved } from "../../work/learning.ts";
import { withCleanup } from "../cleanup.ts";
import { readEnvironment } from "../environment.ts";
import type { Host } from "../host.ts";
import { indented } from "../print/text.ts";
import { searchAccess } from "../search-access.ts";
import { storedArticles } from "./kb.ts";

export async function searchCommand(
  words: string[],
  { desk, specialist, json }: { desk: string; specialist?: string; json?: boolean },
  host: Host,
): Promise<void> {
  const query = words.join(" ");
  await withCleanup(async (defer) => {
    const { team, warnings } = await loadDesk(
      host.locate(desk),
      {},
      searchAccess(await readEnvironment(desk, host), defer),
    );
    const chosen = team.specialists.filter(({ name }) => name === (specialist?.toLowerCase() ?? name));
    if (chosen.length === 0) {
      const names = team.specialists.map(({ name }) => name).join(", ");
      throw new SetupError(`There is no specialist "${specialist}". Choose from: ${names}.`);
    }
    for (const warning of warnings) host.warn(warning);

    const { saved, synced } = await storedArticles(desk, host);
    const library = withSaved(team.library, team.specialists, saved, synced);
    await team.meaning?.whenIndexed(library);
    const searcher = await searcherFor({ ...team, library });
    const found: { name: string; hit: Hit }[] = [];
    for (const one of chosen) {
      const { hits, doubt } = await searcher.search(query, scopeOf(one));
      // Something is always nearest in meaning, however far off it is.
      const sharingWords = library.words.search(query, scopeOf(one)).map(({ article }) => article);
      const near = hits.filter(({ article }) => doubt !== "unrelated" || sharingWords.includes(article));
      found.push(...near.map((hit) => ({ name: one.name, hit })));
    }

    if (found.length === 0)
      host.note(`No article holds any of those words${searcher.by === "meaning" ? ", or is near in meaning" : ""}.`);
    for (const { name, hit } of found.sort((a, b) => b.hit.score - a.hit.score)) show(host, name, hit, json);
  });
}

function show({ print, printJson }: Host, specialist: string, hit: Hit, json = false): void {
  const fact = passageFact(hit);
  const { id, title, url = null, updatedAt = null, internal = false } = hit.article;
  const score = Number(hit.score.toFixed(2));
  const details = [`score ${score}`, updatedAt && `updated ${updatedAt}`, url].filter(Boolean).join(", ");
  if (json) printJson({ specialist, id, title, url, updatedAt, internal, score, passage: fact.value });
  else print(`${specialist}: ${sourceLabel(fact)}\n${details}\n${indented(fact.value, "  ")}\n`);
}
