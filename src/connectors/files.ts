import { z } from "zod";
import { readText } from "../common/files.ts";
import { checked, fromJson } from "../common/parse.ts";
import { money } from "../ticket/actions/index.ts";
import { type Bounds, newest } from "./bounds.ts";
import type { BillingConnector, StatusConnector } from "./records.ts";
import { isOutageImpact } from "./records.ts";
import { timeSchema } from "./times.ts";

// Each lookup reads its file again, so an export that is replaced every night needs no restart.

const Currency = z
  .string()
  .regex(/^[a-z]{3}$/i, "expected a currency code such as usd")
  .toLowerCase();
const oneOf = <const Values extends readonly string[]>(...values: Values) =>
  z.string().toLowerCase().pipe(z.enum(values));

function accountsSchema(Time: z.ZodType<Date, string>) {
  const Subscription = z
    .object({
      id: z.string(),
      plan: z.string(),
      product: z.string().optional(),
      status: oneOf("active", "trialing", "past_due", "canceled"),
      amount: z.number(),
      currency: Currency,
      interval: oneOf("month", "year"),
      started: Time,
      renews: Time.optional(),
      ended: Time.optional(),
    })
    .transform(({ amount, currency, product, ...rest }) => ({
      ...rest,
      products: product ? [product] : [],
      price: money(amount, currency),
    }));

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
      refundedAt: Time.optional(),
      failure: z.string().optional(),
      disputed: z.boolean().default(false),
    })
    .transform(({ amount, refunded, currency, disputed, ...rest }) => {
      return {
        ...rest,
        ...(disputed && { unrefundable: "the charge is disputed" }),
        total: money(amount, currency),
        refunded: money(refunded, currency),
      };
    });

  const Credit = z
    .object({ id: z.string(), amount: z.number(), currency: Currency, date: Time })
    .transform(({ amount, currency, ...rest }) => ({ ...rest, amount: money(amount, currency) }));

  return z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      emails: z.array(z.string().toLowerCase()),
      subscriptions: z.array(Subscription).default([]),
      invoices: z.array(Invoice).default([]),
      credits: z.array(Credit).default([]),
    }),
  );
}

function statusSchema(Time: z.ZodType<Date, string>) {
  return z.object({
    components: z.array(z.object({ name: z.string(), status: z.string().toLowerCase() })),
    incidents: z.array(
      z
        .object({
          id: z.string(),
          title: z.string(),
          components: z.array(z.string()),
          started: Time,
          resolved: Time.optional(),
          summary: z.string(),
          impact: z.string().optional(),
        })
        .transform(({ impact, ...rest }) => ({ ...rest, isOutage: isOutageImpact(impact) })),
    ),
  });
}

async function readJson<Schema extends z.ZodType>(schema: Schema, path: string): Promise<z.infer<Schema>> {
  return checked(schema, fromJson(await readText(path), path), path);
}

/** Each opener reads its file once straight away, so that a bad file stops start-up and not a ticket. */
export async function openBillingFile(path: string, bounds: Bounds): Promise<BillingConnector> {
  const { maxRecords } = bounds;
  const Accounts = accountsSchema(timeSchema(bounds));
  const check = async (): Promise<void> => void (await readJson(Accounts, path));
  await check();
  const account = async (id: string) => (await readJson(Accounts, path)).find((candidate) => candidate.id === id);

  return {
    check,
    async findCustomers({ emails, ids, domains = [], names = [] }) {
      const clues = new Set([...emails, ...ids.map((id) => id.toLowerCase())]);
      return (await readJson(Accounts, path))
        .filter(({ id, name, emails, invoices }) => {
          return (
            [id, ...emails, ...invoices.map((invoice) => invoice.id)].some((key) => clues.has(key.toLowerCase())) ||
            domains.some((domain) => emails.some((email) => email.endsWith(`@${domain}`))) ||
            names.some((part) => name.toLowerCase().includes(part))
          );
        })
        .map(({ id, name, emails }) => ({ id, name, emails }));
    },
    subscriptions: async (customerId) =>
      newest((await account(customerId))?.subscriptions ?? [], maxRecords, ({ started }) => started),
    credits: async (customerId) =>
      newest((await account(customerId))?.credits ?? [], maxRecords, ({ date }) => date).records,
    invoices: async (customerId) => newest((await account(customerId))?.invoices ?? [], maxRecords, ({ date }) => date),
  };
}

export async function openStatusFile(path: string, bounds: Bounds): Promise<StatusConnector> {
  const Status = statusSchema(timeSchema(bounds));
  const check = async (): Promise<void> => void (await readJson(Status, path));
  await check();
  return { check, status: () => readJson(Status, path) };
}
