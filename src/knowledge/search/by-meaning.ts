import { oddsOfCuts } from "./cut-odds.ts";
import { judge } from "./judge.ts";
import { questionsIn } from "./questions.ts";
import { type Indexes, rank } from "./ranking.ts";
import { firstOfEachArticle, MAX_HITS, type Searcher } from "./searcher.ts";

export function searchByMeaning(indexes: Indexes): Searcher {
  return {
    by: "meaning",
    embed: indexes.meaning.embed,
    questionsIn: (request) => questionsIn(request, (text, cuts) => oddsOfCuts(text, cuts, indexes)),
    async search(query, scope = () => true) {
      const [ranking] = await rank([query], indexes, scope);
      if (!ranking) return { hits: [], doubt: "unrelated" };
      const { best, doubt } = await judge(ranking, indexes.meaning);
      return { hits: firstOfEachArticle([...(best ? [best] : []), ...ranking.hits], MAX_HITS), doubt };
    },
  };
}
