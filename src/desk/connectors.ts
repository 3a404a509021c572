import { join, resolve } from "node:path";
import { SetupError } from "../common/errors.ts";
import { PACKAGE_DIR } from "../common/package.ts";
import { type Bounds, withTimeouts } from "../connectors/bounds.ts";
import { openBillingFile, openStatusFile } from "../connectors/files.ts";
import { openLogFiles } from "../connectors/log-files.ts";
import { lokiLogs } from "../connectors/loki.ts";
import type { BillingConnector, Connectors, LogsConnector, StatusConnector } from "../connectors/records.ts";
import { statuspage } from "../connectors/statuspage.ts";
import type { ConnectorSettings } from "./connector-settings.ts";
import type { HelpdeskAccess } from "./helpdesk.ts";
import { type McpAccess, openMcp } from "./mcp.ts";

/** What connectors need from the environment. */
export interface ConnectorAccess {
  stripe?: { readKey?: string; writeKey?: string; apiUrl?: string };
  loki?: { user?: string; token?: string };
  mcp?: McpAccess;
  helpdesk?: HelpdeskAccess;
  /** Absent: the real time. */
  now?: (() => Date) | undefined;
}

export const NO_STRIPE_KEY =
  "backline.yaml has `billing: stripe`, so set STRIPE_API_KEY, in the environment or the desk's .env. See docs/connectors.md.";

/** Calls no service, so one that is down cannot stop the bot from starting. */
export async function openConnectors(
  dir: string,
  { billing, logs, status, mcp, ...limits }: ConnectorSettings & Pick<Bounds, "timeZone">,
  access: ConnectorAccess,
): Promise<Connectors> {
  const bounds = { ...limits, now: access.now };
  const pathOf = (source: "sample" | { file: string }, sampleFile: string): string =>
    source === "sample" ? join(PACKAGE_DIR, "sample", sampleFile) : resolve(dir, source.file);

  function openBilling(source: NonNullable<typeof billing>): Promise<BillingConnector> {
    if (source === "stripe") return openStripe(access, bounds);
    return openBillingFile(pathOf(source, "accounts.json"), bounds);
  }

  async function openLogs(source: NonNullable<typeof logs>): Promise<LogsConnector> {
    if (source !== "sample" && "loki" in source)
      return lokiLogs({ ...source, ...access.loki, url: source.loki }, bounds);
    const customerField = (source !== "sample" && source.customerField) || "customer";
    return openLogFiles({ path: pathOf(source, "logs.jsonl"), customerField }, bounds);
  }

  async function openStatus(source: NonNullable<typeof status>): Promise<StatusConnector> {
    if (source !== "sample" && "statuspage" in source) return statuspage(source.statuspage, bounds);
    return openStatusFile(pathOf(source, "status.json"), bounds);
  }

  const connectors = {
    ...(billing && { billing: await openBilling(billing) }),
    ...(logs && { logs: await openLogs(logs) }),
    ...(status && { status: await openStatus(status) }),
  };
  return { ...withTimeouts(connectors, bounds), ...(mcp && { mcp: await openMcp(dir, mcp, bounds, access.mcp) }) };
}

/** With no key the desk still loads, for commands that read no records. */
async function openStripe({ stripe }: ConnectorAccess, bounds: Bounds): Promise<BillingConnector> {
  if (!stripe?.readKey) {
    const fail = (): Promise<never> => Promise.reject(new SetupError(NO_STRIPE_KEY));
    return { check: fail, findCustomers: fail, subscriptions: fail, invoices: fail, credits: fail };
  }
  // The library is slow to load, and many desks never need it.
  const { stripeBilling } = await import("../connectors/stripe/billing.ts");
  return stripeBilling({ ...stripe, readKey: stripe.readKey }, bounds);
}
