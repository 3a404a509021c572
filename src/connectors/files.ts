import { z } from "zod";
import { readText } from "../common/files.ts";
import { checked, fromJson, fromJsonLines } from "../common/parse.ts";
import { money } from "../ticket/money.ts";
import type { BillingConnector, LogsConnector, StatusConnector } from "./records.ts";

// Each lookup reads its file again, so an export that is replaced every night needs no restart.

const UNIT_MS: Record<string, number> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };
const RELATIVE = /^(?:(\d+) (minute|hour|day)s? ago|in (\d+) (minute|hour|day)s?)$/i;
const IsoTime = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);

/** Relative times count from the top of the hour, so that two lookups for one ticket agree. */
function timeOf(text: string): Date | undefined {
  const match = RELATIVE.exec(text);
  if (!match) return IsoTime.safeParse(text).success ? new Date(text) : undefined;

  const [, ago, agoUnit, ahead, aheadUnit] = match;
  const units = ago === undefined ? Number(ahead) : -Number(ago);
  const thisHour = new Date().setUTCMinutes(0, 0, 0);
  return new Date(thisHour + units * (UNIT_MS[(agoUnit ?? aheadUnit ?? "").toLowerCase()] ?? 0));
}

const Time = z
  .string()
  .transform(timeOf)
  .pipe(z.date('expected a time such as 2026-03-31, 2026-03-31T09:00:00Z or "3 days ago"'));
const Currency = z
  .string()
  .regex(/^[a-z]{3}$/i, "expected a currency code such as usd")
  .toLowerCase();
const oneOf = <const Values extends readonly string[]>(...values: Values) =>
  z.string().toLowerCase().pipe(z.enum(values));

const Subscription = z
  .object({
    id: z.string(),
    plan: z.string(),
    status: oneOf("active", "trialing", "past_due", "canceled"),
    amount: z.number(),
    currency: Currency,
    interval: oneOf("month", "year"),
    started: Time,
    renews: Time.optional(),
    ended: Time.optional(),
  })
  .transform(({ amount, currency, ...rest }) => ({ ...rest, price: money(amount, currency) }));

const Invoice = z
  .object({
    id: z.string(),
    subscription: z.string().optional(),
    description: z.string(),
    amount: z.number(),
    refunded: z.number().default(0),
    currency: Currency,
    status: oneOf("paid", "open", "void"),
    date: Time,
    failure: z.string().optional(),
  })
  .transform(({ amount, refunded, currency, ...rest }) => {
    return { ...rest, total: money(amount, currency), refunded: money(refunded, currency) };
  });

const Accounts = z.array(
  z.object({
    id: z.string(),
    name: z.string(),
    emails: z.array(z.string().toLowerCase()),
    subscriptions: z.array(Subscription).default([]),
    invoices: z.array(Invoice).default([]),
  }),
);

const LogLine = z.object({
  time: Time,
  customer: z.string(),
  level: oneOf("info", "warn", "error"),
  service: z.string(),
  message: z.string(),
});

const Status = z.object({
  components: z.array(z.object({ name: z.string(), status: z.string().toLowerCase() })),
  incidents: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      components: z.array(z.string()),
      started: Time,
      resolved: Time.optional(),
      summary: z.string(),
    }),
  ),
});

async function readJson<Schema extends z.ZodType>(schema: Schema, path: string): Promise<z.infer<Schema>> {
  return checked(schema, fromJson(await readText(path), path), path);
}

/** Each opener reads its file once straight away, so that a bad file stops start-up and not a ticket. */
export async function openBillingFile(path: string): Promise<BillingConnector> {
  await readJson(Accounts, path);
  const account = async (id: string) => (await readJson(Accounts, path)).find((candidate) => candidate.id === id);

  return {
    async findCustomers({ emails, ids }) {
      const clues = new Set([...emails, ...ids.map((id) => id.toLowerCase())]);
      return (await readJson(Accounts, path))
        .filter(({ id, emails, invoices }) => {
          return [id, ...emails, ...invoices.map((invoice) => invoice.id)].some((key) => clues.has(key.toLowerCase()));
        })
        .map(({ id, name }) => ({ id, name }));
    },
    subscriptions: async (customerId) => (await account(customerId))?.subscriptions ?? [],
    invoices: async (customerId) => (await account(customerId))?.invoices ?? [],
  };
}

export async function openLogsFile(path: string): Promise<LogsConnector> {
  const read = async () =>
    fromJsonLines(await readText(path), path).map(({ value, where }) => checked(LogLine, value, where));
  await read();
  return {
    lines: async (id, since) => (await read()).filter(({ customer, time }) => customer === id && time >= since),
  };
}

export async function openStatusFile(path: string): Promise<StatusConnector> {
  await readJson(Status, path);
  return { status: () => readJson(Status, path) };
}
