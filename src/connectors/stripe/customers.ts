import pMap from "p-map";
import Stripe from "stripe";
import type { Account, Clues } from "../records.ts";
import { AT_ONCE, idOf } from "./client.ts";

/** The most clauses that one search may have. */
const SEARCH_CLAUSES = 10;
/** One page. A part of a name can be in many names that the ticket does not mean. */
const MAX_MATCHES = 100;
const INVOICE_NUMBER = /^[a-z\d]+-\d{3,}$/i;

export async function findCustomers(stripe: Stripe, clues: Clues): Promise<Account[]> {
  const { emails, ids, domains = [], names = [] } = clues;
  const numbers = ids.filter((id) => INVOICE_NUMBER.test(id)).map((id) => id.toUpperCase());
  const [listed, searched, invoices, owners, atDomains, byName] = await Promise.all([
    // A list is up to date but minds capitals, and a search is the other way round.
    pMap(emails, async (email) => (await stripe.customers.list({ email, limit: MAX_MATCHES })).data, AT_ONCE),
    search(stripe.customers, "email:", emails),
    search(stripe.invoices, "number:", numbers),
    pMap(ids, (id) => ownerOf(stripe, id), AT_ONCE),
    search(
      stripe.customers,
      "email~",
      domains.map((domain) => `@${domain}`),
    ),
    search(stripe.customers, "name~", names),
  ]);

  // A search also finds values that merely contain the words.
  const byEmail = [...listed.flat(), ...searched].filter(({ email }) => emails.includes(email?.toLowerCase() ?? ""));
  const byDomain = atDomains.filter(({ email }) =>
    domains.some((domain) => email?.toLowerCase().endsWith(`@${domain}`)),
  );
  const billed = invoices.filter(({ number }) => numbers.includes(number?.toUpperCase() ?? ""));
  const named = new Set([...owners, ...billed.map(({ customer }) => idOf(customer))].filter((id) => id !== undefined));
  const byId = await pMap(named, (id) => ifExists(stripe.customers.retrieve(id)), AT_ONCE);

  const found = [...byEmail, ...byId, ...byDomain, ...byName].flatMap((customer) => {
    if (!customer || customer.deleted) return [];
    const { id, name, email } = customer;
    return [{ id, name: name || email || id, emails: email ? [email.toLowerCase()] : [] }];
  });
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
  comparison: `${string}${":" | "~"}`,
  values: readonly string[],
): Promise<Item[]> {
  const found: Item[] = [];
  for (let start = 0; start < values.length; start += SEARCH_CLAUSES) {
    const clauses = values.slice(start, start + SEARCH_CLAUSES).map((value) => `${comparison}${JSON.stringify(value)}`);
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
