import pTimeout from "p-timeout";
import { loadRecords } from "../store/views.ts";
import type { Limits } from "../ticket/budget/index.ts";
import type { Opening } from "../ticket/events.ts";
import type { EngineName } from "../ticket/facts/index.ts";
import type { Mode, Plan } from "../ticket/plans/index.ts";
import { statusOf } from "../ticket/state.ts";
import type { TicketView } from "../ticket/views/index.ts";
import { helpdeskLinkIn } from "./helpdesk/links.ts";
import type { Services } from "./services.ts";

/** Such a ticket is shown nowhere and has no approvers, so nothing is ever carried out for it. */
export const FROM_COMMAND: Pick<Opening, "source" | "destinations" | "mayAct" | "author"> = {
  source: { kind: "command" },
  destinations: [],
  mayAct: false,
  author: null,
};

export interface Question {
  name: string | null;
  text: string;
  engine: EngineName;
  /** Absent: the desk's own. */
  mode?: Mode;
  onSmallModel?: true | undefined;
  limits?: Limits;
  plan?: Plan;
}

/** A trial's results must not depend on how far the indexing has got. */
export async function whenIndexed({ team }: Services, signal: AbortSignal): Promise<void> {
  const { library, meaning } = await team();
  if (meaning) await pTimeout(meaning.whenIndexed(library), { milliseconds: Infinity, signal });
}

/** Runs a ticket without Slack until it is answered or escalated. Aborting cancels it, so nothing more is spent. */
export async function ask(question: Question, services: Services, signal: AbortSignal): Promise<TicketView> {
  const { db, tickets } = services;
  await whenIndexed(services, signal);
  signal.throwIfAborted();
  const linked = await helpdeskLinkIn(question.text, (await services.team()).connectors.helpdesk);
  const opened = await tickets.open({ ...question, ...FROM_COMMAND, ...linked });
  if (!opened) throw new Error("A ticket without a Slack message cannot be a duplicate.");

  await tickets
    .until(opened, (ticket) => statusOf(ticket) !== "working", signal)
    .catch(async (error) => {
      await tickets.submit(opened.id, { type: "CancelTicket", reason: "The ask command was interrupted." });
      throw error;
    });
  const [record] = await loadRecords(db, [opened.id]);
  if (!record) throw new Error("The ticket has gone from the journal.");
  return record.view;
}
