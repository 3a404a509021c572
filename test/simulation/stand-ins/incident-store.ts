import { decideIncident, type IncidentCommand } from "../../../src/incident/decide.ts";
import type { FaultReport } from "../../../src/incident/grouping.ts";
import { evolveIncident, type Incident, isIncidentOwed } from "../../../src/incident/incident.ts";
import type { Ticket } from "../../../src/ticket/state.ts";
import type { World } from "../world.ts";

/** The tables behind src/store/incidents.ts. */
export function incidentTables({ trace, count }: World, onDue: (at: number) => void) {
  const all = new Map<number, Incident>();
  const reports = new Map<number, { report: FaultReport; at: number; incidentId?: number }>();

  function assignReports(ticketIds: number[], incidentId: number) {
    for (const id of ticketIds) Object.assign(reports.get(id) ?? {}, { incidentId });
  }

  function submitToIncident(known: number | undefined, ...commands: IncidentCommand[]) {
    const id = known ?? all.size + 1;
    const before = all.get(id);
    for (const command of commands)
      for (const event of decideIncident(all.get(id), command)) {
        all.set(id, evolveIncident(all.get(id), { ...event, at: new Date().toISOString() }));
        trace(`INC-${id} ${JSON.stringify(event)}`);
        if (event.type === "IncidentOpened") count("incidents");
        if (event.type === "TicketJoined") assignReports([event.ticketId], id);
        onDue(Date.now());
      }
    return { id, incident: all.get(id), isChanged: all.get(id) !== before };
  }

  return {
    all,
    owed: () => [...all].filter(([, incident]) => isIncidentOwed(incident)).map(([id]) => id),
    queries: {
      assignReports,
      submitToIncident,
      loadIncident: (id: number) => all.get(id),
      incidentsChangedSince: (since: Date) =>
        [...all].filter(([, { changedAt }]) => new Date(changedAt) > since).map(([id, incident]) => ({ id, incident })),
      saveReport(report: FaultReport) {
        reports.set(report.ticketId, { at: Date.now(), ...reports.get(report.ticketId), report });
      },
      freeReports: (since: Date) =>
        [...reports.values()]
          .filter(({ at, incidentId }) => at > Number(since) && !incidentId)
          .map(({ report }) => report),
      reportsOfIncident: ({ tickets }: Incident) => tickets.flatMap((id) => reports.get(id)?.report ?? []),
      forgetInIncidents(ticketId: number, { incident }: Ticket) {
        const id = incident?.id ?? reports.get(ticketId)?.incidentId;
        reports.delete(ticketId);
        if (id) submitToIncident(id, { type: "NoteChange", ticketId });
      },
    },
  };
}
