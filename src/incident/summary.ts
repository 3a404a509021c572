import { incidentRef } from "../ticket/incidents/index.ts";
import type { Incident } from "./incident.ts";

export interface IncidentSummary {
  id: string;
  tickets: number;
  /** How long it lasted. Null while it goes on. */
  minutes: number | null;
}

export function summaryOfIncident(id: number, { status, openedAt, changedAt, tickets }: Incident): IncidentSummary {
  const minutes = status === "over" ? Math.round((Date.parse(changedAt) - Date.parse(openedAt)) / 60_000) : null;
  return { id: incidentRef(id), tickets: tickets.length, minutes };
}
