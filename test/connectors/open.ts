import { expect } from "vitest";
import type { Bounds } from "../../src/connectors/bounds.ts";
import type { Connectors } from "../../src/connectors/records.ts";
import { ConnectorSettings } from "../../src/desk/connector-settings.ts";
import { type ConnectorAccess, openConnectors } from "../../src/desk/connectors.ts";
import type { Policies } from "../../src/knowledge/policies.ts";
import { callTool } from "../../src/tools/toolbox.ts";
import { writerOf } from "../support/billing.ts";
import type { AccountFile } from "../support/stripe/objects.ts";
import { startStripe } from "../support/stripe/server.ts";

/** Connectors as a desk with these settings would have them, except that they try again at once unless given a `pause`. */
export function open(
  { pause = async () => {}, ...settings }: Pick<Bounds, "pause"> & Record<string, unknown>,
  access: ConnectorAccess = {},
  dir = ".",
) {
  const bounded = { ...ConnectorSettings.parse(settings), pause };
  return openConnectors(dir, bounded, access);
}

export async function onStripe(accounts?: AccountFile[], settings: object = {}) {
  const stripe = await startStripe(accounts);
  const { billing = expect.unreachable() } = await open({ billing: "stripe", ...settings }, { stripe: stripe.access });
  return { stripe, billing, writer: writerOf(billing) };
}

const SAMPLE_POLICIES: Policies = { planFamilies: [["Starter", "Growth", "Scale"]], serviceCredit: undefined };

/** What a specialist would be shown. Throws when the lookup fails. */
export async function evidenceFrom(
  name: string,
  connectors: Connectors,
  { customerId = "cus_1", task = "", input = {} } = {},
) {
  const rules = { now: new Date(), timeZone: undefined, maxCredit: {}, policies: SAMPLE_POLICIES, found: [] };
  const context = { passagesFor: async () => [], queries: [], connectors, customerId, task, ...rules };
  const result = await callTool({ name, input }, [name], context);
  if (result.status === "found") return result.evidence;
  throw result.status === "failed" ? result.error : new Error(result.reason);
}

export function paid(id: string, changes: object = {}) {
  return { id, description: "Starter", amount: 49, currency: "usd", status: "paid", date: "2 days ago", ...changes };
}

export function account(changes: Partial<AccountFile>): AccountFile[] {
  return [{ id: "cus_1", name: "One", emails: ["one@one.example"], ...changes }];
}
