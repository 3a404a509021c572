import { resolve } from "node:path";
import { generalistOf, type Team } from "../agents/team.ts";
import type { Meaning } from "../knowledge/search/meaning.ts";
import { LIST_PRICES } from "../ticket/budget/index.ts";
import { type ConnectorAccess, openConnectors } from "./connectors.ts";
import { openHelpdesk } from "./helpdesk.ts";
import { loadKnowledge } from "./knowledge.ts";
import { checkConcurrency, loadSettings, type Settings } from "./settings.ts";
import { loadReviewer, loadSpecialists } from "./specialists.ts";

const NOT_ENGLISH =
  "The articles are not mostly English, so with search by meaning off, the rules engine will answer tickets that it should hand over.";

export interface Desk {
  dir: string;
  settings: Settings;
  team: Team;
  sampleRecords: boolean;
  /** What is amiss but does not stop the desk working. */
  warnings: string[];
}

/** What a command that searches lends the desk. */
export interface SearchAccess {
  cacheDir?: string;
  /** Starts search by meaning, with the model in that folder if the settings name one. The caller closes it. */
  startMeaning?: ((modelFolder: string | undefined) => Meaning) | undefined;
}

export async function loadDesk(
  dir: string,
  access: ConnectorAccess = {},
  { cacheDir, startMeaning }: SearchAccess = {},
): Promise<Desk> {
  const settings = await loadSettings(dir);
  const { search } = settings;
  // The model loads while the articles are read.
  const meaning = search.meaning ? startMeaning?.(search.model && resolve(dir, search.model)) : undefined;
  const helpdesk = openHelpdesk(settings, access.helpdesk ?? {}, settings.connectors);
  const connectors = {
    ...(await openConnectors(dir, { ...settings.connectors, timeZone: settings.timeZone }, access)),
    ...(helpdesk && { helpdesk }),
  };
  const specialists = await loadSpecialists(dir, { model: settings.models.specialists, connectors });
  checkConcurrency(settings, dir, specialists);
  const { library, warnings, reloadLibrary } = await loadKnowledge(dir, specialists, {
    ...settings.articles,
    cacheDir,
    hasHelpCentre: helpdesk !== undefined,
  });
  const prices = new Map([...LIST_PRICES, ...Object.entries(settings.prices)]);

  return {
    dir,
    settings,
    team: {
      company: settings.company,
      triage: settings.models.triage,
      checker: settings.models.checker,
      composer: settings.models.composer,
      howTo: settings.models.howTo,
      skipsTriage: settings.skipTriage,
      ownDomains: settings.company.domains,
      specialists,
      generalist: generalistOf(specialists, settings.models.specialists),
      reviewer: await loadReviewer(dir, settings.models.specialists),
      library,
      meaning,
      reloadLibrary,
      connectors,
      prices,
      timeZone: settings.timeZone,
      maxCredit: settings.maxCredit,
      now: access.now ?? (() => new Date()),
    },
    sampleRecords: Object.values(settings.connectors).includes("sample"),
    warnings:
      search.meaning || library.words.english || library.articles.length === 0 ? warnings : [...warnings, NOT_ENGLISH],
  };
}
