import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Effort } from "../agents/team.ts";
import { SetupError } from "../common/errors.ts";
import { readText } from "../common/files.ts";
import { checked, fromYaml } from "../common/parse.ts";
import { DID_YOU_MEAN, nearest, spellingAdvice } from "../common/spelling.ts";
import { Schedule } from "../compare/weeks.ts";
import { IncidentRule } from "../incident/grouping.ts";
import { SelfApproval } from "../ticket/actions/index.ts";
import { Limits, Rates } from "../ticket/budget/index.ts";
import { Deadlines } from "../ticket/escalations/index.ts";
import { GENERALIST, MODES, Policy, REVIEWER, TRIAGE } from "../ticket/plans/index.ts";
import { Company } from "./company.ts";
import { ConnectorSettings, HelpdeskSetting } from "./connector-settings.ts";
import { Hours } from "./hours.ts";

export const SETTINGS_FILE = "backline.yaml";
const DEFAULT_MODEL = "claude-sonnet-5-6";
const SMALL_MODEL = "claude-haiku-5-5";

const ChannelId = z.string().regex(/^[CG][A-Z0-9]+$/, "expected a channel id such as C0123ABCD, not its name");

/** A heading with everything under it commented out is null in YAML, and means the same as no heading. */
function section<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value) => value ?? {}, schema);
}

function modelChoice(model: string, effort: Effort) {
  return section(z.strictObject({ model: z.string().default(model), effort: Effort.default(effort) }));
}

/** A limit in a currency that does not exist would cover nothing, and nobody would know why. */
function checkCurrencies(amounts: Record<string, number>, context: z.RefinementCtx): void {
  const known = Intl.supportedValuesOf("currency").map((code) => code.toLowerCase());
  for (const code of Object.keys(amounts).filter((code) => !known.includes(code.toLowerCase()))) {
    const meant = nearest(code, known);
    context.addIssue(`unknown currency "${code}". ${meant ? `${DID_YOU_MEAN} "${meant}"?` : "Use its ISO code."}`);
  }
}

const BASE_URL_ADVICE = "expected an address such as https://help.example.com/docs, or one for each folder under kb";
const BaseUrl = z
  .url({ protocol: /^https$/, error: BASE_URL_ADVICE })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "leave out the user and password, as links go to customers");

const atOnce = z.int().min(1);
/** By queue. Any other key must name an agent. */
const Concurrency = z
  .object({
    default: atOnce.default(32),
    remedies: atOnce.optional(),
    posts: atOnce.optional(),
    shadows: atOnce.optional(),
    helpdesk: atOnce.optional(),
    incidents: atOnce.optional(),
  })
  .catchall(atOnce);

const ByCurrency = z
  .record(
    z.string().regex(/^[a-z]{3}$/i),
    z.number().nonnegative(),
    "expected amounts by currency, such as { usd: 500 }",
  )
  .superRefine(checkCurrencies)
  .transform((amounts) =>
    Object.fromEntries(Object.entries(amounts).map(([code, most]) => [code.toLowerCase(), most])),
  );

const People = z.strictObject({
  users: z.array(z.string().regex(/^[UW][A-Z0-9]+$/, "expected a member id such as U0123ABCD, not a name")).default([]),
  group: z
    .string()
    .regex(/^S[A-Z0-9]+$/, "expected a user group's id such as S0123ABCD")
    .optional(),
});
const NAMES_NOBODY = "name its users or a group";

function namesSomebody({ users, group }: z.infer<typeof People>): boolean {
  return users.length > 0 || group !== undefined;
}

const Approver = People.extend({
  // Only leaving it out means any amount: an empty `upTo:` is a slip that must not.
  upTo: ByCurrency.optional().transform((upTo) => upTo ?? null),
  tools: z
    .array(z.string().regex(/^[a-z][a-z0-9-]*\..+$/, "expected an MCP tool such as crm.close_account, or crm.*"))
    .optional(),
}).refine(namesSomebody, NAMES_NOBODY);

const Settings = section(
  z.strictObject({
    slack: section(
      z.strictObject({
        channels: z.array(ChannelId).nullish(),
        escalations: ChannelId.nullish(),
        reports: ChannelId.nullish(),
        postsPerSecond: z.number().positive().default(1),
        updatesPerMinute: z.number().positive().default(50),
      }),
    ),
    company: section(Company),
    approvers: z.preprocess((value) => value ?? [], z.array(Approver)),
    selfApproval: SelfApproval.default("alone"),
    onCall: People.refine(namesSomebody, NAMES_NOBODY).nullish(),
    // Switched off, only people open incidents.
    incidents: z.preprocess((value) => (value === false ? null : (value ?? {})), IncidentRule.nullable()),
    maxCredit: section(ByCurrency),
    timeZone: Schedule.shape.zone.unwrap().optional(),
    hours: Hours.nullish(),
    deadlines: section(Deadlines),
    mode: z.enum(MODES).default("team"),
    skipTriage: z.boolean().default(false),
    articles: section(
      z.strictObject({ baseUrl: z.union([BaseUrl, z.record(z.string(), BaseUrl)], BASE_URL_ADVICE).optional() }),
    ),
    search: section(z.strictObject({ meaning: z.boolean().default(true), model: z.string().min(1).optional() })),
    shadow: section(
      z.strictObject({ percent: z.number().min(0).max(100).default(20), dayUsd: z.number().positive().default(5) }),
    ),
    report: section(Schedule),
    limits: section(Limits),
    retentionDays: z.number().positive().max(36_500).nullish(),
    plans: section(Policy),
    concurrency: section(Concurrency),
    connectors: section(ConnectorSettings),
    helpdesk: HelpdeskSetting.nullish(),
    helpdeskNotes: z.boolean().default(true),
    helpdeskSyncMinutes: z.number().nonnegative().max(525_600).default(60),
    models: section(
      z.strictObject({
        triage: modelChoice(SMALL_MODEL, "low"),
        specialists: modelChoice(DEFAULT_MODEL, "medium"),
        howTo: modelChoice(SMALL_MODEL, "medium"),
        checker: modelChoice(SMALL_MODEL, "medium"),
        composer: modelChoice(SMALL_MODEL, "low"),
      }),
    ),
    prices: section(z.record(z.string(), Rates)),
  }),
);
export type Settings = z.infer<typeof Settings>;

export async function loadSettings(deskDir: string): Promise<Settings> {
  const path = join(deskDir, SETTINGS_FILE);
  const misnamed = join(deskDir, "backline.yml");
  if (!existsSync(path) && existsSync(misnamed)) throw new SetupError(`Rename ${misnamed} to ${SETTINGS_FILE}.`);
  return checked(Settings, existsSync(path) ? fromYaml(await readText(path), path) : undefined, path);
}

/** Its keys name agents, which are known only once the specialists are read. */
export function checkConcurrency({ concurrency }: Settings, deskDir: string, team: readonly { name: string }[]): void {
  const valid = [...Object.keys(Concurrency.shape), ...team.map(({ name }) => name), TRIAGE, REVIEWER, GENERALIST];
  const key = Object.keys(concurrency).find((name) => !valid.includes(name));
  if (key === undefined) return;
  const path = join(deskDir, SETTINGS_FILE);
  throw new SetupError(`${path}: concurrency: unknown key "${key}". ${spellingAdvice(key, valid)}`);
}

/** Absent: the busiest ticket channel, which only the database knows. */
export function reportsChannel({ slack }: Settings): string | undefined {
  return slack.reports ?? slack.channels?.[0];
}
