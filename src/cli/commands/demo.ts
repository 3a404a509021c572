import { setTimeout } from "node:timers/promises";
import { type Incident, isIncidentOwed } from "../../incident/incident.ts";
import type { LocalZendesk } from "../../local/helpdesk/local-zendesk.ts";
import { renderMessage } from "../../local/slack/block-kit/render.ts";
import type { Message } from "../../local/slack/local-slack.ts";
import { INCIDENT_BUTTONS, type IncidentButton } from "../../slack/incidents/message.ts";
import { loadIncident } from "../../store/incidents.ts";
import { loadTickets } from "../../store/journal.ts";
import { ticketInThread } from "../../store/ticket-index.ts";
import { deliveryProgress } from "../../ticket/delivery/index.ts";
import { type Decision, type Escalation, rulesOf } from "../../ticket/escalations/index.ts";
import { openEscalations } from "../../ticket/lookups.ts";
import { owed } from "../../ticket/owed.ts";
import type { Ticket } from "../../ticket/state.ts";
import { answerOf } from "../../ticket/views/index.ts";
import { whenIndexed } from "../../work/ask.ts";
import { withCleanup } from "../cleanup.ts";
import type { Host } from "../host.ts";
import { indented } from "../print/text.ts";
import { openHelpdeskTicket, sampleTickets } from "../sample.ts";
import { CAST, CHANNELS, startTrial, type Trial, type TrialOptions } from "../trial.ts";
import { runPlayground } from "./playground.ts";

const channel = CHANNELS.support;
const INCIDENT_LOOK_EVERY_MS = 50;
const RULE = "─".repeat(72);

export async function demoCommand(options: TrialOptions & { once?: boolean }, host: Host): Promise<void> {
  const { print, outputClosed } = host;
  await withCleanup(async (defer) => {
    const trial = await startTrial(options, host, defer);
    await whenIndexed(trial.services, outputClosed);
    for (const text of await sampleTickets()) {
      outputClosed.throwIfAborted();
      await tell(trial, text, host);
    }
    if (trial.zendesk) {
      await tellHelpdeskTicket(trial, trial.zendesk, host);
      await tellOutage(trial, host);
    }

    await trial.slack.command({ command: "/backline", text: "report", user: CAST.lead, wait: true });
    print(RULE);
    show(
      host,
      "Each ticket was also given to a single agent. The lead types /backline report:",
      trial.slack.ephemerals.slice(-1),
    );
  });

  print(RULE);
  // The playground starts afresh, so that the sample's refund is there to be approved again.
  if (host.stdout.isTTY && !options.once) await runPlayground(options, host);
  else print("To try it yourself in a browser, run: backline playground (in a clone: npm run playground)");
}

async function tell(trial: Trial, text: string, host: Host): Promise<void> {
  const { slack } = trial;
  const { ts } = await slack.post({ channel, text, user: CAST.agent });
  const ticket = await settled(trial, ts, host);
  const replies = (): Message[] => slack.thread(channel, ts).slice(1);
  host.print(`${RULE}\nA support agent posts in #support:\n\n${indented(text, "  ")}\n`);
  show(host, "Backline replies in the thread:", replies());

  const [escalation] = openEscalations(ticket);
  const press = (actionId: Decision["type"], user: string, waiting: Escalation): ReturnType<typeof slack.click> => {
    const message = deliveryProgress(ticket, rulesOf(waiting).hasOwnMessage ? waiting.id : "card");
    return slack.click({ channel, ts: message.ts ?? "", actionId, user });
  };

  if (escalation?.kind === "approval") {
    // Once is enough to show the refusal.
    if (slack.ephemerals.length === 0) {
      await press("approve", CAST.agent, escalation);
      show(host, "The support agent presses Approve, and is told in private:", slack.ephemerals.slice(-1));
    }
    const { view } = await press("approve", CAST.lead, escalation);
    if (view) await slack.submit({ view, values: {} });
    await settled(trial, ts, host);
    show(host, "A lead presses Approve and sends the form. The thread becomes:", replies());
  } else if (escalation?.kind === "handover") {
    const { view } = await press("resolve", CAST.lead, escalation);
    if (view) await slack.submit({ view, values: { resolution: "I have taken this up with the customer myself." } });
    await settled(trial, ts, host);
    show(host, "A lead presses Resolve and fills in the form. The card becomes:", replies());
  }
}

async function tellHelpdeskTicket(trial: Trial, zendesk: LocalZendesk, host: Host): Promise<void> {
  const { slack } = trial;
  const { id, post } = openHelpdeskTicket(zendesk);
  const written = zendesk.ticket(id).comments.map(({ author, text }) => `${author}: ${text}`);
  host.print(`${RULE}\nA customer writes to a local stand-in for Zendesk:\n\n${indented(written.join("\n"), "  ")}\n`);
  host.print(`A support agent links to it in #support:\n\n${indented(post, "  ")}\n`);

  const { ts } = await slack.post({ channel, text: post, user: CAST.agent });
  const { draft } = answerOf(await settled(trial, ts, host));
  show(host, "Backline reads the ticket there, and replies in the thread:", cardIn(trial, ts));
  const notes = zendesk.notesOn(id).map(({ text }) => indented(text, "  │ "));
  if (notes.length > 0) host.print(`It also writes a private note in Zendesk:\n\n${notes.join("\n\n")}\n`);
  if (!draft) return;

  const before = cardIn(trial, ts).map(renderMessage);
  zendesk.agentReplies(id, draft);
  await settled(trial, ts, host, ({ sent }) => sent.length > 0);
  showNews(host, "The agent sends the draft from Zendesk. The card now also says:", before, cardIn(trial, ts));
}

async function tellOutage(trial: Trial, host: Host): Promise<void> {
  const { slack } = trial;
  const texts = await sampleTickets("outage");
  host.print(`${RULE}\nAn outage begins. These are posted in #support:\n\n${indented(texts.join("\n"), "  ")}\n`);
  const posted = [];
  for (const text of texts) {
    const { ts } = await slack.post({ channel, text, user: CAST.agent });
    posted.push({ ts, ticket: await settled(trial, ts, host) });
  }
  const [first, last] = [posted[0], posted.findLast(({ ticket }) => ticket.incident)];
  const id = last?.ticket.incident?.id;
  if (!first || id === undefined) return host.print("No incident opened. See `incidents` in backline.yaml.\n");

  const ts = (await incidentSettled(trial, id, host)).message.ts ?? "";
  const announcement = (): Message[] => slack.thread(CHANNELS.escalations, ts).slice(0, 1);
  const send = async (button: IncidentButton, values: Record<string, string>): Promise<void> => {
    const press = { channel: CHANNELS.escalations, ts, actionId: INCIDENT_BUTTONS[button], user: CAST.lead };
    const { view } = await slack.click(press);
    if (view) await slack.submit({ view, values });
    await incidentSettled(trial, id, host);
  };
  show(host, "The fourth report opens one incident in #escalations, and later ones join it:", announcement());
  show(host, "The first report had been answered on its own. Its card is corrected:", cardIn(trial, first.ts));

  await send("reply", { reply: "We are sorry: the Orders page is down. Your orders are safe, and we are fixing it." });
  const twoPart = posted.find(({ ticket }) => ticket.incident && answerOf(ticket).findings.length > 0) ?? first;
  show(
    host,
    "The lead writes one reply. Each card offers it, and answers any other question:",
    cardIn(trial, twoPart.ts),
  );

  const before = announcement().map(renderMessage);
  await send("end", { reply: "The Orders page is working again. We are sorry for the trouble." });
  showNews(
    host,
    "The lead presses It is over, and writes the last reply. The incident now says:",
    before,
    announcement(),
  );
}

function cardIn({ slack }: Trial, ts: string): Message[] {
  return slack.thread(channel, ts).slice(1, 2);
}

/** Waits until an incident's message and its tickets' cards are current. */
async function incidentSettled({ services: { db, tickets } }: Trial, id: number, host: Host): Promise<Incident> {
  const signal = host.outputClosed;
  let incident = await loadIncident(db, id);
  while (!incident || isIncidentOwed(incident)) {
    await setTimeout(INCIDENT_LOOK_EVERY_MS, undefined, { signal });
    incident = await loadIncident(db, id);
  }
  const members = await loadTickets(db, incident.tickets);
  await Promise.all(members.map((one) => tickets.until(one, (latest) => owed(latest).length === 0, signal)));
  return incident;
}

/** Waits until the ticket and its shadow are done and Slack shows it. The tickets' own limits bound the wait. */
async function settled(
  { services: { db, tickets } }: Trial,
  ts: string,
  { outputClosed }: Host,
  isReady: (live: Ticket) => boolean = () => true,
): Promise<Ticket> {
  const id = await ticketInThread(db, { channel, ts });
  const both = id === undefined ? [] : await loadTickets(db, [id, -id]);
  const [live] = await Promise.all(
    both.map((one) =>
      tickets.until(one, (latest) => owed(latest).length === 0 && (one.id !== id || isReady(latest)), outputClosed),
    ),
  );
  if (!live) throw new Error("The bot did not take the ticket.");
  return live;
}

function show({ print }: Host, caption: string, messages: readonly Message[]): void {
  print(`${caption}\n\n${messages.map((message) => indented(renderMessage(message), "  │ ")).join("\n\n")}\n`);
}

/** Only the lines that are new, so that a long message is not printed twice. */
function showNews({ print }: Host, caption: string, before: readonly string[], messages: readonly Message[]): void {
  const known = new Set(before.flatMap((drawn) => drawn.split("\n")));
  const news = messages.flatMap((message) => renderMessage(message).split("\n")).filter((line) => !known.has(line));
  print(`${caption}\n\n${indented(news.join("\n"), "  │ ")}\n`);
}
