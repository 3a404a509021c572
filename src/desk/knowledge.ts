import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Specialist } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import { counted } from "../common/words.ts";
import { SHARED } from "../knowledge/article.ts";
import { isIgnored } from "../knowledge/folder.ts";
import { createLibrary, type Library } from "../knowledge/library.ts";
import { openShelf, type Shelved } from "../knowledge/shelf.ts";
import type { Settings } from "./settings.ts";

/** A burst of runs shares one look at the folders. */
const RECHECK_AFTER_MS = 1_000;

interface Knowledge {
  library: Library;
  warnings: string[];
}

type KnowledgeOptions = Settings["articles"] & {
  cacheDir: string | undefined;
  /** Articles also come from a helpdesk, so the folders may be empty or missing. */
  hasHelpCentre?: boolean;
};

/** Folders are checked when the library is asked for, since file watchers miss changes on mounted volumes. */
export async function loadKnowledge(
  desk: string,
  specialists: readonly Specialist[],
  { baseUrl, cacheDir, hasHelpCentre = false }: KnowledgeOptions,
): Promise<Knowledge & { reloadLibrary(): Promise<Knowledge> }> {
  const root = join(desk, "kb");
  if (!existsSync(root) && !hasHelpCentre)
    throw new SetupError(`The specialists read their articles from ${root}. Create that folder.`);
  const own = [...new Set(specialists.flatMap(({ kbs }) => kbs))].filter((kb) => kb !== SHARED);
  const shelfAt = (dir: string, kb: string) => ({
    dir,
    read: openShelf(dir, kb, {
      cacheDir,
      dataDir: join(desk, "data"),
      baseUrl: typeof baseUrl === "object" ? baseUrl[kb] : baseUrl,
    }),
  });
  const shelves = {
    own: own.map((kb) => shelfAt(join(root, kb), kb)),
    shared: shelfAt(join(root, SHARED), SHARED),
    all: shelfAt(root, SHARED),
  };

  // It never goes back, or a folder that is empty for a moment, as during a sync, would have the unread ones quoted.
  let isSorted = false;

  /** Until a specialist has articles of its own, the help centre is unsorted, and all of it is shared. */
  async function readShelves(): Promise<{ shelved: Shelved[]; warnings: string[] }> {
    const shelved: Shelved[] = [];
    if (hasHelpCentre && !existsSync(root)) return { shelved, warnings: [] };
    for (const { dir, read } of shelves.own) if (existsSync(dir)) shelved.push(await read());
    isSorted ||= shelved.some(({ articles }) => articles.length > 0);
    if (!isSorted) return { shelved: [await shelves.all.read()], warnings: [] };

    if (existsSync(shelves.shared.dir)) shelved.push(await shelves.shared.read());
    return { shelved, warnings: await unread(root, [...own, SHARED]) };
  }

  let last: { shelved: Shelved[]; notes: string; knowledge: Knowledge } | undefined;
  let nextCheck = Infinity;

  async function read(): Promise<Knowledge> {
    try {
      const { shelved, warnings } = await readShelves();
      const notes = warnings.join();
      const unchanged =
        last?.shelved.length === shelved.length && last.shelved.every((before, index) => before === shelved[index]);
      if (last && unchanged && last.notes === notes) return last.knowledge;

      const library =
        last && unchanged ? last.knowledge.library : createLibrary(shelved.flatMap(({ articles }) => articles));
      const problems = shelved
        .flatMap(({ problems }) => problems)
        .filter((problem) => !(hasHelpCentre && problem.endsWith(" has no articles.")));
      last = {
        shelved,
        notes,
        knowledge: { library, warnings: [...problems, ...warnings] },
      };
      return last.knowledge;
    } finally {
      nextCheck = performance.now() + RECHECK_AFTER_MS;
    }
  }

  let reading = read();
  function reloadLibrary(): Promise<Knowledge> {
    if (performance.now() >= nextCheck) {
      nextCheck = Infinity;
      reading = read();
    }
    return reading;
  }
  const knowledge = await reading;
  // With nothing shared, a specialist whose folder is missing would have nothing to read.
  const missing = shelves.own.find(({ dir }) => !existsSync(dir));
  if (missing && !existsSync(shelves.shared.dir) && isSorted && !hasHelpCentre)
    throw new SetupError(`A specialist reads its articles from ${missing.dir}. Create that folder.`);
  return { ...knowledge, reloadLibrary };
}

async function unread(root: string, read: readonly string[]): Promise<string[]> {
  const entries = (await readdir(root, { withFileTypes: true })).filter(
    ({ name }) => !isIgnored(name) && !read.includes(name),
  );
  const shared = join(root, SHARED);
  const folders = entries
    .filter((entry) => !entry.isFile())
    .map(
      ({ name }) =>
        `No specialist reads ${join(root, name)}. Add specialists/${name.toLowerCase()}.md, or move it into ${shared}.`,
    );
  const [file, ...more] = entries.filter((entry) => entry.isFile()).map(({ name }) => join(root, name));
  if (!file) return folders;
  const files = more.length > 0 ? `${file} or the ${counted(more.length, "other file")} beside it` : file;
  return [...folders, `No specialist reads ${files}. Articles belong in a specialist's folder, or in ${shared}.`];
}
