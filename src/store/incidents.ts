import { and, asc, desc, eq, gt, gte, inArray, isNull, lt } from "drizzle-orm";
import { daysBefore } from "../common/dates.ts";
import { SetupError } from "../common/errors.ts";
import { decideIncident, type IncidentCommand } from "../incident/decide.ts";
import { INCIDENT_EVENT_VERSION, IncidentEvent } from "../incident/events.ts";
import type { FaultReport } from "../incident/grouping.ts";
import { evolveIncident, type Incident, isIncidentOwed } from "../incident/incident.ts";
import { type IncidentSummary, summaryOfIncident } from "../incident/summary.ts";
import type { Ticket } from "../ticket/state.ts";
import { type Db, only } from "./database.ts";
import { erasures, faultReports, incidentEvents, incidents, installation } from "./schema.ts";

/** However long an outage is, only this many reports are compared with a new one. */
const REPORTS_COMPARED = { ofAnIncident: 40, free: 200 };
const FORGOTTEN_DAYS = 90;

/** Runs one change to incidents at a time, across all workers. They are rare, so one lock does. */
export function changingIncidents<Result>(db: Db, change: (tx: Db) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.select().from(installation).for("update");
    return change(tx);
  });
}

export async function loadIncident(db: Db, id: number): Promise<Incident | undefined> {
  const rows = await db
    .select()
    .from(incidentEvents)
    .where(eq(incidentEvents.incidentId, id))
    .orderBy(asc(incidentEvents.position));
  if (rows.some(({ version }) => version > INCIDENT_EVENT_VERSION))
    throw new SetupError("This database was written by a newer Backline. Upgrade this one.");
  return rows
    .map(({ event, at }) => ({ ...IncidentEvent.parse(event), at: at.toISOString() }))
    .reduce(evolveIncident, undefined);
}

export interface IncidentChange {
  id: number;
  incident: Incident | undefined;
  /** False when every command was refused. */
  isChanged: boolean;
}

/** Call it inside `changingIncidents`. With no id, the first command opens a new incident. */
export async function submitToIncident(
  tx: Db,
  known: number | undefined,
  ...commands: IncidentCommand[]
): Promise<IncidentChange> {
  const at = new Date();
  const id =
    known ?? only(await tx.insert(incidents).values({ openedAt: at, changedAt: at, isOwed: true }).returning()).id;
  let incident = await loadIncident(tx, id);
  const rows: (typeof incidentEvents.$inferInsert)[] = [];
  for (const command of commands) {
    for (const event of decideIncident(incident, command)) {
      incident = evolveIncident(incident, { ...event, at: at.toISOString() });
      rows.push({ incidentId: id, position: incident.position, version: INCIDENT_EVENT_VERSION, at, event });
      if (event.type === "TicketJoined") await assignReports(tx, [event.ticketId], id);
    }
  }
  if (incident && rows.length > 0) {
    await tx.insert(incidentEvents).values(rows);
    await tx
      .update(incidents)
      .set({ isOwed: isIncidentOwed(incident), changedAt: new Date(incident.changedAt) })
      .where(eq(incidents.id, id));
  }
  return { id, incident, isChanged: rows.length > 0 };
}

export async function owedIncidents(db: Db): Promise<number[]> {
  return (await db.select().from(incidents).where(eq(incidents.isOwed, true))).map(({ id }) => id);
}

export async function incidentsChangedSince(db: Db, since: Date): Promise<{ id: number; incident: Incident }[]> {
  const found = [];
  for (const { id } of await db
    .select()
    .from(incidents)
    .where(gt(incidents.changedAt, since))
    .orderBy(asc(incidents.id))) {
    const incident = await loadIncident(db, id);
    if (incident) found.push({ id, incident });
  }
  return found;
}

/** One that no ticket has joined in `FORGOTTEN_DAYS` is left out. */
export async function openIncidents(db: Db): Promise<{ id: number; incident: Incident }[]> {
  const recent = await incidentsChangedSince(db, daysBefore(new Date(), FORGOTTEN_DAYS));
  return recent.filter(({ incident }) => incident.status === "open");
}

/** Does nothing for a ticket that has been erased meanwhile. */
export async function saveReport(tx: Db, report: FaultReport): Promise<void> {
  const [at, { ticketId }] = [new Date(), report];
  await tx.delete(faultReports).where(lt(faultReports.at, daysBefore(at, 1)));
  if ((await tx.select().from(erasures).where(eq(erasures.ticketId, ticketId))).length > 0) return;
  await tx
    .insert(faultReports)
    .values({ ticketId, at, report })
    .onConflictDoUpdate({ target: faultReports.ticketId, set: { report } });
}

/** Those that no incident has taken, oldest first. */
export async function freeReports(db: Db, since: Date): Promise<FaultReport[]> {
  const rows = await db
    .select()
    .from(faultReports)
    .where(and(gt(faultReports.at, since), isNull(faultReports.incidentId)))
    .orderBy(desc(faultReports.at))
    .limit(REPORTS_COMPARED.free);
  return rows.map(({ report }) => report).reverse();
}

export async function reportsOfIncident(db: Db, { tickets }: Incident): Promise<FaultReport[]> {
  const rows = await db
    .select()
    .from(faultReports)
    .where(inArray(faultReports.ticketId, tickets.slice(0, REPORTS_COMPARED.ofAnIncident)));
  return rows.map(({ report }) => report);
}

export async function assignReports(tx: Db, ticketIds: number[], incidentId: number): Promise<void> {
  await tx.update(faultReports).set({ incidentId }).where(inArray(faultReports.ticketId, ticketIds));
}

/** Call it inside `changingIncidents`, when a ticket's words must go. */
export async function forgetInIncidents(tx: Db, ticketId: number, { incident }: Ticket): Promise<void> {
  const [report] = await tx.delete(faultReports).where(eq(faultReports.ticketId, ticketId)).returning();
  const id = incident?.id ?? report?.incidentId;
  if (id) await submitToIncident(tx, id, { type: "NoteChange", ticketId });
}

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
    if (incident && incident.status !== "dismissed") summaries.push(summaryOfIncident(id, incident));
  }
  return summaries;
}
