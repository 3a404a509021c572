import { isAboutByWords } from "./by-words.ts";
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
      const hits = firstOfEachArticle([...(best ? [best] : []), ...ranking.hits], MAX_HITS);
      // A saved answer was written for one case. By meaning alone it would also pass for the answer to any case like it.
      const isAnotherCase = best?.article.author && !isAboutByWords(best.article, ranking.query, indexes.words);
      return { hits, doubt: doubt ?? (isAnotherCase ? "unsure" : null) };
    },
  };
}
