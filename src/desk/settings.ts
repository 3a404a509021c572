import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Rates } from "../agents/prices.ts";
import { Effort } from "../agents/team.ts";
import { readText } from "../common/files.ts";
import { checked, fromYaml } from "../common/parse.ts";
import { Schedule } from "../compare/weeks.ts";
import { Deadlines } from "../ticket/deadlines.ts";
import { Limits } from "../ticket/limits.ts";
import { MODES, Policy } from "../ticket/plan.ts";
import { ConnectorSettings } from "./connector-settings.ts";

const DEFAULT_MODEL = "claude-sonnet-5-6";

const ChannelId = z.string().regex(/^[CG][A-Z0-9]+$/, "expected a channel id such as C0123ABCD, not its name");

/** A heading with everything under it commented out is null in YAML, and means the same as no heading. */
function section<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value) => value ?? {}, schema);
}

function modelChoice(effort: Effort) {
  return section(z.strictObject({ model: z.string().default(DEFAULT_MODEL), effort: Effort.default(effort) }));
}

const Approver = z
  .strictObject({
    users: z
      .array(z.string().regex(/^[UW][A-Z0-9]+$/, "expected a member id such as U0123ABCD, not a name"))
      .default([]),
    group: z
      .string()
      .regex(/^S[A-Z0-9]+$/, "expected a user group's id such as S0123ABCD")
      .optional(),
    // Only leaving it out means any amount: an empty `upTo:` is a slip that must not.
    upTo: z
      .record(
        z.string().regex(/^[a-z]{3}$/i),
        z.number().nonnegative(),
        "expected amounts by currency, such as { usd: 500 }",
      )
      .optional()
      .transform((upTo) =>
        upTo ? Object.fromEntries(Object.entries(upTo).map(([code, most]) => [code.toLowerCase(), most])) : null,
      ),
  })
  .refine(({ users, group }) => users.length > 0 || group, "name its users or a group");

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
    approvers: z.preprocess((value) => value ?? [], z.array(Approver)),
    deadlines: section(Deadlines),
    mode: z.enum(MODES).default("team"),
    skipTriage: z.boolean().default(true),
    shadow: section(
      z.strictObject({ percent: z.number().min(0).max(100).default(20), dayUsd: z.number().positive().default(5) }),
    ),
    report: section(Schedule),
    limits: section(Limits),
    retentionDays: z.number().positive().max(36_500).nullish(),
    plans: section(Policy),
    concurrency: section(z.object({ default: z.int().min(1).default(8) }).catchall(z.int().min(1))),
    connectors: section(ConnectorSettings),
    models: section(z.strictObject({ triage: modelChoice("low"), specialists: modelChoice("medium") })),
    prices: section(z.record(z.string(), Rates)),
  }),
);
export type Settings = z.infer<typeof Settings>;

export async function loadSettings(deskDir: string): Promise<Settings> {
  const path = join(deskDir, "backline.yaml");
  return checked(Settings, existsSync(path) ? fromYaml(await readText(path), path) : undefined, path);
}

/** Absent: the busiest ticket channel, which only the database knows. */
export function reportsChannel({ slack }: Settings): string | undefined {
  return slack.reports ?? slack.channels?.[0];
}
