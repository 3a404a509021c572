import { conflictsOf } from "./board.ts";
import { caveatOn, whyUnanswered } from "./doubt-words.ts";
import type { Denial, HandoverCause, Need } from "./escalation.ts";
import { type Limits, MAX_TICKET_CHARACTERS, type SpendLimit, THREAD_LIMITS, type ThreadLimit } from "./limits.ts";
import { formatMoney, money } from "./money.ts";
import type { Action } from "./report.ts";
import { rejectionUnder, reworksThisRound } from "./review.ts";
import { currentRuns, engineOf, isDelegation, plannedRuns, type Run, rootOf, specialistsOf } from "./runs.ts";
import { standingSearches, unansweredSearches } from "./searches.ts";
import type { Ticket } from "./state.ts";
import { capitalised, counted, listed } from "./words.ts";

const DAY_MS = 86_400_000;

export type Handover = Need & { kind: "handover" };

export function handover(cause: HandoverCause, reason: string): Handover {
  return { kind: "handover", cause, reason };
}

export function tooLong(characters: number): Need {
  const limit = MAX_TICKET_CHARACTERS.toLocaleString("en-US");
  return handover("too_long", `The ticket has ${counted(characters, "character")}, and Backline reads up to ${limit}.`);
}

export function overRate({ ticketsPerMinute }: Limits): Need {
  const limit = counted(ticketsPerMinute, "new ticket");
  return handover(
    "over_rate",
    `Backline reads up to ${limit} a minute, and this one came after that. To have it read, reply "try again".`,
  );
}

export function longThread(limit: ThreadLimit): Need {
  const most = `${THREAD_LIMITS[limit].toLocaleString("en-US")} ${limit}`;
  return handover(
    "long_thread",
    `Backline reads up to ${most} in a thread, so it has not read the latest here. To have it look again, post a new ticket.`,
  );
}

function delegationDenied(ticket: Ticket, denial: Denial): Need {
  if (denial === "no_progress") {
    const looked = capitalised(listed(specialistsOf(ticket)));
    return handover(denial, `${looked} looked, and the last ${counted(ticket.emptyInARow, "look")} found nothing new.`);
  }
  const reason = `This needs more than the ${counted(ticket.limits.delegations, "specialist task")} allowed at a time.`;
  return { kind: "budget", cause: "delegations", reason };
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
export function blocker(ticket: Ticket): Need | undefined {
  if (ticket.threadLimit) return longThread(ticket.threadLimit);
  for (const { outcome } of currentRuns(ticket)) {
    if (outcome?.kind !== "over_budget") continue;
    return { kind: "budget", cause: outcome.limit, reason: spendLimitReason(outcome.limit, ticket.limits) };
  }

  const [conflict] = conflictsOf(ticket);
  if (conflict) {
    return {
      kind: "conflict",
      cause: "conflict",
      reason: `The specialists disagree on ${conflict.subject}.`,
      conflict,
    };
  }
  return ticket.denied ? delegationDenied(ticket, ticket.denied.reason) : undefined;
}

/** Runs whose task was outside their scope, and which nobody has taken over. */
export function declinedRuns(ticket: Ticket): Run[] {
  return plannedRuns(ticket).filter(
    (run) => declined(run) && !ticket.runs.some(({ task }) => task.replaces === run.id),
  );
}

export function untriedSpecialist(ticket: Ticket): string | undefined {
  if (ticket.mode !== "team") return undefined;
  return ticket.team.find((name) => !currentRuns(ticket).some(({ agent }) => agent === name));
}

export function declined({ outcome }: Run): boolean {
  return outcome?.kind === "reported" && outcome.report.verdict === "out_of_scope";
}

/** One handover with every reason why the finished work cannot stand as the whole answer. */
export function doubts(ticket: Ticket, now: Date): Need | undefined {
  const all = [
    ...threats(ticket),
    ...unclaimed(ticket),
    ...currentRuns(ticket).flatMap((run) => doubtsAbout(run, ticket, now)),
  ];
  const [main] = all;
  const caveats = unansweredSearches(ticket).flatMap(({ search }) => caveatOn(search) ?? []);
  return main && { ...main, reason: [...new Set([...all.map(({ reason }) => reason), ...caveats])].join(" ") };
}

/** Claude reads a threat for itself, so this holds only when the rules engine has a part in the ticket. */
function threats(ticket: Ticket): Handover[] {
  const runs = currentRuns(ticket);
  const threatened =
    runs.some(({ outcome }) => outcome?.kind === "planned" && outcome.plan.threat) &&
    runs.some((run) => engineOf(ticket, run) === "rules");
  const reason = "This reads as a threat of a chargeback or of legal action, so a person should answer it.";
  return threatened ? [handover("threat", reason)] : [];
}

/** The questions that this run answers for, and that search could not settle. */
function unansweredQuestionsOf(run: Run, ticket: Ticket): Handover[] {
  const isOnlyQuestion = standingSearches(ticket).length === 1;
  return unansweredSearches(ticket)
    .filter((standing) => standing.run === run)
    .map(({ search }) => {
      const cause = search.doubt === "internal" ? "needs_person" : isOnlyQuestion ? "nobody" : "unowned";
      return handover(cause, whyUnanswered(search, isOnlyQuestion));
    });
}

/** When nobody took the ticket on. A search that failed has a better reason to give. */
function unclaimed(ticket: Ticket): Handover[] {
  if (unansweredSearches(ticket).length > 0) return [];
  const runs = currentRuns(ticket);
  // When everyone is asked, most will rightly say that it is not theirs.
  const expected = ticket.mode === "fanout" && runs.some((run) => isDelegation(run) && !declined(run));
  if (declinedRuns(ticket).length > 0 && !expected) {
    const who = listed([...new Set(runs.filter(declined).map(({ agent }) => agent))]);
    return [handover("nobody", `${capitalised(who)} looked and found nothing that covers this.`)];
  }

  const planned = runs.some(({ outcome }) => outcome?.kind === "planned");
  if (!planned || runs.some(isDelegation)) return [];
  if (runs.some((run) => engineOf(ticket, run) === "rules"))
    return [handover("nobody", "No article in the help centre matches this.")];
  return [handover("nobody", `This is outside what ${listed(ticket.team)} can answer.`)];
}

export function doubtsAbout(run: Run, ticket: Ticket, now: Date): Handover[] {
  const { agent, task, outcome } = run;
  // An unanswered question is for its asker to weigh.
  if (run.kind === "relay") return [];
  const rejected = run.kind === "task" && rejectionUnder(ticket, run);
  if (rejected) return [stillRejected(ticket, rootOf(ticket, rejected))];

  const unsettled = unansweredQuestionsOf(run, ticket);
  if (unsettled.length > 0) return unsettled;

  const named = task.id.startsWith(agent) || run.automatic;
  const name = named ? capitalised(agent) : `${capitalised(agent)} (task "${task.id}")`;
  switch (outcome?.kind) {
    case "failed":
      return [handover("failed", `${name} could not finish: ${outcome.reason}`)];
    case "skipped":
      return [handover("failed", `${name} was skipped, because ${outcome.reason}`)];
    case "planned": {
      const partly = outcome.plan.unowned !== null && currentRuns(ticket).some(isDelegation);
      return partly ? [handover("unowned", `No specialist covers this part: ${outcome.plan.unowned}`)] : [];
    }
    case "reported": {
      const { verdict, confidence, actions } = outcome.report;
      if (verdict === "needs_person") return [handover("needs_person", `${name} says that a person must decide.`)];
      if (verdict === "answered" && confidence === "low") {
        return [handover("low_confidence", `${name} found only weak evidence.`)];
      }
      return oldCharges(actions, ticket.limits, now);
    }
    default:
      return [];
  }
}

function stillRejected(ticket: Ticket, { agent, task }: Run): Handover {
  const standing = currentRuns(ticket).flatMap(({ outcome }) => (outcome?.kind === "reviewed" ? [outcome] : []));
  const history = [...reworksThisRound(ticket), ...standing]
    .flatMap(({ objections }) => objections.filter(({ taskId }) => taskId === task.id))
    .map(({ feedback }, index) => `${index + 1}. ${feedback}`);
  return handover(
    "rework",
    `The review turned down ${agent}'s answer ${counted(history.length, "time")}: ${history.join(" ")}`,
  );
}

export function oldCharges(actions: readonly Action[], { refundDays }: Limits, now: Date): Handover[] {
  return actions
    .filter((action) => action.type === "refund" && now.getTime() - Date.parse(action.chargedAt) > refundDays * DAY_MS)
    .map(({ target }) => {
      return handover(
        "old_charge",
        `The charge on ${target} is older than ${refundDays} days, so a person decides on it.`,
      );
    });
}
