import type { App, BlockButtonAction } from "@slack/bolt";
import type { Incident } from "../../incident/incident.ts";
import type { Slack } from "../delivery.ts";
import { notice, section } from "../draw/blocks.ts";
import { CARD_BUTTONS } from "../draw/card.ts";
import type { Inbox } from "../inbox.ts";
import { mayWorkIn, OUTSIDER, type SlackUser, ticketFor, valuesOf } from "../listen/people.ts";
import { INCIDENT_BUTTONS, INCIDENT_FORM, type IncidentButton, incidentForm, NOT_OPEN } from "./message.ts";

const BUTTONS = Object.keys(INCIDENT_BUTTONS) as IncidentButton[];

/** The buttons on an incident's message, and the one on a card that takes its ticket out. */
export function listenForIncidents(app: App, slack: Slack, inbox: Inbox): void {
  async function incidentFor(user: SlackUser, id: number): Promise<Incident | undefined> {
    const incident = Number.isSafeInteger(id) ? await inbox.incidents.load(id) : undefined;
    return incident && (await mayWorkIn(incident.channel, user, slack)) ? incident : undefined;
  }

  for (const which of BUTTONS) {
    app.action<BlockButtonAction>(INCIDENT_BUTTONS[which], async ({ ack, body, action }) => {
      await ack();
      const id = Number(action.value);
      const incident = await incidentFor(body.user, id);
      if (!incident) return;

      const ticket = incident.lead === null ? undefined : await inbox.load(incident.lead);
      const members = ticket && incident.lead !== null ? [{ id: incident.lead, ticket }] : [];
      const view =
        incident.status === "open"
          ? incidentForm(which, { id, incident, members })
          : notice("Incident", [section(NOT_OPEN)]);
      await slack.client.views.open({ trigger_id: body.trigger_id, view });
    });
  }

  app.view(INCIDENT_FORM, async ({ ack, body: { user }, view }) => {
    const [number, which] = view.private_metadata.split(":");
    const [id, by, { reply: text }] = [Number(number), user.id, valuesOf(view)];
    const refuse = (reason: string): Promise<void> =>
      ack({ response_action: "update", view: notice("Not done", [section(reason)]) });
    if (!(await incidentFor(user, id))) return refuse(OUTSIDER);
    if (which !== "dismiss" && !text) return ack({ response_action: "errors", errors: { reply: "Write the reply." } });

    const command = text
      ? ({ type: which === "end" ? "End" : "WriteReply", by, text } as const)
      : ({ type: "Dismiss", by } as const);
    const { isChanged } = await inbox.incidents.submit(id, command);
    return isChanged || (await inbox.incidents.load(id))?.status === "open" ? ack() : refuse(NOT_OPEN);
  });

  app.action<BlockButtonAction>(CARD_BUTTONS.leaveIncident, async ({ ack, body, action }) => {
    const ticketId = Number(action.value);
    const { incident } = (await ticketFor(body.user, ticketId, slack, inbox)) ?? {};
    if (incident) await inbox.incidents.submit(incident.id, { type: "TakeOut", ticketId });
    await ack();
  });
}
