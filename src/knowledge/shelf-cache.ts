import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { stampOf } from "./folder.ts";
import type { FileContents } from "./formats/article-file.ts";

/** What a large folder's files were read as, kept on disk so that a restart need not read their markup again. */
export interface ShelfCache {
  load(): Promise<FileContents[]>;
  save(contents: readonly FileContents[]): Promise<void>;
}

/** `identity` is all that the result depends on, apart from the files. A cache that cannot be used only costs time. */
export function openShelfCache(cacheDir: string, identity: readonly unknown[]): ShelfCache {
  const path = join(cacheDir, "articles", createHash("sha256").update(JSON.stringify(identity)).digest("hex"));
  // Any other build or installation of Backline may read a file differently.
  const build = stampOf(import.meta.filename);

  async function load(): Promise<FileContents[]> {
    const cached: { build: string; contents: FileContents[] } = deserialize(await readFile(path));
    return cached.build === (await build) ? cached.contents : [];
  }

  async function save(all: readonly FileContents[]): Promise<void> {
    // The site's data can change, and a file that could not be read may open next time.
    const contents = all.filter(({ usesSiteData, problems }) => !usesSiteData && problems.length === 0);
    const partial = `${path}.${randomUUID()}`;
    await mkdir(dirname(path), { recursive: true });
    // Internal articles are among them.
    await writeFile(partial, serialize({ build: await build, contents }), { mode: 0o600 });
    await rename(partial, path);
  }

  return { load: () => load().catch(() => []), save: (contents) => save(contents).catch(() => {}) };
}
