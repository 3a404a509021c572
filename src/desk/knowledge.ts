import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Specialist } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import { createLibrary, type Library } from "../knowledge/library.ts";
import { openShelf, type Shelved } from "../knowledge/shelf.ts";

/** A burst of runs shares one look at the folders. */
const RECHECK_AFTER_MS = 1_000;

interface Knowledge {
  library: Library;
  warnings: string[];
}

/** Folders are checked when the library is asked for, since file watchers miss changes on mounted volumes. */
export async function loadKnowledge(
  desk: string,
  specialists: readonly Specialist[],
): Promise<Knowledge & { reloadLibrary(): Promise<Knowledge> }> {
  const root = join(desk, "kb");
  const used = [...new Set(specialists.flatMap(({ kbs }) => kbs))];
  const missing = used.map((kb) => join(root, kb)).find((dir) => !existsSync(dir));
  if (missing) throw new SetupError(`A specialist reads its articles from ${missing}. Create that folder.`);

  const unread = (await readdir(root, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !used.includes(entry.name))
    .map(({ name }) => `No specialist reads ${join(root, name)}. Add specialists/${name.toLowerCase()}.md.`);
  const shelves = used.map((kb) => openShelf(join(root, kb), kb, join(desk, "data")));
  let last: { shelved: Shelved[]; knowledge: Knowledge } | undefined;
  let nextCheck = Infinity;

  async function read(): Promise<Knowledge> {
    try {
      const shelved: Shelved[] = [];
      for (const readShelf of shelves) shelved.push(await readShelf());
      if (last?.shelved.every((before, index) => before === shelved[index])) return last.knowledge;

      const library = createLibrary(shelved.flatMap(({ articles }) => articles));
      last = { shelved, knowledge: { library, warnings: [...shelved.flatMap(({ problems }) => problems), ...unread] } };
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
  return { ...(await reading), reloadLibrary };
}
