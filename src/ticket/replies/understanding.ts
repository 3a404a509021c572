import type { Changes } from "../changes.ts";
import { actsOnNews, isRevivable, lookAgain, type ReplyKind, type ThreadReply, takeOver } from "../intake/index.ts";
import { findEscalation, openEscalations } from "../lookups.ts";
import { advance, askApproversAgain, takeAnswer, tryAgain } from "../plans/index.ts";
import type { Run, RunOutcome } from "../runs/index.ts";
import { isClosed, statusOf, type Ticket } from "../state.ts";
import type { ReplyMeaning } from "./events.ts";
import { acknowledge, answerFollowUp, respond } from "./responses.ts";

// What each kind of reply does to its ticket.

/** Ends a run that went on beside the ticket's own work. */
export function finishAside(changes: Changes, run: Run, outcome: RunOutcome): void {
  changes.add({ type: "RunFinished", runId: run.id, outcome });
  if (run.kind === "follow_up") answerFollowUp(changes, run, outcome);
  if (run.kind !== "read") return;

  const meanings = outcome.kind === "read" ? outcome.replies : [];
  const unread = changes.ticket.followUps.filter(({ kind }) => kind === null);
  const read = unread.map((reply) => {
    // Nobody knows what a reply that could not be read changes, so the ticket is looked at again.
    const given = meanings.find(({ ts }) => ts === reply.ts) ?? { ts: reply.ts, kind: "detail", isHarmless: false };
    const meaning = { ...given, kind: kindHere(changes.ticket, reply, given) };
    const substantive = isPartOfTicket(meaning.kind) && actsOnNews(changes.ticket);
    const isHarmless = meaning.isHarmless && !substantive;
    changes.add({ type: "FollowUpRead", ts: reply.ts, kind: meaning.kind, substantive, isHarmless });
    return { reply, meaning, substantive, isHarmless };
  });

  if (read.some(({ substantive }) => substantive)) lookAgain(changes);
  for (const { reply, meaning } of read) actOn(changes, reply, meaning);
  if (read.some(({ isHarmless }) => !isHarmless)) askApproversAgain(changes);
}

function isPartOfTicket(kind: ReplyKind): boolean {
  return kind === "detail" || kind === "instruction";
}

/** What a reply can be depends on who wrote it, and on how far the ticket has got. */
function kindHere(ticket: Ticket, { ts, user }: ThreadReply, { kind, answers }: ReplyMeaning): ReplyKind {
  if (kind === "take_over" && user !== null) return kind;
  // Only triage reads files.
  if (ticket.attachments.some(({ replyTs }) => replyTs === ts) && actsOnNews(ticket)) return "detail";
  if (kind === "remark") return kind;
  // An app relays a customer's words, which are no orders to Backline.
  if (user === null) return kind === "question" && hasFindings(ticket) ? kind : "detail";
  if (kind === "answer")
    return findEscalation(ticket, answers?.escalationId ?? "")?.status === "open" ? kind : "detail";
  return kind === "question" && !hasFindings(ticket) ? "detail" : kind;
}

/** Until the ticket has a subject of its own, a question in the thread supplies one. */
function hasFindings(ticket: Ticket): boolean {
  const isVague = openEscalations(ticket).some(({ cause }) => cause === "unclear");
  return ticket.resolution !== null || ticket.incident !== null || (ticket.triaged !== null && !isVague);
}

function actOn(changes: Changes, reply: ThreadReply, { kind, answers, task, closest }: ReplyMeaning): void {
  const { ticket } = changes;
  const by = reply.user ?? "";
  switch (kind) {
    case "question":
      if (task) changes.queue({ kind: "follow_up", task, replyTs: reply.ts });
      else respond(changes, reply, { gives: "not_found", closest: closest ?? [] });
      return;
    case "answer": {
      if (!answers) return;
      const { escalationId, text } = answers;
      changes.add({
        type: "EscalationDecided",
        escalationId,
        by: { id: by, name: by },
        decision: { type: "answer", text },
      });
      takeAnswer(changes, escalationId, text);
      acknowledge(changes, reply, "I have taken that as the answer.");
      return;
    }
    case "take_over":
      takeOver(changes, by);
      acknowledge(changes, reply, ticket.resolution ? CLOSED : "It is yours, and I will stay out of it.");
      return;
    case "retry":
      if (!isClosed(ticket) && tryAgain(changes)) acknowledge(changes, reply, "I am trying again.");
      else acknowledge(changes, reply, whereItStands(ticket));
      return;
    case "rewrite":
      // `respondToRewrites` answers once the work has concluded.
      advance(changes);
      return;
    case "detail":
    case "instruction":
      acknowledge(
        changes,
        reply,
        isClosed(ticket) ? CLOSED : "I am looking again with that, and will update the card.",
      );
      return;
    case "remark":
      acknowledge(changes, reply, whereItStands(ticket));
      return;
    default:
      kind satisfies never;
  }
}

const CLOSED = "A person has this ticket, so I have changed nothing. You can still ask me a question.";

function whereItStands(ticket: Ticket): string {
  if (isClosed(ticket) && !isRevivable(ticket)) return CLOSED;
  if (statusOf(ticket) === "working") return "I am still looking into this.";
  if (openEscalations(ticket).some(({ kind }) => kind === "approval"))
    return "This is waiting for an approver to press Approve.";
  return "I have changed nothing. You can ask me a question, correct a detail, or say that you will take it.";
}
