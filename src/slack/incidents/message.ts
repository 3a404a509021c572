import type { KnownBlock, ModalView } from "@slack/types";
import { emailsIn } from "../../common/emails.ts";
import { counted, oneLine } from "../../common/words.ts";
import type { Incident } from "../../incident/incident.ts";
import { cardThreadOf } from "../../ticket/delivery/index.ts";
import type { Report } from "../../ticket/facts/index.ts";
import { incidentRef, investigationOn } from "../../ticket/incidents/index.ts";
import { customerOf } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { blockquote, bullets, button, buttonRow, context, inline, label, section, sections } from "../draw/blocks.ts";
import { paragraphInput } from "../draw/inputs.ts";
import type { Message } from "../draw/messages.ts";
import { type RenderContext, threadLink } from "../draw/render-context.ts";
import { escaped } from "../mrkdwn.ts";

export const INCIDENT_BUTTONS = { reply: "incident_reply", end: "incident_end", dismiss: "incident_dismiss" } as const;
export type IncidentButton = keyof typeof INCIDENT_BUTTONS;
export const INCIDENT_FORM = "incident";
export const NOT_OPEN = "That incident is no longer open.";

/** As many as fit a message. The rest are counted. */
export const TICKETS_LISTED = 45;
const LENGTH = { list: 5_500, excerpt: 140, facts: 1_200, reply: 2_000 };
const EXCERPTS = 3;

interface Shown {
  id: number;
  incident: Incident;
  /** Its first tickets. */
  members: readonly { id: number; ticket: Ticket }[];
  slack: RenderContext["slack"];
}

/** What the specialist made of it, for as long as the ticket that it ran on keeps its words. */
function reportOn({ incident: { lead }, members }: Pick<Shown, "incident" | "members">): Report | undefined {
  const ticket = members.find(({ id }) => id === lead)?.ticket;
  const outcome = ticket && ticket.cancellation === null ? investigationOn(ticket)?.outcome : undefined;
  return outcome?.kind === "reported" ? outcome.report : undefined;
}

export function incidentMessage(shown: Shown): Message {
  const { id, incident, slack } = shown;
  const { status, tickets, declared, closedBy, edition } = incident;
  const ref = incidentRef(id);
  const about = declared
    ? `${escaped(oneLine(declared.title, LENGTH.excerpt))}, declared by <@${declared.by}>`
    : "customers report the same fault";
  const called = slack.approvers.onCall().join(" ");
  const [text, heading] = {
    open: [
      `${ref}: an incident ${called}`,
      `:rotating_light: *Incident ${ref}*: ${about} · ${counted(tickets.length, "ticket")} ${called}`,
    ],
    over: [
      `${ref} is over`,
      `:white_check_mark: *${ref} is over*, says <@${closedBy}> · ${counted(tickets.length, "ticket")}`,
    ],
    dismissed: [
      `${ref} was dismissed`,
      `*${ref} was dismissed* by <@${closedBy}>. Each ticket gets its own investigation.`,
    ],
  }[status];

  const value = String(id);
  const buttons = buttonRow(
    status === "open"
      ? [
          button(INCIDENT_BUTTONS.reply, incident.reply ? "Change the reply…" : "Write the reply…", value, "primary"),
          button(INCIDENT_BUTTONS.end, "It is over…", value),
          button(INCIDENT_BUTTONS.dismiss, "Dismiss…", value),
        ]
      : [],
  );
  const top = { ...section(heading?.trim() ?? ""), block_id: `${ref}:${edition}` };
  const body = status === "dismissed" ? [] : bodyOf(shown);
  return {
    key: ref,
    full: { text: text?.trim() ?? "", blocks: [top, ...buttons, ...body] },
    plain: { text: text?.trim() ?? "", blocks: [top, ...buttons] },
  };
}

function bodyOf(shown: Shown): KnownBlock[] {
  const { incident, members, slack } = shown;
  const { facts, reply, tickets } = incident;
  const readable = members.filter(({ ticket }) => {
    // A ticket's words and account show only where its own escalations would.
    const isAtHome = ticket.destinations.some((one) => "channel" in one && one.channel === incident.channel);
    return isAtHome && !ticket.erased && ticket.cancellation === null;
  });
  const excerpts = readable.slice(0, EXCERPTS).map(({ ticket }) => blockquote(oneLine(ticket.text, LENGTH.excerpt)));
  const list = members
    .toSorted((a, b) => a.id - b.id)
    .map((member) => {
      const name = readable.includes(member) && (customerOf(member.ticket)?.name ?? emailsIn(member.ticket.text)[0]);
      return `${threadLink(cardThreadOf(member.ticket), slack.identity, refOf(member.id))}${name ? ` ${escaped(oneLine(name, 30))}` : ""}`;
    });
  const report = reportOn(shown);
  const status = facts?.length
    ? bullets(facts.map(({ value }) => value))
    : ["The status page shows no open incident, or is not connected."];
  return [
    ...excerpts.map((excerpt) => section(excerpt)),
    ...(facts ? [section(["*Open on the status page*", ...status].join("\n"), LENGTH.facts)] : []),
    ...(report ? [section(`*Found:* ${inline(report.recommendation)}`, LENGTH.facts)] : []),
    ...(reply
      ? [
          section(
            `*The reply*, by <@${reply.by}>. Each ticket offers it as its draft.\n${blockquote(reply.text)}`,
            LENGTH.reply,
          ),
        ]
      : []),
    ...(list.length > 0 ? sections(`*Tickets*\n${list.join("\n")}`, LENGTH.list) : []),
    ...(tickets.length > list.length ? [context(`And ${tickets.length - list.length} more.`)] : []),
  ];
}

const SUGGESTED = {
  reply:
    "Thanks for telling us, and we are sorry for the trouble. Other customers are seeing this too, and we are working on it. We will write again when it is fixed.",
  end: "The problem that you reported is now fixed, and we are sorry for the trouble. If you still see it, please reply and tell us.",
};

export function incidentForm(which: IncidentButton, shown: Omit<Shown, "slack">): ModalView {
  const { id, incident } = shown;
  const form = (verb: string, blocks: KnownBlock[]): ModalView => ({
    type: "modal",
    callback_id: INCIDENT_FORM,
    private_metadata: `${id}:${which}`,
    title: label(`${verb} · ${incidentRef(id)}`, 24),
    submit: label(verb),
    close: label("Cancel"),
    blocks,
  });
  const count = counted(incident.tickets.length, "ticket");
  if (which === "dismiss")
    return form("Dismiss", [section(`This is not one incident. Its ${count} will each be investigated.`)]);

  const { greeting = "", reply = "" } = reportOn(shown) ?? {};
  const written = which === "reply" ? (incident.reply?.text ?? (reply && `${greeting}\n\n${reply}`.trim())) : "";
  const hint = `It becomes the draft on ${count}, so name no customer. Nothing is sent.`;
  return form(which === "end" ? "End it" : "Use it", [
    paragraphInput({ name: "reply", label: "The reply to customers", hint }, LENGTH.reply, written || SUGGESTED[which]),
  ]);
}
