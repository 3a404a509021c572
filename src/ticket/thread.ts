import type { Draft } from "./draft.ts";
import type { Event, FollowUp } from "./events.ts";
import { MAX_TICKET_CHARACTERS, THREAD_LIMITS, type ThreadLimit } from "./limits.ts";
import { masked } from "./masking.ts";
import { longThread } from "./needs.ts";
import { isRevivable, restartTriage, revive } from "./no-request.ts";
import { withdrawUnstartedRemedies } from "./remedy.ts";
import { isUnfinished } from "./runs.ts";
import { isClosed, type Ticket } from "./state.ts";
import { clipped, EMAIL, wordsOf } from "./words.ts";

export const DELETED = "The post was deleted.";

const PLEASANTRIES = new Set(
  `a all and appreciate appreciated awesome backline bot brilliant cheers cool done excellent exactly fab fantastic for
  good got great haha help helped helpful helps hi hello i is it job lol looks lot lovely makes many much needed nice
  noted np ok okay one perfect quick reply s sense sent so sounds super ta team thank thanks that the this thx ty
  understood very was what will do work worked works wow you everyone folks guys both any update news bump can could
  approve please`.split(/\s+/),
);

/** An emoji, a mention, a vote, and a name that ends a thank-you. */
const NO_NEWS = /:[\w+-]+:|(?<!\S)@\w+|^\+1|(?<=(?:[Tt]hanks|[Tt]hank you|[Cc]heers),? )\p{Lu}\p{Ll}+[.!]*$/gu;

/** What code finds a customer by: an email, or an id such as cus_9f2 or INV-1042. */
const CLUE = new RegExp(`${EMAIL.source}|\\bcus_\\w+|\\b[a-z]+[-_]\\w*\\d\\w*`, "gi");

/** The phrase must be a whole clause: "I'll take it up with them" and "I got this error" take nothing over. */
const TAKE_OVER =
  /(?:^|[.!,;—–-] *|\n|\b(?:ok|okay|thanks) )(?:(?:i'?ll|i will|let me) (?:take|handle) (?:it|this|over)|i'?ve got (?:it|this)|i got this|(?:i'?m |i am )?taking (?:it|this|over)|leave (?:it|this) (?:to|with) me)(?: (?:one|ticket|over|now|myself|from here|thanks))* *(?:$|[.!,;:—–\n]|\p{Extended_Pictographic})/iu;

/** Enough to see the whole of a secret that lies across the cut. */
const PAST_THE_CUT = 10_000;

/** Whatever a person wrote passes through here before it is stored, and so before Redis or a model has it. */
export function storable(text: string): string {
  const safe = masked(text.slice(0, MAX_TICKET_CHARACTERS + PAST_THE_CUT));
  return (text.length > MAX_TICKET_CHARACTERS ? clipped(safe, MAX_TICKET_CHARACTERS) : safe).toWellFormed();
}

function isSmallTalk(text: string): boolean {
  const words = wordsOf(text.replace(NO_NEWS, " "));
  return words.every((word) => PLEASANTRIES.has(word));
}

/** A message that was taken for no request may yet turn out to be one. */
function actsOnNews(ticket: Ticket): boolean {
  return !isClosed(ticket) || isRevivable(ticket);
}

export function followUp(draft: Draft, { ts, user, text: written }: FollowUp): void {
  const { replyTs, repliesFrom = 0, followUps } = draft.ticket;
  if (ts === replyTs || Number(ts) < repliesFrom || followUps.some((known) => known.ts === ts)) return;

  const text = storable(written);
  const takesOver = user !== null && TAKE_OVER.test(text.replaceAll("’", "'"));
  const substantive = !takesOver && !isSmallTalk(text);
  const limit = limitPassed(draft.ticket, "replies", written.length);
  if (!limit) draft.add({ type: "FollowUpReceived", ts, user, text, substantive });
  if (!actsOnNews(draft.ticket)) return;

  if (takesOver) {
    revive(draft);
    close(draft, { type: "TicketTakenOver", by: user }, "A person took the ticket over.");
  } else if (substantive) {
    heed(draft, limit);
  }
}

/** A reply that is corrected or deleted no longer says what it said, so nothing may go on resting on it. */
export function changeFollowUp(draft: Draft, reply: FollowUp): void {
  const { ts, user, text } = reply;
  const was = draft.ticket.followUps.find((known) => known.ts === ts);
  if (ts === draft.ticket.replyTs) {
    if (text === "") cancel(draft, DELETED);
    else edit(draft, text, user === null);
  } else if (!was) {
    if (text !== "" && user !== null) followUp(draft, reply);
  } else {
    editFollowUp(draft, was, reply);
  }
}

function editFollowUp(draft: Draft, was: Ticket["followUps"][number], { ts, user, text: written }: FollowUp): void {
  const text = storable(written);
  if (text === was.text) return;

  const substantive = !isSmallTalk(text);
  // A deletion is always taken, since someone wants those words gone.
  const limit = text === "" ? undefined : limitPassed(draft.ticket, "edits", written.length - was.text.length);
  if (!limit) draft.add({ type: "FollowUpChanged", ts, user, text, substantive });
  const news = text === "" || isNews(draft.ticket, was.text, text, was.user === null);
  if ((was.substantive || substantive) && news && actsOnNews(draft.ticket)) heed(draft, limit);
}

function limitPassed(ticket: Ticket, adding: "replies" | "edits", growth: number): ThreadLimit | undefined {
  const { followUps, edits, text, threadLimit } = ticket;
  if (threadLimit) return threadLimit;
  if ((adding === "replies" ? followUps.length : edits) >= THREAD_LIMITS[adding]) return adding;
  const characters = followUps.reduce((total, reply) => total + reply.text.length, text.length + growth);
  return characters > THREAD_LIMITS.characters ? "characters" : undefined;
}

/** News that cannot be read may undo any proposal, so work stops and a person is told, once. */
function heed(draft: Draft, limit: ThreadLimit | undefined): void {
  if (draft.ticket.threadLimit) return;
  revive(draft);
  if (!limit) {
    revise(draft);
    return;
  }

  const reason = "The thread has outgrown what Backline reads.";
  draft.add({ type: "ThreadLimitReached", limit });
  draft.withdrawRuns(isUnfinished, reason);
  draft.withdrawEscalations(({ kind, cause }) => kind !== "handover" || cause === "too_long", reason);
  withdrawUnstartedRemedies(draft);
  draft.escalate(longThread(limit));
}

/**
 * An app edits its post to show a new status or assignee, which is no news unless the customer may have changed. On what
 * was taken for no request it is news, since "solved" can become "reopened".
 */
function isNews({ noRequest }: Ticket, was: string, is: string, byApp: boolean): boolean {
  if (byApp && noRequest === null) return (was.match(CLUE) ?? []).some((clue) => !is.includes(clue));
  const bare = (words: string): string => words.toLowerCase().replace(/[\s*_~`]+/g, "");
  return bare(is) !== bare(was);
}

export function cancel(draft: Draft, reason: string): void {
  if (draft.ticket.cancellation === null) close(draft, { type: "TicketCancelled", reason }, reason);
}

export function edit(draft: Draft, newText: string, byApp: boolean): void {
  const { text: was, cancellation } = draft.ticket;
  const text = storable(newText);
  if (text === was || cancellation !== null) return;

  const limit = limitPassed(draft.ticket, "edits", newText.length - was.length);
  if (!limit) draft.add({ type: "TicketEdited", text });
  if (actsOnNews(draft.ticket) && isNews(draft.ticket, was, text, byApp)) heed(draft, limit);
}

/** Approvals go at once. Triage then works out which findings the change affects. */
function revise(draft: Draft): void {
  const reason = "The ticket changed.";
  draft.add({ type: "RevisionRaised" });
  draft.add({ type: "RoundStarted" });
  draft.withdrawEscalations(({ kind }) => kind === "approval", reason);
  withdrawUnstartedRemedies(draft);
  restartTriage(draft, reason);
}

/** Ends Backline's part. The findings so far stay on record. */
export function close(draft: Draft, ending: Event, reason: string): void {
  draft.add(ending);
  draft.withdrawRuns(isUnfinished, reason);
  // Only a person's resolution says that money left half-moved has been seen to.
  const unsettled = ending.type === "TicketResolved" ? [] : ["action_failed", "action_unknown"];
  draft.withdrawEscalations(({ cause }) => !unsettled.includes(cause), reason);
  withdrawUnstartedRemedies(draft);
}
