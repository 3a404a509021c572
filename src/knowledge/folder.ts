import { type Stats, statSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "../common/errors.ts";

/** Hidden files, what editors and archivers leave behind, and drafts. */
const IGNORED = /^(?:\.|~\$|__MACOSX$|node_modules$|_?drafts$)/i;

export function isIgnored(name: string): boolean {
  return IGNORED.test(name);
}

export interface ListedFile {
  path: string;
  /** Its path within the folder, with forward slashes. */
  name: string;
  bytes: number;
  /** Changes whenever the file does. */
  stamp: string;
}

function stampFrom({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}`;
}

/** Undefined when there is no such file. */
export async function stampOf(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? stampFrom(stats) : undefined;
}

/** Every file at any depth, in order of name. Links are followed, each folder once. */
export async function listFiles(root: string): Promise<{ files: ListedFile[]; problems: string[] }> {
  const files: ListedFile[] = [];
  const problems: string[] = [];
  const seen = new Set<string>();

  async function walk(dir: string, prefix: string): Promise<void> {
    const real = await realpath(dir);
    if (seen.has(real)) return;
    seen.add(real);

    const names = (await readdir(dir)).filter((name) => !isIgnored(name)).sort();
    for (const name of names) await visit(join(dir, name), prefix + name);
  }

  async function visit(path: string, name: string): Promise<void> {
    try {
      const stats = statSync(path);
      if (stats.isFile()) files.push({ path, name, bytes: stats.size, stamp: stampFrom(stats) });
      else if (stats.isDirectory()) await walk(path, name && `${name}/`);
    } catch (error) {
      problems.push(`Cannot read ${path} (${errorCode(error)}).`);
    }
  }

  await visit(root, "");
  return { files, problems };
}
