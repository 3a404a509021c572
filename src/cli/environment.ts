import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { SetupError } from "../common/errors.ts";
import { readText } from "../common/files.ts";
import { checked } from "../common/parse.ts";
import type { SlackConnection } from "../slack/app.ts";
import type { EngineName } from "../ticket/report.ts";

const text = z.string().optional();
const url = (protocol: RegExp, example: string) =>
  z.url({ protocol, error: `expected a URL such as ${example}` }).optional();

const Variables = z.object({
  SLACK_BOT_TOKEN: text,
  SLACK_APP_TOKEN: text,
  SLACK_SIGNING_SECRET: text,
  SLACK_API_URL: url(/^https?$/, "https://slack.com/api/"),
  PORT: z.coerce.number("expected a port number").int().min(0).max(65_535).default(3000),
  HOST: text,
  ANTHROPIC_API_KEY: text,
  ANTHROPIC_BASE_URL: url(/^https?$/, "https://api.anthropic.com"),
  REDIS_URL: url(/^rediss?$/, "redis://localhost:6379"),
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
  PATH: z.string().default(""),
});

export interface Environment extends z.infer<typeof Variables> {
  deskDir: string;
  dataDir: string;
  cacheDir: string;
}

/** The process's variables over the desk's `.env`. An empty value is the same as none. */
export async function readEnvironment(desk: string): Promise<Environment> {
  const deskDir = resolve(desk);
  if (!existsSync(deskDir)) throw new SetupError(`There is no folder ${deskDir}. Check --desk.`);

  const file = join(deskDir, ".env");
  const all = Object.entries({ ...(existsSync(file) && parseEnv(await readText(file))), ...process.env });
  const variables = checked(Variables, Object.fromEntries(all.filter(([, value]) => value)), "In the environment");
  // A relative folder means where the user is when they type it, and the desk when the desk's file says it.
  const base = process.env.BACKLINE_DATA_DIR ? process.cwd() : deskDir;
  return {
    ...variables,
    deskDir,
    dataDir: resolve(base, variables.BACKLINE_DATA_DIR ?? ".backline"),
    cacheDir: join(variables.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "backline"),
  };
}

export function chooseEngine({ ANTHROPIC_API_KEY: key }: Environment, asked: EngineName | undefined): EngineName {
  if (asked === "claude" && !key)
    throw new SetupError("The claude engine needs ANTHROPIC_API_KEY. Set it, or use --engine rules.");
  return asked ?? (key ? "claude" : "rules");
}

export function slackConnection(env: Environment): SlackConnection {
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_SIGNING_SECRET: signingSecret } = env;
  const help = "See docs/slack.md, or try `backline demo`, which needs no Slack.";
  if (!botToken) throw new SetupError(`Set SLACK_BOT_TOKEN, here or in ${join(env.deskDir, ".env")}. ${help}`);

  const common = { botToken, apiUrl: env.SLACK_API_URL };
  if (appToken) return { ...common, transport: { appToken } };
  if (signingSecret) return { ...common, transport: { signingSecret, port: env.PORT, host: env.HOST } };
  throw new SetupError(`Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP. ${help}`);
}
