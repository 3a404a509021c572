import { cp, mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { PACKAGE_DIR } from "../../src/common/package.ts";
import type { ConnectorAccess } from "../../src/desk/connectors.ts";
import { type Desk, loadDesk, type SearchAccess } from "../../src/desk/desk.ts";
import { loadKnowledge } from "../../src/desk/knowledge.ts";
import { scratchFolder, writeFiles } from "./scratch.ts";

const SAMPLE_KB = join(PACKAGE_DIR, "kb");
const sampleKnowledge = new Map<string, ReturnType<typeof loadKnowledge>>();

/** A desk of these files and the sample's articles, which a worker reads and indexes once unless the files add to them. */
export async function sampleDeskWith(
  files: Record<string, string>,
  access?: ConnectorAccess,
  search?: SearchAccess,
): Promise<Desk> {
  const dir = await scratchFolder();
  const addsArticles = Object.keys(files).some((name) => name.startsWith("kb/"));
  if (addsArticles) await cp(SAMPLE_KB, join(dir, "kb"), { recursive: true });
  // Even an empty folder matters, as it puts the packaged specialist of that name on the team.
  else for (const name of await readdir(SAMPLE_KB)) await mkdir(join(dir, "kb", name), { recursive: true });
  await writeFiles(dir, files);
  const desk = await loadDesk(dir, access, search);
  if (addsArticles) return desk;

  const { team, settings } = desk;
  const key = JSON.stringify([settings.articles, team.specialists.map(({ kbs }) => kbs)]);
  const reading =
    sampleKnowledge.get(key) ??
    loadKnowledge(PACKAGE_DIR, team.specialists, { ...settings.articles, cacheDir: undefined });
  sampleKnowledge.set(key, reading);
  const { library, reloadLibrary, warnings } = await reading;
  return { ...desk, warnings, team: { ...team, library, reloadLibrary } };
}
