import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { SetupError } from "../../common/errors.ts";
import { startEmbedder } from "../embedding/embedder.ts";
import { MODEL } from "../embedding/model.ts";
import { checkModelFolder, downloadModel, MODEL_MEGABYTES } from "../embedding/model-files.ts";
import type { Library } from "../library.ts";
import { createIndexer, type MeaningIndex } from "./meaning-index.ts";

/** How long after its indexing begins a library is waited for. That covers a restart and an edit, but not a first index. */
const PATIENCE_MS = 5_000;
const TRY_AGAIN_AFTER_MS = 300_000;
const PROGRESS_EVERY_MS = 3_000;

export interface MeaningOptions {
  cacheDir: string;
  /** Where the settings say that the model is. Without it, the model is downloaded to the cache. */
  modelFolder?: string | undefined;
  hubUrl?: string | undefined;
  /** How long a search waits for its library to be indexed, before it goes by words. */
  patienceMs?: number;
  /** For progress and warnings. */
  tell(news: string): void;
}

/** Search by meaning for a process: the model, and an index for each library. */
export interface Meaning {
  /** Undefined when the index is not ready soon, or the model cannot be had. */
  indexOf(library: Library): Promise<MeaningIndex | undefined>;
  /** Waits until the library is indexed, and gives the reason if it cannot be. */
  whenIndexed(library: Library): Promise<string | undefined>;
  close(): void;
}

/** One life of the model's process. */
interface Session {
  ending: AbortController;
  indexer: Promise<ReturnType<typeof createIndexer>>;
  indexes: WeakMap<Library, { index: Promise<MeaningIndex | undefined>; patience: Promise<undefined> }>;
  /** The indexing that the next must wait for, so that no passage is computed twice. */
  latest: Promise<unknown>;
  failure?: { reason: string; at: number };
}

/** Begins to fetch and load the model at once. Nothing that goes wrong with it is thrown. */
export function openMeaning({
  cacheDir,
  modelFolder,
  hubUrl,
  patienceMs = PATIENCE_MS,
  tell,
}: MeaningOptions): Meaning {
  const closing = new AbortController();
  const told = new Set<string>();
  function tellOnce(news: string): void {
    if (!told.has(news) && !closing.signal.aborted) tell(news);
    told.add(news);
  }

  async function load(signal: AbortSignal, onEnded: (error: Error) => void): Session["indexer"] {
    const folder = modelFolder ?? join(cacheDir, "models", MODEL.name);
    const vectors = join(cacheDir, "vectors", MODEL.name);
    const onProgress = progressLine(`Downloading the model for search by meaning (${MODEL_MEGABYTES} MB, once)`, tell);
    await (modelFolder ? checkModelFolder(folder) : downloadModel(folder, { hubUrl, onProgress, signal }));
    return createIndexer(await startEmbedder(folder, vectors, { signal, onEnded }), {
      onProgress: progressLine("Indexing articles for search by meaning", tell),
      onUnsaved: (cause) => tellOnce(`Warning: Cannot write to ${vectors} (${cause}), so each start indexes afresh.`),
    });
  }

  function fail(session: Session, error: unknown): undefined {
    const reason = error instanceof SetupError ? error.message : `The model failed (${error}).`;
    session.ending.abort();
    session.failure ??= { reason, at: performance.now() };
    tellOnce(
      `Warning: Searching by words only, which answers fewer tickets. ${session.failure.reason} \`backline doctor\` says how to mend it.`,
    );
  }

  function begin(): Session {
    const ending = new AbortController();
    const session: Session = {
      ending,
      indexer: load(AbortSignal.any([closing.signal, ending.signal]), (error) => fail(session, error)),
      indexes: new WeakMap(),
      latest: Promise.resolve(),
    };
    session.indexer.catch((error) => fail(session, error));
    return session;
  }

  let current = begin();

  function indexing(library: Library): { index: Promise<MeaningIndex | undefined>; patience: Promise<undefined> } {
    if (current.failure && performance.now() - current.failure.at > TRY_AGAIN_AFTER_MS) current = begin();
    const session = current;
    const known = session.indexes.get(library);
    if (known) return known;

    const index = session.latest
      .then(async () => (await session.indexer)(library.articles))
      .catch((error) => fail(session, error));
    const begun = { index, patience: setTimeout(patienceMs, undefined, { ref: false }) };
    session.latest = index;
    session.indexes.set(library, begun);
    return begun;
  }

  return {
    async indexOf(library) {
      const { index, patience } = indexing(library);
      const ready = await Promise.race([index, patience]);
      return current.failure ? undefined : ready;
    },
    async whenIndexed(library) {
      await indexing(library).index;
      return current.failure?.reason;
    },
    close: () => closing.abort(),
  };
}

/** Says how far a task has got: at its start, at each tenth if that took a while, and at its end. */
function progressLine(doing: string, tell: (news: string) => void): (share: number) => void {
  let last = { tenth: -1, at: -Infinity };
  return (share) => {
    const [tenth, at] = [Math.floor(share * 10), performance.now()];
    if (tenth === last.tenth || (share < 1 && at - last.at < PROGRESS_EVERY_MS)) return;
    tell(`${doing}: ${Math.floor(share * 100)}%`);
    last = { tenth, at };
  };
}
