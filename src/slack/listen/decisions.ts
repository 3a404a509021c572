import type { App, BlockButtonAction, ViewResponseAction } from "@slack/bolt";
import type { ModalView } from "@slack/types";
import { authorityGap, type Controls, NOT_AN_APPROVER } from "../../ticket/actions/index.ts";
import { DECISION_TYPES, type Decision, UNSEEN_REPLY } from "../../ticket/escalations/index.ts";
import { findEscalation } from "../../ticket/lookups.ts";
import type { Slack } from "../delivery.ts";
import { notice, section } from "../draw/blocks.ts";
import { outcomeOf } from "../draw/escalation.ts";
import type { OpenDecision } from "../draw/form.ts";
import { DECISION_FORM, decisionForm, FORMS } from "../draw/forms.ts";
import type { Inbox } from "../inbox.ts";
import { mayWorkOn, OUTSIDER, personOf, type SlackUser, valuesOf } from "./people.ts";

type Deciding = OpenDecision & { ticketId: number; controls: Controls };

export function listenForDecisions(app: App, slack: Slack, inbox: Inbox): void {
  /** Nothing that a click or a form says is trusted beyond these ids: state and permission are read afresh. */
  async function decisionAt(address: string, type: Decision["type"], user: SlackUser): Promise<Deciding | undefined> {
    const [number, escalationId = ""] = address.split(":");
    const ticketId = Number(number);
    const ticket = Number.isSafeInteger(ticketId) ? await inbox.load(ticketId) : undefined;
    const escalation = ticket && findEscalation(ticket, escalationId);
    if (!ticket || !escalation) return undefined;

    if (await mayWorkOn(ticket, user, slack)) {
      const history = escalation.kind === "approval" ? await inbox.history(escalation.customerId, ticketId) : [];
      const controls = await slack.approvers.controls(history);
      return { ticketId, ticket, escalation, controls, isApprover: controls.approvers.has(user.id) };
    }
    await inbox.submit(ticketId, {
      type: "RecordRefusal",
      escalationId,
      by: personOf(user),
      tried: type,
      reason: OUTSIDER,
    });
    return undefined;
  }

  async function formFor(type: Decision["type"], open: Deciding): Promise<ModalView> {
    const { ticketId, ticket, controls } = open;
    return decisionForm(
      { ticketId, ticket, usage: await inbox.usage(ticketId), history: controls.history, slack },
      type,
      open,
    );
  }

  async function openForm(type: Decision["type"], body: BlockButtonAction, address: string): Promise<void> {
    const open = await decisionAt(address, type, body.user);
    if (!open) return;

    const { ticketId, ticket, escalation, controls, isApprover } = open;
    const refusal =
      escalation.status === "open" &&
      escalation.kind === "approval" &&
      (type === "approve"
        ? authorityGap(body.user.id, { approval: escalation, ticket, now: new Date() }, controls)
        : !isApprover && NOT_AN_APPROVER);
    if (refusal) {
      const by = personOf(body.user);
      await inbox.submit(ticketId, {
        type: "RecordRefusal",
        escalationId: escalation.id,
        by,
        tried: type,
        reason: refusal,
      });
      return tellPrivately(body, refusal);
    }

    const view = escalation.status === "open" ? await formFor(type, open) : tooLate(open);
    await slack.client.views.open({ trigger_id: body.trigger_id, view });
  }

  async function tellPrivately({ channel, message, user }: BlockButtonAction, text: string): Promise<void> {
    if (!channel || !(await slack.sharing.isInternal(channel.id))) return;
    await slack.client.chat.postEphemeral({ channel: channel.id, thread_ts: message?.thread_ts, user: user.id, text });
  }

  for (const type of DECISION_TYPES) {
    app.action<BlockButtonAction>(type, async ({ ack, body, action }) => {
      await ack();
      await openForm(type, body, action.value ?? "");
    });
  }

  // Slack does not send a submission twice, so it is committed before it is acknowledged.
  app.view(DECISION_FORM, async ({ ack, body, view }) => {
    const refuse = (reason: string): ViewResponseAction => {
      const input = view.blocks.find(({ type }) => type === "input")?.block_id;
      if (input) return { response_action: "errors", errors: { [input]: reason } };
      return { response_action: "update", view: notice("Not done", [section(reason)]) };
    };

    const type = DECISION_TYPES.find((known) => view.private_metadata.endsWith(`:${known}`));
    const open = type && (await decisionAt(view.private_metadata, type, body.user));
    if (!type || !open) return ack(refuse(OUTSIDER));

    const decision = FORMS[type].read(valuesOf(view), open);
    if ("errors" in decision) return ack({ response_action: "errors", errors: decision.errors });

    const {
      ticketId,
      controls,
      escalation: { id: escalationId },
    } = open;
    // A form that release 0.1.0 opened gives no position.
    const seen = Number(view.private_metadata.split(":")[2]) || undefined;
    const by = personOf(body.user);
    const change = await inbox.submit(ticketId, { type: "Decide", escalationId, by, controls, decision, seen });
    for (const event of change?.events ?? []) {
      if (event.type === "EscalationDecided") return ack();
      if (change && event.type === "DecisionRefused" && event.reason === UNSEEN_REPLY) {
        const form = await formFor(type, { ...open, ticket: change.ticket });
        return ack({
          response_action: "update",
          view: { ...form, blocks: [section(`*${UNSEEN_REPLY}*`), ...form.blocks] },
        });
      }
      if (event.type === "DecisionRefused") return ack(refuse(event.reason));
    }
    const { ticket } = change ?? open;
    return ack({
      response_action: "update",
      view: tooLate({ ticket, escalation: findEscalation(ticket, escalationId) ?? open.escalation }),
    });
  });
}

function tooLate({ ticket, escalation }: Pick<OpenDecision, "ticket" | "escalation">): ModalView {
  return notice("No longer waiting", [section(`${outcomeOf({ ticket }, escalation)}\nNothing more has been done.`)]);
}
