import type { JobData } from "../../../queues/jobs.ts";
import { NotYet, RetryLater, SetupError } from "../../common/errors.ts";
import { NoteWasPublic } from "../../connectors/helpdesk/helpdesk.ts";
import type { Slack } from "../../slack/delivery.ts";
import { threadUrl } from "../../slack/draw/render-context.ts";
import { changeHelpdeskState, readHelpdeskState } from "../../store/helpdesk.ts";
import { cardThreadOf, DELIVERY_LEASE_MS, type DeliveryEvent, deliveryProgress } from "../../ticket/delivery/index.ts";
import { isHelpdeskWorkOwed, notesOwed, type PlannedNote } from "../../ticket/helpdesk/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { noteFor } from "../helpdesk/note.ts";
import { readConversation } from "../helpdesk/reading.ts";
import type { Services } from "../services.ts";

const NOTES = "helpdesk-note";
/** Zendesk takes 100 updates a minute from a whole account, agents' included. */
const NOTES_PER_SECOND = 0.5;
const BURST = 10;
const LONGEST_HOLD_MS = 900_000;
/** Writing a note takes several requests, so a sender that has not been heard from gets longer than one to Slack does. */
const LEASES = 4;

/** Reads the helpdesk ticket again if that is wanted, and writes the notes that are owed. It is safe to run twice. */
export async function helpdeskJob({ ticketId }: JobData<"helpdesk">, services: Services, slack: Slack): Promise<void> {
  const loaded = await services.tickets.load(ticketId);
  if (!loaded || !isHelpdeskWorkOwed(loaded)) return;

  const ticket = loaded.isStale ? await readConversation({ ticketId, ticket: loaded }, services) : loaded;
  const thread = cardThreadOf(ticket);
  const url = thread ? threadUrl(thread, slack.identity) : undefined;
  for (const note of notesOwed(ticket)) await write({ ticketId, ticket, note, url }, services);
}

async function write(
  { ticketId, ticket, note, url }: { ticketId: number; ticket: Ticket; note: PlannedNote; url: string | undefined },
  { db, tickets, team, pacing, faults, timings, installation, tellOperator }: Services,
): Promise<void> {
  const { key: post } = note;
  const record = async (event: DeliveryEvent): Promise<boolean> =>
    Boolean((await tickets.submit(ticketId, { type: "RecordDelivery", event }))?.events.length);
  const { helpdesk } = (await team()).connectors;
  if (!helpdesk?.addNote || helpdesk.system !== ticket.helpdesk?.system)
    return void (await record({ type: "PostWithheld", post, reason: "Notes are switched off.", edition: 1 }));
  if ((await readHelpdeskState(db)).notesStopped) throw new NotYet(60_000);

  const { attempts, inDoubt } = deliveryProgress(ticket, post);
  const inFlightMs = inDoubt && !inDoubt.ended ? inDoubt.since + LEASES * DELIVERY_LEASE_MS - Date.now() : 0;
  const waitMs =
    (inFlightMs > 0 && inFlightMs <= LEASES * DELIVERY_LEASE_MS ? inFlightMs : 0) ||
    (await pacing.heldFor(NOTES)) ||
    (await pacing.take(NOTES, { everyMs: timings.rateSecondMs / NOTES_PER_SECOND, burst: BURST }, 0));
  if (waitMs > 0) throw new NotYet(waitMs, { crowded: true });

  const attempt = attempts + 1;
  if (!(await record({ type: "PostStarted", post, attempt, replaces: null }))) throw new NotYet(timings.lostTurnMs);
  try {
    const key = `${installation.slice(0, 8)}-${ticketId}-${post}`;
    const written = await helpdesk.addNote(ticket.helpdesk.id, { key, parts: noteFor(ticketId, ticket, note, url) });
    await faults.clear(NOTES);
    const edition = 1;
    await record(
      "id" in written
        ? { type: "PostShown", post, ts: written.id, edition }
        : { type: "PostWithheld", post, reason: written.skipped, edition },
    );
  } catch (error) {
    if (error instanceof NoteWasPublic) await changeHelpdeskState(db, { notesStopped: true });
    if (error instanceof NoteWasPublic || error instanceof SetupError) await tellOperator(error.message);
    // Every note waits, so that a lasting fault costs one try at a time however many tickets there are.
    const askedMs = error instanceof RetryLater ? (error.retryAfterMs ?? 0) : 0;
    const { waitMs: holdMs } = await faults.record(NOTES, { ...timings.backoff, longestMs: LONGEST_HOLD_MS });
    await pacing.hold(NOTES, Math.max(askedMs, holdMs));
    await record({ type: "PostFailed", post, attempt, mayHaveLanded: true });
    throw error;
  }
}
