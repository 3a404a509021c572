import pMap from "p-map";
import Stripe from "stripe";
import type { Customer } from "../../ticket/customer.ts";
import type { Clues } from "../records.ts";
import { AT_ONCE, idOf } from "./client.ts";

/** The most clauses that one search may have. */
const SEARCH_CLAUSES = 10;
/** Two are enough to know that a person must choose. */
const MAX_MATCHES = 20;
const INVOICE_NUMBER = /^[a-z\d]+-\d{3,}$/i;

export async function findCustomers(stripe: Stripe, { emails, ids }: Clues): Promise<Customer[]> {
  const numbers = ids.filter((id) => INVOICE_NUMBER.test(id)).map((id) => id.toUpperCase());
  const [listed, searched, invoices, owners] = await Promise.all([
    // A list is up to date but minds capitals, and a search is the other way round.
    pMap(emails, async (email) => (await stripe.customers.list({ email, limit: MAX_MATCHES })).data, AT_ONCE),
    search(stripe.customers, "email", emails),
    search(stripe.invoices, "number", numbers),
    pMap(ids, (id) => ownerOf(stripe, id), AT_ONCE),
  ]);

  // A search also finds values that merely contain the words.
  const byEmail = [...listed.flat(), ...searched].filter(({ email }) => emails.includes(email?.toLowerCase() ?? ""));
  const billed = invoices.filter(({ number }) => numbers.includes(number?.toUpperCase() ?? ""));
  const named = new Set([...owners, ...billed.map(({ customer }) => idOf(customer))].filter((id) => id !== undefined));
  const byId = await pMap(named, (id) => ifExists(stripe.customers.retrieve(id)), AT_ONCE);

  const found = [...byEmail, ...byId].flatMap((customer) =>
    customer && !customer.deleted ? [{ id: customer.id, name: customer.name || customer.email || customer.id }] : [],
  );
  return [...new Map(found.map((customer) => [customer.id, customer])).values()];
}

async function ownerOf(stripe: Stripe, id: string): Promise<string | undefined> {
  if (id.startsWith("cus_")) return id;
  if (id.startsWith("in_")) return idOf((await ifExists(stripe.invoices.retrieve(id)))?.customer);
  if (id.startsWith("sub_")) return idOf((await ifExists(stripe.subscriptions.retrieve(id)))?.customer);
  if (/^(ch|py)_/.test(id)) return idOf((await ifExists(stripe.charges.retrieve(id)))?.customer);
  return undefined;
}

async function ifExists<Item>(request: Promise<Item>): Promise<Item | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof Stripe.errors.StripeError && error.code === "resource_missing") return undefined;
    throw error;
  }
}

async function search<Item>(
  resource: { search(params: { query: string; limit: number }): Promise<{ data: Item[] }> },
  field: string,
  values: readonly string[],
): Promise<Item[]> {
  const found: Item[] = [];
  for (let start = 0; start < values.length; start += SEARCH_CLAUSES) {
    const clauses = values.slice(start, start + SEARCH_CLAUSES).map((value) => `${field}:${JSON.stringify(value)}`);
    try {
      found.push(...(await resource.search({ query: clauses.join(" OR "), limit: MAX_MATCHES })).data);
    } catch (error) {
      // Search is not offered in every country, and the lists still work there.
      if (error instanceof Stripe.errors.StripeInvalidRequestError) return found;
      throw error;
    }
  }
  return found;
}
