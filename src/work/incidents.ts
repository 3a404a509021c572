import { createHash } from "node:crypto";
import { searcherFor } from "../agents/retrieval.ts";
import { chanceOfOutage, topicOf } from "../agents/routing/faults.ts";
import { requestOf } from "../agents/routing/request.ts";
import type { Team } from "../agents/team.ts";
import { emailsIn } from "../common/emails.ts";
import type { SystemStatus } from "../connectors/records.ts";
import type { IncidentCommand } from "../incident/decide.ts";
import {
  CHANCE,
  type FaultReport,
  type IncidentRule,
  incidentFor,
  incidentLike,
  reportsThatOpen,
  type Topic,
} from "../incident/grouping.ts";
import { commandFor } from "../incident/incident.ts";
import type { Db } from "../store/database.ts";
import {
  assignReports,
  changingIncidents,
  freeReports,
  type IncidentChange,
  incidentsChangedSince,
  reportsOfIncident,
  saveReport,
  submitToIncident,
} from "../store/incidents.ts";
import { cardThreadOf } from "../ticket/delivery/index.ts";
import type { Ticket } from "../ticket/state.ts";
import type { Services } from "./services.ts";

/** An open incident takes reports for this long after its latest. A dismissed one keeps the like from opening another. */
const REMEMBERED_HOURS = { open: 4, dismissed: 1 };

export interface IncidentSettings {
  /** Null: only people open incidents. */
  rule: IncidentRule | null;
  /** Absent: the channel of the ticket that opens it. */
  channel: string | undefined;
}

/** The only way to change an incident: commit first, then send its job. The sweeper makes good a job that is lost. */
export async function submitIncident(
  { db, bus }: Services,
  id: number | undefined,
  ...commands: IncidentCommand[]
): Promise<IncidentChange> {
  const change = await changingIncidents(db, (tx) => submitToIncident(tx, id, ...commands));
  if (change.isChanged) void bus.send({ type: "incident", incidentId: change.id }).catch(() => {});
  return change;
}

/** Weighs a ticket against the recent reports, and has it follow the incident that it belongs to. True if there is one. */
export async function joinIncident(ticketId: number, ticket: Ticket, services: Services): Promise<boolean> {
  const { bus, tickets, incidents: settings } = services;
  const channel = settings.channel ?? cardThreadOf(ticket)?.channel;
  if (!ticket.mayAct || ticket.incident || ticket.leftIncident || ticket.triaged !== null || !channel) return false;

  const team = await services.team();
  const [{ post }, searcher] = [requestOf(ticket), await searcherFor(team)];
  const chance = post === "" ? 0 : await chanceOfOutage(post, searcher);
  if (chance < CHANCE.possible) return false;

  const writer = createHash("sha256")
    .update(emailsIn(ticket.text)[0] ?? ticket.text)
    .digest("base64url");
  const report = { ticketId, writer, chance, ...(await topicOf(post, searcher)) };
  const changes = await group({ report, channel }, team, services);
  await Promise.all(changes.map(({ id }) => bus.send({ type: "incident", incidentId: id })));

  const { id, incident } = changes.find((change) => change.incident?.tickets.includes(ticketId)) ?? {};
  if (!id || !incident) return false;
  return Boolean((await tickets.submit(ticketId, commandFor(ticketId, id, incident)))?.ticket.incident);
}

/** Puts each recent report with the incident that it fits, and opens one if the latest completes a group. */
export async function group(
  latest: { report: FaultReport; channel: string } | undefined,
  team: Team,
  { db, incidents: { rule } }: Services,
): Promise<IncidentChange[]> {
  const searcher = await searcherFor(team);
  const since = hoursAgo((rule?.minutes ?? 15) / 60);
  // Whatever needs the model or the status page is read first, so that the lock is held only for sums.
  const titles = new Map<number, Topic>();
  for (const { id, incident } of await incidentsChangedSince(db, hoursAgo(REMEMBERED_HOURS.open)))
    if (incident.declared) titles.set(id, await topicOf(incident.declared.title, searcher));
  const mayOpen = latest && rule && (await freeReports(db, since)).length + 1 >= rule.tickets;
  const announced = mayOpen
    ? await Promise.all((await openOnStatusPage(team)).map(({ title }) => topicOf(title, searcher)))
    : [];

  return changingIncidents(db, async (tx) => {
    if (latest) await saveReport(tx, latest.report);
    const changes = new Map<number, IncidentChange>();

    async function join(id: number, reports: readonly FaultReport[]): Promise<void> {
      changes.set(id, await submitToIncident(tx, id, ...joinsFor(reports)));
      // A dismissed incident refuses the ticket, whose report must still not count towards another.
      await assignReports(
        tx,
        reports.map(({ ticketId }) => ticketId),
        id,
      );
    }

    async function joinKnown(): Promise<{ known: KnownIncident[]; free: FaultReport[] }> {
      const [known, free] = [await knownIncidents(tx, titles), [] as FaultReport[]];
      for (const report of await freeReports(tx, since)) {
        const incident = incidentFor(report, known);
        if (incident) await join(incident.id, [report]);
        else free.push(report);
      }
      return { known, free };
    }

    const { known, free } = await joinKnown();
    const own = free.find(({ ticketId }) => ticketId === latest?.report.ticketId);
    const others = free.filter((report) => report !== own);
    const opening = own && rule ? reportsThatOpen(own, others, announced, rule.tickets) : [];
    if (latest && opening.length > 0) {
      const open = { type: "Open", channel: latest.channel, declared: null } as const;
      const { id } = incidentLike(opening, known) ?? (await submitToIncident(tx, undefined, open));
      await join(id, opening);
      await joinKnown();
    }
    return [...changes.values()];
  });
}

interface KnownIncident {
  id: number;
  topics: Topic[];
}

/** Those that a report may still belong to. `titles` are the topics of those that people declared. */
async function knownIncidents(tx: Db, titles: ReadonlyMap<number, Topic>): Promise<KnownIncident[]> {
  const known = [];
  for (const { id, incident } of await incidentsChangedSince(tx, hoursAgo(REMEMBERED_HOURS.open))) {
    if (incident.status === "over" || new Date(incident.changedAt) < hoursAgo(REMEMBERED_HOURS[incident.status]))
      continue;
    known.push({ id, topics: [...(await reportsOfIncident(tx, incident)), titles.get(id) ?? []].flat() });
  }
  return known;
}

function joinsFor(reports: readonly FaultReport[]): IncidentCommand[] {
  return reports.map(({ ticketId }) => ({ type: "Join", ticketId }) as const).sort((a, b) => a.ticketId - b.ticketId);
}

function hoursAgo(hours: number): Date {
  return new Date(Date.now() - hours * 3_600_000);
}

/** A status page that cannot be read announces nothing. */
export async function openOnStatusPage({ connectors: { status } }: Team): Promise<SystemStatus["incidents"]> {
  const { incidents = [] } = (await status?.status().catch(() => undefined)) ?? {};
  return incidents.filter(({ resolved }) => !resolved);
}
