import { renderMessage } from "../../local/slack/block-kit/render.ts";
import type { Message } from "../../local/slack/local-slack.ts";
import { loadTickets } from "../../store/journal.ts";
import { ticketInThread } from "../../store/ticket-index.ts";
import { deliveryProgress } from "../../ticket/delivery/index.ts";
import { type Decision, type Escalation, rulesOf } from "../../ticket/escalations/index.ts";
import { openEscalations } from "../../ticket/lookups.ts";
import { owed } from "../../ticket/owed.ts";
import type { Ticket } from "../../ticket/state.ts";
import { whenIndexed } from "../../work/ask.ts";
import { withCleanup } from "../cleanup.ts";
import type { Host } from "../host.ts";
import { indented } from "../print/text.ts";
import { CAST, sampleTickets, startTrial, type Trial, type TrialOptions } from "../trial.ts";
import { runPlayground } from "./playground.ts";

const channel = "C0SUPPORT";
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

/** Waits until the ticket and its shadow are done and Slack shows it. The tickets' own limits bound the wait. */
async function settled({ services: { db, tickets } }: Trial, ts: string, { outputClosed }: Host): Promise<Ticket> {
  const id = await ticketInThread(db, { channel, ts });
  const both = id === undefined ? [] : await loadTickets(db, [id, -id]);
  const [live] = await Promise.all(
    both.map((one) => tickets.until(one, (latest) => owed(latest).length === 0, outputClosed)),
  );
  if (!live) throw new Error("The bot did not take the ticket.");
  return live;
}

function show({ print }: Host, caption: string, messages: readonly Message[]): void {
  print(`${caption}\n\n${messages.map((message) => indented(renderMessage(message), "  │ ")).join("\n\n")}\n`);
}
