import type { JobData } from "../../../queues/jobs.ts";
import { isRecent } from "../../common/dates.ts";
import { NotYet } from "../../common/errors.ts";
import type { IncidentCommand } from "../../incident/decide.ts";
import { commandFor, type Incident, isIncidentOwed, needsInvestigation } from "../../incident/incident.ts";
import { deliver, type Slack } from "../../slack/delivery.ts";
import { incidentMessage, TICKETS_LISTED } from "../../slack/incidents/message.ts";
import { changingIncidents, type IncidentChange, loadIncident, submitToIncident } from "../../store/incidents.ts";
import { loadTickets } from "../../store/journal.ts";
import { DELIVERY_LEASE_MS } from "../../ticket/delivery/index.ts";
import type { Fact } from "../../ticket/facts/index.ts";
import { incidentRef, investigationOn } from "../../ticket/incidents/index.ts";
import { isActive } from "../../ticket/lookups.ts";
import { GENERALIST } from "../../ticket/plans/index.ts";
import { checkSystem, incidentEvidence } from "../../tools/systems.ts";
import { group, openOnStatusPage } from "../incidents.ts";
import type { SlackRates } from "../posting/posting.ts";
import type { Services } from "../services.ts";

const LONGEST_HOLD_MS = 300_000;

/** Tells an incident's tickets what has changed, has it investigated once, and keeps its message current. Safe to run twice. */
export async function incidentJob(
  { incidentId: id }: JobData<"incident">,
  rates: SlackRates,
  services: Services,
  slack: Slack,
): Promise<void> {
  const { db, tickets } = services;
  const record = (event: (IncidentCommand & { type: "Record" })["event"]): Promise<IncidentChange> =>
    changingIncidents(db, (tx) => submitToIncident(tx, id, { type: "Record", event }));

  async function tellTickets(): Promise<Incident | undefined> {
    const incident = await loadIncident(db, id);
    if (!incident || incident.untold.size === 0) return incident;
    for (const ticketId of incident.untold.keys()) await tickets.submit(ticketId, commandFor(ticketId, id, incident));
    return (await record({ type: "TicketsTold", edition: incident.edition })).incident;
  }

  const found = await loadIncident(db, id);
  if (!found || !isIncidentOwed(found)) return;
  // Tickets that came before a person declared it may belong to it.
  if (found.declared && found.message.attempts === 0) await group(undefined, await services.team(), services);

  let incident = (await tellTickets()) ?? found;
  const facts = needsInvestigation(incident) && (await investigate(incident, services));
  if (facts) incident = (await record({ type: "IncidentInvestigated", facts })).incident ?? incident;
  if (incident.message.shown < incident.edition) await show({ id, incident, record }, rates, services, slack);
  await tellTickets();
}

/** Gives the status page's facts once the lead ticket's run has ended. The rules engine has nothing to add to those. */
async function investigate({ lead }: Incident, { tickets, team: teamNow }: Services): Promise<Fact[] | undefined> {
  const team = await teamNow();
  const { name } =
    team.specialists.find(({ tools }) => tools.includes(checkSystem)) ?? team.specialists.at(-1) ?? team.generalist;
  const known = lead === null ? undefined : await tickets.load(lead);
  if (lead !== null && known?.engine === "claude") {
    const agent = known.mode === "single" ? GENERALIST : name;
    const { ticket = known } = (await tickets.submit(lead, { type: "InvestigateIncident", agent })) ?? {};
    const run = investigationOn(ticket);
    if (run && isActive(run)) return undefined;
  }
  return (await openOnStatusPage(team)).map((announced) => incidentEvidence(announced, team.timeZone).fact);
}

interface Showing {
  id: number;
  incident: Incident;
  record(event: (IncidentCommand & { type: "Record" })["event"]): Promise<IncidentChange>;
}

async function show(
  { id, incident, record }: Showing,
  rates: SlackRates,
  { db, pacing, timings, log }: Services,
  slack: Slack,
): Promise<void> {
  const { channel, edition, message } = incident;
  const key = `incident-${id}`;
  const waitMs =
    (message.sendingSince && isRecent(Date.parse(message.sendingSince), DELIVERY_LEASE_MS) ? timings.lookEveryMs : 0) ||
    (await pacing.heldFor(key)) ||
    // The list is drawn again for each ticket that joins, so it takes a small share of the updates that Slack allows.
    (await pacing.take(key, { everyMs: (5 * 60 * timings.rateSecondMs) / rates.updatesPerMinute, burst: 5 }, 0));
  if (waitMs > 0) throw new NotYet(waitMs);

  let attempt = message.attempts;
  const members = await loadTickets(db, incident.tickets.slice(0, TICKETS_LISTED));
  const delivered = await deliver(slack, {
    delivery: { channel },
    message: incidentMessage({ id, incident, members, slack }),
    state: { ts: message.ts, started: message.mayExist },
    since: new Date(incident.openedAt),
    settleMs: timings.postSettlesMs,
    async takeTurn() {
      if (!(await record({ type: "PostStarted", attempt: attempt + 1 })).isChanged)
        throw new NotYet(timings.lostTurnMs);
      attempt++;
    },
  }).catch(async (error) => {
    // The longer it has failed, the longer it waits, and never less than a post needs to land.
    const failingMs = Date.now() - Date.parse(incident.changedAt);
    await pacing.hold(key, Math.max(timings.postSettlesMs, Math.min(failingMs / 4, LONGEST_HOLD_MS)));
    if (attempt > message.attempts) await record({ type: "PostFailed", attempt });
    throw error;
  });
  if ("withheld" in delivered)
    log.warn({ incident: incidentRef(id), channel }, `A message was not posted. ${delivered.withheld}`);
  await record({ type: "PostShown", ts: "ts" in delivered ? delivered.ts : null, edition });
}
