import { existsSync } from "node:fs";
import type { Connector } from "../../connectors/records.ts";
import type { ConnectorAccess } from "../../desk/connectors.ts";
import { type Desk, loadDesk } from "../../desk/desk.ts";
import { loadSettings } from "../../desk/settings.ts";
import { actingAccess, inspectEnvironment, readingAccess } from "../environment.ts";
import type { Host } from "../host.ts";
import { checkDatabase } from "./database.ts";
import { checkApprovers, checkArticles, checkConnector } from "./desk.ts";
import { type Finding, failure, failureFrom, findings, noted, ok, type Verdict } from "./finding.ts";
import { checkHelpdesk } from "./helpdesk.ts";
import { checkModels } from "./models.ts";
import { checkRedis } from "./redis.ts";
import { checkSearch } from "./search.ts";
import { checkSlack } from "./slack.ts";

const CONNECTOR_VARIABLES: Record<string, RegExp> = { billing: /^STRIPE_/, logs: /^LOKI_/ };

function waitingFor(what: string): Verdict[] {
  return [noted(`Not checked until ${what} is mended.`)];
}

/** One at a time, because reading articles or opening the embedded database would use up another check's timeout. */
export async function* examine(deskFolder: string, host: Host): AsyncGenerator<Finding> {
  const variables = await inspectEnvironment(deskFolder, host).catch(failureFrom);
  if ("status" in variables) {
    yield { check: "variables", ...variables };
    const dir = host.locate(deskFolder);
    if (!existsSync(dir)) return;
    yield* examineFiles(dir, {});
    return yield* await findings("services", () => waitingFor(".env"));
  }

  const { env, faults } = variables;
  yield* await findings("variables", () =>
    faults.length > 0 ? faults.map(({ message }) => failure(message)) : [ok("Those that are set are well formed.")],
  );
  /** With one of its variables at fault, a service's key could go to the wrong address. */
  function unlessAtFault(names: RegExp, check: string, run: () => Promise<Verdict[]>): Promise<Finding[]> {
    const fault = faults.find(({ name }) => names.test(name));
    return findings(check, fault ? () => waitingFor(fault.name) : run);
  }

  const desk = yield* examineFiles(env.deskDir, { ...actingAccess(env), helpdesk: readingAccess(env).helpdesk });
  if (desk) yield* await unlessAtFault(/^HF_/, "search", () => checkSearch(env, desk));
  // A bad specialist or records file does not spoil the channels and approvers.
  const settings = desk?.settings ?? (await loadSettings(env.deskDir).catch(() => undefined));

  const slackFault = faults.find(({ name }) => name.startsWith("SLACK_"));
  if (slackFault) yield* await findings("slack", () => waitingFor(slackFault.name));
  else yield* checkSlack(env, settings);
  yield* await findings("approvers", () => (settings ? checkApprovers(settings) : waitingFor("the desk")));

  yield* await unlessAtFault(/^ANTHROPIC_/, "models", () => checkModels(env, desk?.team));
  yield* await unlessAtFault(/^REDIS_/, "redis", () => checkRedis(env));
  yield* await unlessAtFault(/^(DATABASE_|BACKLINE_DATA_DIR)/, "database", () => checkDatabase(env));

  if (!desk) return yield* await findings("connectors", () => waitingFor("the desk"));
  const { helpdesk, ...records } = desk.team.connectors;
  if (helpdesk) {
    const own = helpdesk.system === "zendesk" ? /^ZENDESK_/ : /^INTERCOM_/;
    yield* await unlessAtFault(own, "helpdesk", () => checkHelpdesk(helpdesk, desk.settings));
  }
  const connectors: [string, Connector][] = Object.entries(records);
  for (const [name, connector] of connectors) {
    const run = (): Promise<Verdict[]> => checkConnector(name, connector, desk);
    const own = CONNECTOR_VARIABLES[name];
    yield* await (own ? unlessAtFault(own, `connector ${name}`, run) : findings(`connector ${name}`, run));
  }
  if (connectors.length === 0) {
    const advice = "To let them read accounts, logs or status, set connectors in backline.yaml.";
    yield { check: "connectors", ...noted(`None, so specialists read only the articles. ${advice}`) };
  }
}

/** Ends with the desk, if it loads. */
async function* examineFiles(dir: string, access: ConnectorAccess): AsyncGenerator<Finding, Desk | undefined> {
  const loaded = await loadDesk(dir, access).catch(failureFrom);
  const desk = "status" in loaded ? undefined : loaded;
  const names = desk?.team.specialists.map(({ name }) => name).join(", ");
  yield { check: "settings", ...("status" in loaded ? loaded : ok(`The desk loads. Specialists: ${names}.`)) };
  yield* await findings("articles", () => (desk ? checkArticles(desk) : waitingFor("the desk")));
  return desk;
}
