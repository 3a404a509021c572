import { once } from "node:events";
import { loadRecords } from "../store/views.ts";
import type { EngineName } from "../ticket/report.ts";
import type { TicketView } from "../ticket/view.ts";
import type { Services } from "./services.ts";

/** Another process on the same queues may be the one that finishes the ticket, and that emits nothing here. */
const LOOK_EVERY_MS = 1_000;

export interface Question {
  name: string | null;
  text: string;
  engine: EngineName;
}

/** Runs a ticket without Slack until it is answered or escalated. Aborting cancels it, so nothing more is spent. */
export async function ask(question: Question, { db, tickets }: Services, signal: AbortSignal): Promise<TicketView> {
  signal.throwIfAborted();
  const opened = await tickets.open({ ...question, slack: null });
  if (!opened) throw new Error("A ticket without a Slack message cannot be a duplicate.");

  const { id } = opened;
  const nudge = setInterval(() => tickets.finished.emit(String(id)), LOOK_EVERY_MS);
  try {
    for (let { status } = opened.ticket; ; status = "working") {
      if (status === "working") await once(tickets.finished, String(id), { signal });
      const [record] = await loadRecords(db, [id]);
      if (record && record.view.status !== "working") return record.view;
    }
  } catch (error) {
    if (signal.aborted) await tickets.submit(id, { type: "CancelTicket", reason: "The ask command was interrupted." });
    throw error;
  } finally {
    clearInterval(nudge);
  }
}
