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
  reportsThatOpen,
  type Topic,
} from "../incident/grouping.ts";
import { commandFor } from "../incident/incident.ts";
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
const REMEMBERED_HOURS = { open: 4, dismissed: 1, over: 0 };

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
  const hoursAgo = (hours: number): Date => new Date(Date.now() - hours * 3_600_000);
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

    async function joinKnown(): Promise<FaultReport[]> {
      const known = [];
      for (const { id, incident } of await incidentsChangedSince(tx, hoursAgo(REMEMBERED_HOURS.open))) {
        if (new Date(incident.changedAt) < hoursAgo(REMEMBERED_HOURS[incident.status]) || incident.status === "over")
          continue;
        known.push({ id, topics: [...(await reportsOfIncident(tx, incident)), titles.get(id) ?? []].flat() });
      }
      const left = [];
      for (const report of await freeReports(tx, since)) {
        const { id } = incidentFor(report, known) ?? {};
        if (id === undefined) left.push(report);
        else changes.set(id, await submitToIncident(tx, id, { type: "Join", ticketId: report.ticketId }));
        // A dismissed incident refuses the ticket, whose report must still not count towards another.
        if (id !== undefined) await assignReports(tx, [report.ticketId], id);
      }
      return left;
    }

    const free = await joinKnown();
    const own = free.find(({ ticketId }) => ticketId === latest?.report.ticketId);
    const opening =
      own && rule
        ? reportsThatOpen(
            own,
            free.filter((one) => one !== own),
            announced,
            rule.tickets,
          )
        : [];
    if (latest && opening.length > 0) {
      const joins = opening
        .map(({ ticketId }) => ({ type: "Join", ticketId }) as const)
        .sort((a, b) => a.ticketId - b.ticketId);
      const opened = await submitToIncident(
        tx,
        undefined,
        { type: "Open", channel: latest.channel, declared: null },
        ...joins,
      );
      changes.set(opened.id, opened);
      await joinKnown();
    }
    return [...changes.values()];
  });
}

/** A status page that cannot be read announces nothing. */
export async function openOnStatusPage({ connectors: { status } }: Team): Promise<SystemStatus["incidents"]> {
  const { incidents = [] } = (await status?.status().catch(() => undefined)) ?? {};
  return incidents.filter(({ resolved }) => !resolved);
}
