import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createLog } from "../../common/log.ts";
import { PACKAGE_DIR } from "../../common/package.ts";
import { type LocalSlack, startLocalSlack } from "../../local/slack/local-slack.ts";
import { renderMessage } from "../../local/slack/render.ts";
import { RESOLVE_BUTTON } from "../../slack/card.ts";
import { RESOLUTION } from "../../slack/resolve-form.ts";
import type { Db } from "../../store/database.ts";
import { loadTicket, ticketInThread } from "../../store/journal.ts";
import { openPglite } from "../../store/pglite.ts";
import type { SlackThread } from "../../ticket/events.ts";
import { owed } from "../../ticket/owed.ts";
import type { EngineName } from "../../ticket/report.ts";
import type { Ticket } from "../../ticket/state.ts";
import { assembleBot, openDesk } from "../assemble.ts";
import { withCleanup } from "../cleanup.ts";
import { chooseEngine, readDemoEnvironment } from "../environment.ts";
import { indented, note, outputClosed, print } from "../terminal.ts";
import { readTicketFile } from "../ticket-file.ts";

const CHANNEL = "C0SUPPORT";
const RULE = "─".repeat(72);

export async function demoCommand(options: { desk?: string; engine?: EngineName }): Promise<void> {
  const env = await readDemoEnvironment(options.desk ?? ".");
  const engine = chooseEngine(env, options.engine ?? "rules");
  const loaded = await openDesk(options.desk ? env.deskDir : PACKAGE_DIR, engine);
  const desk = { ...loaded, settings: { ...loaded.settings, slack: {} } };
  const rows = await readTicketFile(join(PACKAGE_DIR, "sample", "tickets.jsonl"));
  const log = createLog(env.LOG_LEVEL ?? "warn");

  note("Starting the bot with a local Slack, a private Redis and a throwaway database…");
  await withCleanup(async (defer) => {
    const { db, close } = await openPglite("memory://", log);
    defer(close);
    const slack = await startLocalSlack();
    defer(slack.close);
    const { botToken, appToken, apiUrl } = slack;
    await assembleBot({ env, desk, engine, db, log, defer }, { botToken, apiUrl, transport: { appToken } });

    for (const { text } of rows) {
      outputClosed.throwIfAborted();
      const thread = { channel: CHANNEL, ts: (await slack.post({ channel: CHANNEL, text })).ts };
      const ticket = await settled(db, thread);
      print(`${RULE}\nA support agent posts in #support:\n\n${indented(text, "  ")}\n`);
      printCard(slack, thread, "Backline replies in the thread:");
      if (ticket.status === "escalated") await resolveAsLead(slack, db, ticket, thread);
    }
  });
  print(`${RULE}\nTo try a ticket of your own, or to connect Slack, see the README.`);
}

/** Waits until the work is over and the card shows it. The ticket's own limits bound the wait. */
async function settled(db: Db, thread: SlackThread): Promise<Ticket> {
  const id = await ticketInThread(db, thread);
  if (id === undefined) throw new Error("The bot did not take the ticket.");
  for (;;) {
    const ticket = await loadTicket(db, id);
    if (ticket && owed(ticket).length === 0) return ticket;
    await setTimeout(50);
  }
}

function printCard(slack: LocalSlack, { channel, ts }: SlackThread, caption: string): void {
  const replies = slack.thread(channel, ts).slice(1);
  print(`${caption}\n\n${replies.map((message) => indented(renderMessage(message), "  │ ")).join("\n")}\n`);
}

async function resolveAsLead(slack: LocalSlack, db: Db, { card }: Ticket, thread: SlackThread): Promise<void> {
  if (!card.ts) return;
  const { view } = await slack.click({
    channel: thread.channel,
    ts: card.ts,
    actionId: RESOLVE_BUTTON,
    user: "U0LEAD",
  });
  if (!view) throw new Error("The button opened no form.");

  await slack.submit({ view, values: { [RESOLUTION]: "I have taken this up with the customer myself." } });
  await settled(db, thread);
  printCard(slack, thread, "A lead presses the button and fills in the form. The card becomes:");
}
