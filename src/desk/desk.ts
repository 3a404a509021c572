import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { LIST_PRICES } from "../agents/prices.ts";
import { generalistOf, type Specialist, type Team } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import { PACKAGE_DIR } from "../common/package.ts";
import { openBillingFile, openLogsFile, openStatusFile } from "../connectors/files.ts";
import type { Connectors } from "../connectors/records.ts";
import { type Article, loadArticles } from "../knowledge/articles.ts";
import { createLibrary } from "../knowledge/library.ts";
import { loadSettings, type Settings, type Source } from "./settings.ts";
import { loadSpecialists } from "./specialists.ts";

export interface Desk {
  dir: string;
  settings: Settings;
  team: Team;
  sampleRecords: boolean;
  /** What is amiss but does not stop the desk working. */
  warnings: string[];
}

export async function loadDesk(dir: string): Promise<Desk> {
  const settings = await loadSettings(dir);
  const connectors = await openConnectors(dir, settings.connectors);
  const specialists = await loadSpecialists(dir, { model: settings.models.specialists, connectors });
  const { articles, warnings } = await loadKnowledge(join(dir, "kb"), specialists);
  const prices = new Map([...LIST_PRICES, ...Object.entries(settings.prices)]);

  return {
    dir,
    settings,
    team: {
      triage: settings.models.triage,
      skipsTriage: settings.skipTriage,
      specialists,
      generalist: generalistOf(specialists, settings.models.specialists),
      library: createLibrary(articles),
      connectors,
      prices,
    },
    sampleRecords: Object.values(settings.connectors).includes("sample"),
    warnings,
  };
}

async function openConnectors(dir: string, { billing, logs, status }: Settings["connectors"]): Promise<Connectors> {
  const pathOf = (source: Source, sampleFile: string): string =>
    source === "sample" ? join(PACKAGE_DIR, "sample", sampleFile) : resolve(dir, source.file);
  return {
    ...(billing && { billing: await openBillingFile(pathOf(billing, "accounts.json")) }),
    ...(logs && { logs: await openLogsFile(pathOf(logs, "logs.jsonl")) }),
    ...(status && { status: await openStatusFile(pathOf(status, "status.json")) }),
  };
}

async function loadKnowledge(
  root: string,
  specialists: readonly Specialist[],
): Promise<{ articles: Article[]; warnings: string[] }> {
  const used = new Set(specialists.flatMap(({ kbs }) => kbs));
  const loaded = [];
  for (const kb of used) {
    const dir = join(root, kb);
    if (!existsSync(dir)) throw new SetupError(`A specialist reads its articles from ${dir}. Create that folder.`);
    const { articles, problems } = await loadArticles(dir, kb);
    loaded.push({
      articles,
      warnings: articles.length > 0 ? problems : [...problems, `${dir} has no Markdown articles.`],
    });
  }

  const unread = (await readdir(root, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !used.has(entry.name))
    .map(({ name }) => `No specialist reads ${join(root, name)}. Add specialists/${name.toLowerCase()}.md.`);
  return {
    articles: loaded.flatMap(({ articles }) => articles),
    warnings: [...loaded.flatMap(({ warnings }) => warnings), ...unread],
  };
}
