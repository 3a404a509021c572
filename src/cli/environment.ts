import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { SetupError } from "../common/errors.ts";
import { createLog, type Log } from "../common/log.ts";
import { explainIssue, problemsIn } from "../common/problems.ts";
import type { ConnectorAccess } from "../desk/connectors.ts";
import type { SlackAccess, SlackConnection } from "../slack/app.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import { readEnvFile, type VariableFault } from "./files/env-file.ts";
import { type Host, THIS_PROCESS } from "./host.ts";

const text = z.string().optional();
const url = (protocol: RegExp, example: string) =>
  z.url({ protocol, error: `expected a URL such as ${example}` }).optional();
/** `fetch` refuses a URL with a password, in words that quote it. */
const webUrl = (example: string) =>
  url(/^https?$/, example).refine(
    (value) => !value?.includes("@"),
    "leave out the user and password, which cannot be sent",
  );
const origin = (example: string) =>
  url(/^https?$/, example).refine(
    (value) => value === undefined || /^\w+:\/\/[^/@?#]+\/?$/.test(value),
    "expected only a host and port, with no path",
  );

const token = z
  .string()
  .trim()
  .regex(/^[!-~]+$/, "expected it as it was issued, with no spaces or accents");
const stripeKey = token
  .refine((key) => !key.startsWith("pk_"), "expected a restricted or secret key, not a publishable one")
  .optional();

function isDecodable(value = ""): boolean {
  try {
    decodeURIComponent(value);
    return true;
  } catch {
    return false;
  }
}

const Variables = z.object({
  SLACK_BOT_TOKEN: token.optional(),
  SLACK_APP_TOKEN: token.optional(),
  SLACK_SIGNING_SECRET: token.optional(),
  SLACK_API_URL: webUrl("https://slack.com/api/"),
  PORT: z.coerce.number("expected a port number").int().min(0).max(65_535).default(3000),
  HOST: text,
  OPS_PORT: z.coerce.number("expected a port number").int().min(0).max(65_535).optional(),
  OPS_HOST: text,
  ANTHROPIC_API_KEY: token.optional(),
  ANTHROPIC_BASE_URL: webUrl("https://api.anthropic.com"),
  STRIPE_API_KEY: stripeKey,
  STRIPE_WRITE_KEY: stripeKey,
  STRIPE_API_URL: origin("https://api.stripe.com"),
  ZENDESK_CLIENT_ID: token.optional(),
  ZENDESK_CLIENT_SECRET: token.optional(),
  ZENDESK_API_URL: origin("https://NAME.zendesk.com"),
  INTERCOM_TOKEN: token.optional(),
  INTERCOM_API_URL: origin("https://api.intercom.io"),
  LOKI_USER: text,
  LOKI_TOKEN: token.optional(),
  REDIS_URL: url(/^rediss?$/, "redis://localhost:6379").refine(isDecodable, "write each % in it as %25"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "expected a URL such as postgres://localhost/backline")
    .optional(),
  BACKLINE_DATA_DIR: text,
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error", "silent"]))
    .optional(),
  XDG_CACHE_HOME: text,
  HF_ENDPOINT: webUrl("https://huggingface.co"),
  PATH: z.string().default(""),
});

export interface Environment extends z.infer<typeof Variables> {
  host: Host;
  deskDir: string;
  dataDir: string;
  cacheDir: string;
  /** For the variables that a desk's settings name. */
  variable(name: string): string | undefined;
}

/** The host's variables over the desk's `.env`. An empty value is the same as none. */
export function readEnvironment(desk: string, host: Host = THIS_PROCESS): Promise<Environment> {
  return readVariables(desk, host, () => true);
}

/** The demo brings its own Slack, storage and approvers, so whatever is set for those is neither used nor checked. */
export function readDemoEnvironment(desk: string, host: Host = THIS_PROCESS): Promise<Environment> {
  return readVariables(
    desk,
    host,
    (name) => !/^(SLACK_.*|PORT|HOST|REDIS_URL|DATABASE_URL|STRIPE_WRITE_KEY)$/.test(name),
  );
}

async function readVariables(desk: string, host: Host, isUsed: (name: string) => boolean): Promise<Environment> {
  const { env, faults } = await inspectEnvironment(desk, host, isUsed);
  if (faults.length > 0) throw new SetupError(faults.map(({ message }) => message).join("\n"));
  return env;
}

/** Leaves out the variables that are at fault. Do not use their service: its key would go to the default address. */
export async function inspectEnvironment(
  desk: string,
  host: Host,
  isUsed: (name: string) => boolean = () => true,
): Promise<{ env: Environment; faults: VariableFault[] }> {
  const deskDir = resolve(host.locate(desk));
  if (!(await entryAt(deskDir))?.isDirectory()) throw new SetupError(`There is no folder ${deskDir}. Check --desk.`);

  const file = join(deskDir, ".env");
  // Python projects often have a folder of that name.
  const hasFile = (await entryAt(file))?.isDirectory() === false;
  const inFile = hasFile ? await readEnvFile(file, Object.keys(Variables.shape)) : { values: {}, faults: [] };
  const faults = inFile.faults.filter(({ name }) => isUsed(name) && host.variables[name] === undefined);
  const all = Object.entries({ ...inFile.values, ...host.variables });
  const given = (): Record<string, string | undefined> =>
    Object.fromEntries(all.filter(([name, value]) => value && isUsed(name) && !faults.some((at) => at.name === name)));

  const where = hasFile ? `In the environment or ${file}` : "In the environment";
  for (const issue of Variables.safeParse(given(), { error: explainIssue }).error?.issues ?? [])
    faults.push({ name: String(issue.path[0]), message: `${where}: ${problemsIn([issue])}` });
  const usable = given();
  const variables = Variables.parse(usable);
  // A relative folder means where the user is when they type it, and the desk when the desk's file says it.
  const base = host.variables.BACKLINE_DATA_DIR ? host.locate(".") : deskDir;
  const env: Environment = {
    ...variables,
    host,
    deskDir,
    dataDir: resolve(base, variables.BACKLINE_DATA_DIR ?? ".backline"),
    cacheDir: join(variables.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "backline"),
    variable: (name) => usable[name],
  };
  return { env, faults };
}

function entryAt(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

/** The log, at LOG_LEVEL if that is set. */
export function logFor({ LOG_LEVEL, host }: Environment, usualLevel: "info" | "warn"): Log {
  return createLog(LOG_LEVEL ?? usualLevel, host.logOutput);
}

export function chooseEngine({ ANTHROPIC_API_KEY: key }: Environment, asked: EngineName | undefined): EngineName {
  if (asked === "claude" && !key)
    throw new SetupError("The claude engine needs ANTHROPIC_API_KEY. Set it, or use --engine rules.");
  return asked ?? (key ? "claude" : "rules");
}

/** Without the write key, so nothing opened with this can move money. Nor can it write to a helpdesk. */
export function readingAccess(env: Environment): ConnectorAccess {
  return {
    stripe: { readKey: env.STRIPE_API_KEY, apiUrl: env.STRIPE_API_URL },
    loki: { user: env.LOKI_USER, token: env.LOKI_TOKEN },
    mcp: { variable: env.variable, mayAct: false },
    helpdesk: {
      zendesk: {
        clientId: env.ZENDESK_CLIENT_ID,
        clientSecret: env.ZENDESK_CLIENT_SECRET,
        apiUrl: env.ZENDESK_API_URL,
      },
      intercom: { token: env.INTERCOM_TOKEN, apiUrl: env.INTERCOM_API_URL },
    },
  };
}

/** Only for a bot whose approvers are real people. */
export function actingAccess(env: Environment): ConnectorAccess {
  const access = readingAccess(env);
  return {
    ...access,
    stripe: { ...access.stripe, writeKey: env.STRIPE_WRITE_KEY },
    mcp: { variable: env.variable, mayAct: true },
    helpdesk: { ...access.helpdesk, mayWrite: true },
  };
}

const SLACK_HELP = "See docs/slack.md, or try `backline demo`, which needs no Slack.";

export function slackAccess({ SLACK_BOT_TOKEN: botToken, SLACK_API_URL: apiUrl, deskDir }: Environment): SlackAccess {
  if (!botToken) throw new SetupError(`Set SLACK_BOT_TOKEN, here or in ${join(deskDir, ".env")}. ${SLACK_HELP}`);
  return { botToken, apiUrl };
}

export function slackConnection(env: Environment): SlackConnection {
  const { SLACK_APP_TOKEN: appToken, SLACK_SIGNING_SECRET: signingSecret } = env;
  const common = slackAccess(env);
  if (appToken) return { ...common, transport: { appToken } };
  if (signingSecret) return { ...common, transport: { signingSecret, port: env.PORT, host: env.HOST } };
  throw new SetupError(`Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP. ${SLACK_HELP}`);
}
