import { conflictsOf } from "./board.ts";
import type { Denial, Escalation } from "./events.ts";
import { type Limits, MAX_TICKET_CHARACTERS, type SpendLimit } from "./limits.ts";
import { formatMoney, money } from "./money.ts";
import { reportsOf, specialistsOf, type Ticket } from "./state.ts";
import { capitalised, counted, listed } from "./words.ts";

const DAY_MS = 86_400_000;

function handover(cause: Escalation["cause"], reason: string): Escalation {
  return { kind: "handover", cause, reason };
}

export function tooLong(characters: number): Escalation {
  const limit = MAX_TICKET_CHARACTERS.toLocaleString("en-US");
  return handover("too_long", `The ticket has ${counted(characters, "character")}, and Backline reads up to ${limit}.`);
}

export function unusablePlan(fault: string): Escalation {
  return handover("failed", `Triage could not make a plan. ${fault}`);
}

export function nobodyOwnsIt({ team, engine }: Ticket): Escalation {
  if (engine === "rules") return handover("nobody", "No article in the help centre matches this.");
  return handover("nobody", `This is outside what ${listed(team)} can answer.`);
}

export function outsideScope(specialists: readonly string[]): Escalation {
  return handover("nobody", `${capitalised(listed(specialists))} looked and found nothing that covers this.`);
}

export function delegationDenied(ticket: Ticket, denial: Denial): Escalation {
  if (denial === "no_progress") {
    const looked = capitalised(listed(specialistsOf(ticket)));
    return handover(denial, `${looked} looked, and the last ${counted(ticket.emptyInARow, "look")} found nothing new.`);
  }
  const reason = `This needs more than the ${counted(ticket.limits.delegations, "specialist task")} allowed for a ticket.`;
  return { kind: "budget", cause: denial, reason };
}

function spendLimitReason(limit: SpendLimit, limits: Limits): string {
  const dollars = (usd: number): string => formatMoney(money(usd, "usd"));
  switch (limit) {
    case "calls":
      return `The ticket has used the ${counted(limits.calls, "model call")} that it is allowed.`;
    case "ticketUsd":
      return `The next step could take the ticket past its ${dollars(limits.ticketUsd)} limit.`;
    case "dayUsd":
      return `The next step could take today's spend past its ${dollars(limits.dayUsd)} limit.`;
    case "minutes":
      return `The ticket has used the ${counted(limits.minutes, "minute")} of working time that it is allowed.`;
  }
}

/** A reason to start no more work. */
export function blocker(ticket: Ticket): Escalation | undefined {
  for (const { outcome } of ticket.runs) {
    if (outcome?.kind !== "over_budget") continue;
    return { kind: "budget", cause: outcome.limit, reason: spendLimitReason(outcome.limit, ticket.limits) };
  }

  const subjects = conflictsOf(ticket).map(({ subject }) => subject);
  if (subjects.length === 0) return undefined;
  return { kind: "conflict", cause: "conflict", reason: `The specialists disagree: ${listed(subjects)}.` };
}

/** Every reason why the finished work cannot stand as the answer. */
export function doubts(ticket: Ticket, now: Date): Escalation[] {
  return [...failures(ticket), ...hesitations(ticket), ...oldCharges(ticket, now)];
}

function failures({ runs }: Ticket): Escalation[] {
  return runs.flatMap(({ agent, outcome }) => {
    if (outcome?.kind === "failed") {
      return [handover("failed", `${capitalised(agent)} could not finish: ${outcome.reason}`)];
    }
    if (outcome?.kind === "planned" && outcome.plan.unowned) {
      return [handover("unowned", `No specialist covers this part: ${outcome.plan.unowned}`)];
    }
    return [];
  });
}

function hesitations(ticket: Ticket): Escalation[] {
  return reportsOf(ticket).flatMap(({ run, report }) => {
    const name = capitalised(run.agent);
    if (report.verdict === "needs_person") return [handover("needs_person", `${name} says that a person must decide.`)];
    if (report.verdict === "answered" && report.confidence === "low") {
      return [handover("low_confidence", `${name} found only weak evidence.`)];
    }
    return [];
  });
}

function oldCharges(ticket: Ticket, now: Date): Escalation[] {
  const { refundDays } = ticket.limits;
  return reportsOf(ticket)
    .flatMap(({ report }) => report.actions)
    .filter((action) => action.type === "refund" && now.getTime() - Date.parse(action.chargedAt) > refundDays * DAY_MS)
    .map(({ target }) =>
      handover("old_charge", `The charge on ${target} is older than ${refundDays} days, so a person decides on it.`),
    );
}
