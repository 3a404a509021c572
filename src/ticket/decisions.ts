import { authorityGap } from "./authority.ts";
import type { Decide } from "./commands.ts";
import { isUnconfirmed } from "./confirmation.ts";
import type { Draft } from "./draft.ts";
import {
  type Conflict,
  type Decision,
  type Escalation,
  type EscalationOf,
  findEscalation,
  isUnsettled,
  type Need,
} from "./escalation.ts";
import { invalidate } from "./invalidate.ts";
import { formatMoney } from "./money.ts";
import { declined, doubtsAbout } from "./needs.ts";
import { taskFor } from "./plan.ts";
import { takeAnswer } from "./questions.ts";
import type { Action } from "./report.ts";
import { currentRuns, rootOf } from "./runs.ts";
import { advance, delegate, LOOKING_AGAIN } from "./schedule.ts";
import { isClosed, type Ticket, wholeText } from "./state.ts";
import { close } from "./thread.ts";

export const DECISIONS: Record<Need["kind"], readonly Decision["type"][]> = {
  question: ["answer"],
  approval: ["approve", "reject"],
  conflict: ["choose"],
  budget: ["grant", "take_over"],
  handover: ["resolve", "redirect"],
};

/** A slip of the finger should not be able to spend a fortune. */
const MAX_GRANT_MULTIPLE = 10;

/** The first answer wins: on an escalation that is no longer open, a decision does nothing. */
export function takeDecision(draft: Draft, command: Decide): void {
  const { escalationId, by, decision } = command;
  const escalation = findEscalation(draft.ticket, escalationId);
  if (escalation?.status !== "open" || !DECISIONS[escalation.kind].includes(decision.type)) return;

  const reason = objection(draft.ticket, escalation, command);
  if (reason) {
    draft.add({ type: "DecisionRefused", escalationId, by, tried: decision.type, reason });
    return;
  }
  draft.add({ type: "EscalationDecided", escalationId, by, decision });
  carryOut(draft, escalation, command);
}

function objection(ticket: Ticket, escalation: Escalation, { tiers, decision }: Decide): string | undefined {
  const blank = (text: string, what: string): string | undefined => (text.trim() === "" ? `Write ${what}.` : undefined);
  const stranger = (name: string): string | undefined =>
    ticket.team.includes(name) ? undefined : "Choose a specialist.";

  switch (decision.type) {
    case "answer": {
      const choices = escalation.kind === "question" ? escalation.choices : [];
      if (choices.length > 0 && !choices.includes(decision.text)) return "Pick one of the choices.";
      return blank(decision.text, "an answer");
    }
    case "approve":
      if (escalation.kind !== "approval" || escalation.revision !== ticket.revision) return "The ticket has changed.";
      if (isUnconfirmed(ticket)) return "Nobody has confirmed the account. Reply in the thread with its email or id.";
      // The limit is on what was proposed, or a large refund could be paid in small slices.
      return (
        authorityGap(tiers, escalation.actions) ??
        escalation.actions.map((action) => amountFault(action, decision.amounts[action.target])).find(Boolean)
      );
    case "reject":
      return authorityGap(tiers, []) ?? blank(decision.reason, "why you reject it");
    case "choose":
      return escalation.kind === "conflict" && escalation.conflict.sides[decision.side] ? undefined : "Pick a side.";
    case "grant":
      return escalation.kind === "budget" ? grantFault(ticket, escalation, decision.amount) : undefined;
    case "take_over":
      return undefined;
    case "resolve": {
      const { article } = decision;
      const articleFault =
        article && (authorityGap(tiers, []) ?? stranger(article.specialist) ?? blank(article.title, "a title"));
      return blank(decision.text, "how it was resolved") ?? articleFault;
    }
    case "redirect":
      if (!mayRedirect(ticket)) return "This ticket can now only be resolved.";
      return stranger(decision.specialist) ?? blank(decision.hint, "a hint");
  }
}

export function mayRedirect(ticket: Ticket): boolean {
  return !isClosed(ticket) && !isUnsettled(ticket);
}

export function amountFault(action: Action, minor: number | undefined): string | undefined {
  if (action.type !== "refund" || minor === undefined) return undefined;
  if (Number.isInteger(minor) && minor > 0 && minor <= action.amount.minor) return undefined;
  return `Give an amount above zero, up to the ${formatMoney(action.amount)} proposed.`;
}

function approved({ actions }: EscalationOf<"approval">, amounts: Record<string, number>): Action[] {
  return actions.map((action) => {
    const minor = amounts[action.target];
    return action.type === "refund" && minor !== undefined
      ? { ...action, amount: { ...action.amount, minor } }
      : action;
  });
}

/** What the grant form offers: as much again, for this ticket alone. */
export function usualGrant({ limits, denied }: Ticket, { cause }: EscalationOf<"budget">): number {
  if (cause === "delegations") return Math.max(limits.delegations, denied?.tasks.length ?? 0);
  return cause === "dayUsd" ? limits.ticketUsd : limits[cause];
}

function grantFault(ticket: Ticket, escalation: EscalationOf<"budget">, amount: number): string | undefined {
  const most = Math.max(1, MAX_GRANT_MULTIPLE * usualGrant(ticket, escalation));
  const whole = escalation.cause === "calls" || escalation.cause === "delegations";
  if (amount > 0 && amount <= most && (!whole || Number.isInteger(amount))) return undefined;
  return `Give ${whole ? "a whole number" : "an amount"} above zero, up to ${most}.`;
}

function carryOut(draft: Draft, escalation: Escalation, { by, decision }: Decide): void {
  switch (decision.type) {
    case "answer":
      takeAnswer(draft, escalation.id, decision.text);
      return;
    case "approve":
      if (escalation.kind === "approval") approve(draft, escalation, decision.amounts);
      return;
    case "reject":
      advance(draft);
      return;
    case "choose":
      if (escalation.kind === "conflict") redoWhatUsed(draft, escalation.conflict, decision.side);
      return;
    case "grant":
      if (escalation.kind !== "budget") return;
      grant(draft, escalation, decision.amount);
      return;
    case "take_over":
      close(draft, { type: "TicketTakenOver", by: by.id }, "A person took the ticket over.");
      return;
    case "resolve":
      if (decision.article) draft.add({ type: "ArticleSaved", by, ...decision.article, body: decision.text });
      close(draft, { type: "TicketResolved", by: by.id, resolution: decision.text }, "The ticket was resolved.");
      return;
    case "redirect":
      redirect(draft, decision.specialist, decision.hint);
      return;
  }
}

/** A remedy gets a job of its own. A call is made by the run that waits for it. */
function approve(draft: Draft, approval: EscalationOf<"approval">, amounts: Record<string, number>): void {
  const { id: escalationId, customerId, call } = approval;
  if (call) advance(draft);
  else draft.add({ type: "RemedyApproved", escalationId, customerId, actions: approved(approval, amounts) });
}

/** Work that was handed a fact which a person has now overruled is done again, whether or not it cited that fact. */
function redoWhatUsed(draft: Draft, { about, sides }: Conflict, chosen: number): void {
  const { ticket } = draft;
  const losers = about === "fact" ? sides.flatMap(({ runIds }, side) => (side === chosen ? [] : runIds)) : [];
  const misled = currentRuns(ticket)
    .filter(
      ({ id, kind, uses }) =>
        kind === "task" && uses.some((used) => losers.includes(used)) && !sides[chosen]?.runIds.includes(id),
    )
    .map((run) => rootOf(ticket, run));
  const others = invalidate(draft, (run) => misled.includes(run), "A person overruled a fact that it was given.");
  delegate(draft, [], [...new Set(misled), ...others]);
}

/** Runs that the budget stopped go on from their checkpoints. */
function grant(draft: Draft, { cause: limit }: EscalationOf<"budget">, amount: number): void {
  draft.add({ type: "LimitRaised", limit, to: draft.ticket.limits[limit] + amount });
  for (const { id, outcome } of currentRuns(draft.ticket)) {
    if (outcome?.kind === "over_budget") draft.add({ type: "RunResumed", runId: id });
  }
  delegate(draft, limit === "delegations" ? (draft.ticket.denied?.tasks ?? []) : []);
}

/** The person has seen the doubts and chosen what to do about them, so the runs that raised them, and the plan, are set aside. */
function redirect(draft: Draft, agent: string, hint: string): void {
  const { ticket, now } = draft;
  const doubtful = ticket.runs.filter(
    (run) =>
      run.outcome?.kind === "planned" || (declined(run) && !run.parent) || doubtsAbout(run, ticket, now).length > 0,
  );
  // What was skipped has yet to be tried, so it is done again and not set aside.
  const skipped = currentRuns(ticket).filter(({ outcome }) => outcome?.kind === "skipped");
  const undone = [...skipped, ...invalidate(draft, (run) => doubtful.includes(run), LOOKING_AGAIN)];
  draft.add({ type: "RoundStarted" });
  delegate(draft, [taskFor(agent, `${wholeText(ticket)}\n\nA colleague's hint: ${hint}`)], undone);
}
