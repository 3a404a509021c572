import { expect, onTestFinished } from "vitest";
import { type HelpdeskAccess, openHelpdesk } from "../../../src/desk/helpdesk.ts";
import { startLocalZendesk } from "../../../src/local/helpdesk/local-zendesk.ts";
import { faultyProxy } from "./faults.ts";
import { startLocalIntercom } from "./intercom.ts";

const SITE = "https://acme.zendesk.com";
/** Small, so that every test meets paging. */
const PAGE_SIZE = 2;

/** A Zendesk for one test. `setting` and `variables` point a desk at it, and it can be told to misbehave. */
export async function startZendesk() {
  const { proxy, ...faults } = faultyProxy();
  const zendesk = await startLocalZendesk({ site: SITE, pageSize: PAGE_SIZE, proxy });
  onTestFinished(zendesk.close);
  const { clientId, clientSecret } = zendesk.access.zendesk;
  return {
    ...zendesk,
    ...faults,
    setting: `helpdesk: { zendesk: ${SITE} }\n`,
    variables: { ZENDESK_CLIENT_ID: clientId, ZENDESK_CLIENT_SECRET: clientSecret, ZENDESK_API_URL: zendesk.url },
    routes: { note: /^PUT /, ticket: /^GET \S*\/tickets\/\d+$/, articles: /\/articles/, file: /^GET \/attachments/ },
    rateLimit: (seconds: number) => ({ status: 429, headers: { "retry-after": String(seconds) } }),
  };
}

export async function startIntercom() {
  const { proxy, ...faults } = faultyProxy();
  const intercom = await startLocalIntercom({ pageSize: PAGE_SIZE, proxy });
  onTestFinished(intercom.close);
  return {
    ...intercom,
    ...faults,
    setting: "helpdesk: { intercom: us }\n",
    variables: { INTERCOM_TOKEN: intercom.access.intercom.token, INTERCOM_API_URL: intercom.url },
    routes: { note: /\/reply$/, ticket: /^GET \/conversations\/\d+$/, articles: /\/articles/, file: /^GET \/files/ },
    rateLimit: (seconds: number) => ({
      status: 429,
      headers: { "x-ratelimit-reset": String(Math.ceil(Date.now() / 1_000) + seconds) },
    }),
  };
}

export const HELPDESKS = [
  { system: "zendesk", start: startZendesk },
  { system: "intercom", start: startIntercom },
] as const;

/** The real client, as a new process would have it, except that it never waits between two tries. */
export function clientOf({ access }: { access: HelpdeskAccess }, changes: HelpdeskAccess = {}) {
  const bounds = { timeoutSeconds: 15, maxRecords: 200, pause: async () => {} };
  return openHelpdesk({ helpdeskNotes: true }, { ...access, ...changes }, bounds) ?? expect.unreachable();
}

export const KIMS_TICKET = {
  subject: "Charged twice",
  message: "I was charged twice.",
  requester: { name: "Kim Lee", email: "kim@acme.example" },
  organisation: "Acme",
};
