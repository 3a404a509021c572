import { and, asc, gte, lt } from "drizzle-orm";
import type { IncidentSummary } from "../compare/figures.ts";
import { incidentRef } from "../ticket/incidents/index.ts";
import type { Db } from "./database.ts";
import { loadIncident } from "./incidents.ts";
import { incidents } from "./schema.ts";

/** Leaves out those that a person dismissed. */
export async function incidentsOpenedIn(db: Db, week: { from: string; to: string }): Promise<IncidentSummary[]> {
  const opened = await db
    .select()
    .from(incidents)
    .where(and(gte(incidents.openedAt, new Date(week.from)), lt(incidents.openedAt, new Date(week.to))))
    .orderBy(asc(incidents.id));

  const summaries = [];
  for (const { id } of opened) {
    const incident = await loadIncident(db, id);
    if (!incident || incident.status === "dismissed") continue;
    const lastedMs = Date.parse(incident.changedAt) - Date.parse(incident.openedAt);
    const minutes = incident.status === "over" ? Math.round(lastedMs / 60_000) : null;
    summaries.push({ id: incidentRef(id), tickets: incident.tickets.length, minutes });
  }
  return summaries;
}
