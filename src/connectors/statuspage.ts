import { decodeHTML } from "entities";
import { z } from "zod";
import type { Bounds } from "./bounds.ts";
import { getJson, type Service } from "./http.ts";
import type { StatusConnector, StatusIncident, SystemStatus } from "./records.ts";
import { isOutageImpact } from "./records.ts";

// Other vendors imitate this API, so only what a fact needs is required.

const Time = z.string().pipe(z.coerce.date());
const Status = z.string().transform((status) => status.toLowerCase().replaceAll(" ", "_"));

const Event = z.object({
  id: z.union([z.string(), z.number()]).transform(String),
  name: z.string(),
  status: Status,
  impact: z.string().nullish(),
  shortlink: z.string().nullish(),
  created_at: Time,
  updated_at: Time.nullish(),
  started_at: Time.nullish(),
  scheduled_for: Time.nullish(),
  resolved_at: Time.nullish(),
  components: z.array(z.object({ name: z.string() })).nullish(),
  incident_updates: z.array(z.object({ body: z.string().nullish() })).nullish(),
});
type Event = z.infer<typeof Event>;

const Summary = z.object({
  status: z.object({ indicator: Status }),
  components: z.array(z.object({ name: z.string(), status: Status, group: z.boolean().nullish() })).nullish(),
  incidents: z.array(Event).nullish(),
  scheduled_maintenances: z.array(Event).nullish(),
});
type Summary = z.infer<typeof Summary>;

const History = z.object({ incidents: z.array(Event) });

export function statuspage(address: string, bounds: Bounds): StatusConnector {
  const url = address.replace(/(\/api\/v2\b.*|\/+)$/, "");
  const service: Service = {
    name: "The status page",
    bounds,
    advice: () =>
      `Check connectors.status.statuspage: ${url}/api/v2/ must serve summary.json and incidents.json to anyone.`,
  };

  async function status(): Promise<SystemStatus> {
    // The summary leaves out what is over, and a ticket is often about yesterday.
    const [summary, history] = await Promise.all([
      getJson(new URL(`${url}/api/v2/summary.json`), Summary, service),
      getJson(new URL(`${url}/api/v2/incidents.json`), History, service),
    ]);
    const underWay = (summary.scheduled_maintenances ?? [])
      .filter(({ status }) => status === "in_progress" || status === "verifying")
      .map((event) => ({ ...event, name: `Maintenance: ${event.name}`, started_at: event.scheduled_for }));
    const events = [...history.incidents, ...(summary.incidents ?? []), ...underWay];
    const incidents = [...new Map(events.map((event) => [event.id, event])).values()];
    return { url, components: componentsOf(summary), incidents: incidents.map((event) => incidentOf(event, url)) };
  }

  return { status, check: async () => void (await status()) };
}

/** A page can report trouble without blaming a component, and must not then read as all well. */
function componentsOf({ components, status: { indicator } }: Summary): SystemStatus["components"] {
  const listed = (components ?? []).filter(({ group }) => !group).map(({ name, status }) => ({ name, status }));
  if (indicator === "none" || listed.some(({ status }) => status !== "operational")) return listed;
  return [...listed, { name: "the service as a whole", status: `${indicator} impact` }];
}

function incidentOf(event: Event, pageUrl: string): StatusIncident {
  const isOver = event.status === "resolved" || event.status === "postmortem";
  return {
    id: event.id,
    title: event.name,
    components: (event.components ?? []).map(({ name }) => name),
    isOutage: isOutageImpact(event.impact),
    started: event.started_at ?? event.created_at,
    resolved: event.resolved_at ?? (isOver ? (event.updated_at ?? event.created_at) : undefined),
    summary: summaryOf(event),
    url: event.shortlink || `${pageUrl}/incidents/${encodeURIComponent(event.id)}`,
  };
}

/** The last update often says no more than that it is over, so the first is there to say what it was. */
function summaryOf({ incident_updates: updates }: Event): string {
  const [latest = "", ...earlier] = (updates ?? []).map(({ body }) => plainText(body ?? "")).filter(Boolean);
  const first = earlier.at(-1);
  return first ? `Latest: ${latest} At first: ${first}` : latest;
}

function plainText(html: string): string {
  return decodeHTML(html.replace(/<\/?[a-z][^<>]*>/gi, " "))
    .replace(/\s+/g, " ")
    .trim();
}
