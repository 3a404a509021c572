import type { Draft } from "./draft.ts";
import type { Event, FollowUp } from "./events.ts";
import { MAX_TICKET_CHARACTERS } from "./limits.ts";
import { withdrawUnstartedRemedies } from "./remedy.ts";
import { isUnfinished, TRIAGING } from "./runs.ts";
import { isClosed } from "./state.ts";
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

export function storable(text: string): string {
  return clipped(text, MAX_TICKET_CHARACTERS).toWellFormed();
}

function isSmallTalk(text: string): boolean {
  const words = wordsOf(text.replace(NO_NEWS, " "));
  return words.every((word) => PLEASANTRIES.has(word));
}

export function followUp(draft: Draft, { ts, user, text }: FollowUp): void {
  if (ts === draft.ticket.replyTs || draft.ticket.followUps.some((known) => known.ts === ts)) return;

  const takesOver = user !== null && TAKE_OVER.test(text.replaceAll("’", "'"));
  const substantive = !takesOver && !isSmallTalk(text);
  draft.add({ type: "FollowUpReceived", ts, user, text: storable(text), substantive });
  if (isClosed(draft.ticket)) return;

  if (takesOver) close(draft, { type: "TicketTakenOver", by: user }, "A person took the ticket over.");
  else if (substantive) revise(draft);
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
  } else if (was.text !== storable(text)) {
    const substantive = !isSmallTalk(text);
    draft.add({ type: "FollowUpChanged", ts, user, text: storable(text), substantive });
    const news = text === "" || isNews(was.text, text, was.user === null);
    if ((was.substantive || substantive) && news && !isClosed(draft.ticket)) revise(draft);
  }
}

/** An app edits its post to show a new status or assignee, which is no news unless the customer may have changed. */
function isNews(was: string, is: string, byApp: boolean): boolean {
  if (byApp) return (was.match(CLUE) ?? []).some((clue) => !is.includes(clue));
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

  draft.add({ type: "TicketEdited", text });
  if (!isClosed(draft.ticket) && isNews(was, text, byApp)) revise(draft);
}

/** Approvals go at once. Triage then works out which findings the change affects. */
function revise(draft: Draft): void {
  const reason = "The ticket changed.";
  draft.add({ type: "RevisionRaised" });
  draft.add({ type: "RoundStarted" });
  draft.withdrawEscalations(({ kind }) => kind === "approval", reason);
  withdrawUnstartedRemedies(draft);
  draft.withdrawRuns(({ kind }) => kind === "triage", reason);
  draft.queue(TRIAGING);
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
