import pMap from "p-map";
import { type Article, type Passage, summaryOf } from "../article.ts";
import type { Vector } from "../embedding/model.ts";
import type { EmbeddingService } from "../embedding/service.ts";

/** Articles in one message to the model's process, when only looking for stored vectors, and when computing them. */
const BATCH = { find: 200, add: 8 };

/** Where an article's vectors are in the model's table. */
interface Rows {
  summary: number;
  passages: number[];
}

/** A library whose every article has its vectors. */
export interface MeaningIndex {
  rows: ReadonlyMap<Article, Rows>;
  embed(texts: readonly string[]): Promise<Vector[]>;
  /** For each vector, its similarity to every row. */
  compare(vectors: readonly Vector[]): Promise<Float32Array[]>;
}

export interface IndexingNews {
  onProgress(share: number): void;
  onUnsaved(cause: string): void;
}

/** An address says nothing of what a passage means, and takes many tokens. */
export function withoutLinks(text: string): string {
  return text.replace(/ \(https?:\S+\)/g, "");
}

function textsOf(article: Article): string[] {
  const inPlace = ({ headings, text }: Passage): string => [article.title, ...headings, withoutLinks(text)].join("\n");
  return [`${article.title}\n${summaryOf(article)}`.trim(), ...article.passages.map(inPlace)];
}

/** Indexes libraries in one model process. An article that an earlier library had costs nothing. */
export function createIndexer(
  service: EmbeddingService,
  { onProgress, onUnsaved }: IndexingNews,
): (articles: readonly Article[]) => Promise<MeaningIndex> {
  const known = new WeakMap<Article, Rows>();
  const unknown = (articles: readonly Article[]): Article[] => articles.filter((article) => !known.has(article));
  const passagesIn = (articles: readonly Article[]): number =>
    articles.reduce((sum, { passages }) => sum + passages.length, 0);

  function note(articles: readonly Article[], rows: (number | null)[]): void {
    for (const article of articles) {
      const own = rows.splice(0, 1 + article.passages.length);
      if (own.every((row) => row !== null)) known.set(article, { summary: own[0] ?? 0, passages: own.slice(1) });
    }
  }

  return async (articles) => {
    // One batch is made ready while the last is looked up.
    const find = async (batch: Article[]): Promise<void> => note(batch, await service.findRows(batch.flatMap(textsOf)));
    await pMap(inBatches(unknown(articles), BATCH.find), find, { concurrency: 3 });

    // Each worker takes the batches in an order of its own, so workers that start together share the work.
    const batches = inBatches(unknown(articles), BATCH.add);
    const total = passagesIn(batches.flat());
    if (total > 0) onProgress(0);
    for (let done = 0; batches.length > 0; ) {
      const [batch = []] = batches.splice(Math.floor(Math.random() * batches.length), 1);
      const { rows, unsaved } = await service.addRows(batch.flatMap(textsOf));
      note(batch, rows);
      if (unsaved) onUnsaved(unsaved);
      done += passagesIn(batch);
      onProgress(done / total);
    }

    const entries = articles.flatMap((article) => {
      const rows = known.get(article);
      return rows ? [[article, rows] as const] : [];
    });
    return { rows: new Map(entries), embed: service.embed, compare: service.compare };
  };
}

function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
