import type { Conversation } from "../../agents/conversation.ts";
import { type ShownFile, withFilesShown } from "../../agents/engines/attachments.ts";
import { type Role, type RunContext, runAgent } from "../../agents/loop.ts";
import type { Meter } from "../../agents/meter.ts";
import { type Reading, readingsOf } from "../../ticket/intake/index.ts";
import type { Run, RunResult } from "../../ticket/runs/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { skipped } from "../attachments/inspect.ts";
import { createReader } from "../attachments/read.ts";
import type { Services } from "../services.ts";

export interface Attached {
  /** The ticket with its files read. */
  ticket: Ticket;
  /** The agent loop, with those files in Claude's view. */
  runAgent(role: Role, context: RunContext): Promise<RunResult>;
}

/** Triage reads a ticket's new files before it plans. Reading twice is harmless, as the core keeps the first. */
export async function withAttachments(
  { ticketId, ticket: claimed, run }: { ticketId: number; ticket: Ticket; run: Run },
  { files, tickets, team }: Services,
  signal: AbortSignal,
): Promise<Attached> {
  if (claimed.attachments.length === 0) {
    return { ticket: claimed, runAgent: (role, context) => runAgent(role, resumable(context, [])) };
  }

  const { helpdesk } = (await team()).connectors;
  const reader = createReader({ slack: files, helpdesk, helpdeskTicket: claimed.helpdesk?.id }, signal);
  async function record(readings: Reading[]): Promise<Ticket | undefined> {
    if (readings.length === 0) return undefined;
    return (await tickets.submit(ticketId, { type: "RecordReadings", readings }))?.ticket;
  }
  const ticket = (run.kind === "triage" && (await record(await reader.readNew(claimed)))) || claimed;

  async function shownFileOf(reading: ShownFile["reading"]): Promise<ShownFile[]> {
    const data = await reader.fetch(reading);
    if (typeof data !== "string") return [{ reading, data }];
    await record([{ ...skipped(data), file: reading.file }]);
    return [];
  }

  async function runShowing(role: Role, given: RunContext): Promise<RunResult> {
    const { claude } = given.engines;
    if (!claude || role.knownResult || given.engine !== "claude") return runAgent(role, given);

    const pinned = given.checkpoint && (given.checkpoint.shown ?? []);
    const wanted = readingsFor(run, ticket).filter(({ file }) => !pinned || pinned.includes(file.id));
    let shown = (await Promise.all(wanted.map(shownFileOf))).flat();
    if (pinned) shown.sort((a, b) => pinned.indexOf(idOf(a)) - pinned.indexOf(idOf(b)));

    const showing = withFilesShown(claude, role.situation.team.prices, {
      files: () => shown,
      async withdraw(refused) {
        shown = shown.filter((shownFile) => !refused.includes(shownFile));
        await record(refused.map(({ reading: { file } }) => ({ ...skipped("Claude could not take it"), file })));
      },
    });
    return runAgent(role, {
      ...resumable(given, shown.map(idOf)),
      engines: { ...given.engines, claude: showing },
      meter: pinning(given.meter, () => shown.map(idOf)),
    });
  }

  return { ticket, runAgent: runShowing };
}

function idOf({ reading }: ShownFile): string {
  return reading.file.id;
}

/** Each checkpoint says which files its conversation has been shown. */
function pinning(meter: Meter, shown: () => string[]): Meter {
  const pinned = (conversation?: Conversation): Conversation | undefined =>
    conversation && { ...conversation, shown: shown() };
  return {
    async reserve(call, unsaved) {
      const reservation = await meter.reserve(call, pinned(unsaved));
      if (reservation.kind !== "reserved") return reservation;
      return { ...reservation, settle: (charge, conversation) => reservation.settle(charge, pinned(conversation)) };
    },
  };
}

/** A conversation is bound to the files that it began with, so it starts again when one has gone. */
function resumable(context: RunContext, available: readonly string[]): RunContext {
  const intact = (context.checkpoint?.shown ?? []).every((id) => available.includes(id));
  return intact ? context : { ...context, checkpoint: undefined };
}

/** The images and PDFs that a run is shown. A text file is already part of the ticket's text. */
function readingsFor({ kind, betweenWaves }: Run, ticket: Ticket): ShownFile["reading"][] {
  if ((kind !== "triage" && kind !== "task") || betweenWaves) return [];
  return readingsOf(ticket).filter((reading) => reading.kind === "media");
}
