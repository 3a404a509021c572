import { capitalised, counted, listed } from "../../common/words.ts";
import { proposalsByPeople } from "../actions/index.ts";
import { type Handover, handover, type NewEscalation } from "../escalations/index.ts";
import { caveatOn, standingSearches, unansweredSearches, whyUnanswered } from "../facts/index.ts";
import { accountChoice } from "../intake/index.ts";
import { currentRuns, engineOf, isAside, isDelegation } from "../lookups.ts";
import type { Run } from "../runs/index.ts";
import type { Ticket } from "../state.ts";
import { declined, declinedRuns, latestPlan, rootOf } from "./graph.ts";
import { rejectionUnder, reworksThisRound } from "./review.ts";

/** One handover with every reason why the finished work cannot stand as the whole answer. */
export function doubts(ticket: Ticket): NewEscalation | undefined {
  const aboutTheWork = [...nobodyTookIt(ticket), ...currentRuns(ticket).flatMap((run) => doubtsAbout(run, ticket))];
  const all = [
    ...threats(ticket),
    ...unsettledAccount(ticket),
    ...(isSettledByProposal(ticket) ? [] : aboutTheWork),
    ...awaitedReply(ticket),
  ];
  const [main] = all;
  const caveats = unansweredSearches(ticket).flatMap(({ search }) => caveatOn(search) ?? []);
  if (!main) return undefined;

  const reason = [...new Set([...all.map(({ reason }) => reason), ...caveats])].join(" ");
  return handover(main.cause, reason, ...new Set(all.map(({ cause, about = "" }) => cause + about)));
}

/** On a ticket with one question, a person's own proposal is their answer to it. */
export function isSettledByProposal(ticket: Ticket): boolean {
  const hasOneQuestion = standingSearches(ticket).length <= 1 && currentRuns(ticket).filter(isDelegation).length <= 1;
  return hasOneQuestion && proposalsByPeople(ticket).some(({ revision }) => revision === ticket.revision);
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

function awaitedReply({ incident }: Ticket): Handover[] {
  const reason =
    "Other customers are reporting the same fault. One reply will be written for all of them, and offered here.";
  return incident?.reply === null ? [handover("incident", reason)] : [];
}

/** A person was asked whose account it is, and it is still not known. An answer from the articles alone could mislead. */
function unsettledAccount({ customer, escalations }: Ticket): Handover[] {
  const offered = customer?.status === "several" ? customer.candidates.map(accountChoice) : [];
  const wasAsked = escalations.some(
    (one) =>
      one.kind === "question" &&
      (one.status === "expired" || one.status === "decided") &&
      one.choices.some((choice) => offered.includes(choice)),
  );
  const reason = "It is not known whose account this is, so its records were not checked. Reply with its email or id.";
  return wasAsked || customer?.status === "ruled_out" ? [handover("needs_person", reason, "account")] : [];
}

/** The questions that this run answers for, and that search could not settle. */
function unansweredQuestionsOf(run: Run, ticket: Ticket): Handover[] {
  const isOnlyQuestion = standingSearches(ticket).length === 1;
  return unansweredSearches(ticket)
    .filter((standing) => standing.run === run)
    .map(({ search }) => {
      const cause = search.doubt === "internal" ? "needs_person" : isOnlyQuestion ? "nobody" : "unowned";
      return handover(
        cause,
        whyUnanswered(search, isOnlyQuestion),
        search.doubt,
        search.by,
        isOnlyQuestion || search.question,
      );
    });
}

/** When nobody took the ticket on. A search that failed has a better reason to give. */
function nobodyTookIt(ticket: Ticket): Handover[] {
  if (unansweredSearches(ticket).length > 0 || ticket.incident) return [];
  const runs = currentRuns(ticket);
  // When everyone is asked, most will rightly say that it is not theirs.
  const expected = ticket.mode === "fanout" && runs.some((run) => isDelegation(run) && !declined(run));
  if (declinedRuns(ticket).length > 0 && !expected) {
    const agents = [...new Set(runs.filter(declined).map(({ agent }) => agent))];
    return [handover("nobody", `${capitalised(listed(agents))} looked and found nothing that covers this.`, agents)];
  }

  const plan = latestPlan(ticket);
  if (!plan || runs.some(isDelegation)) return [];
  if (plan.questionForCustomer) return [handover("unclear", "The ticket does not say enough to look into.")];
  if (runs.some((run) => engineOf(ticket, run) === "rules"))
    return [handover("nobody", "No article in the help centre matches this.", "rules")];
  return [handover("nobody", `This is outside what ${listed(ticket.team)} can answer.`)];
}

export function doubtsAbout(run: Run, ticket: Ticket): Handover[] {
  const { agent, task, outcome } = run;
  // An unanswered question is for its asker to weigh, and a reply that was not composed is joined by code.
  if (run.kind === "relay" || run.kind === "compose" || isAside(run)) return [];
  const rejected = run.kind === "task" && rejectionUnder(ticket, run);
  if (rejected) return [stillRejected(ticket, rootOf(ticket, rejected))];

  const unsettled = unansweredQuestionsOf(run, ticket);
  if (unsettled.length > 0) return unsettled;

  const named = task.id.startsWith(agent) || run.automatic;
  const name = named ? capitalised(agent) : `${capitalised(agent)} (task "${task.id}")`;
  const who = named ? agent : task.id;
  switch (outcome?.kind) {
    case "failed":
      return [handover("failed", `${name} could not finish: ${outcome.reason}`, who, outcome)];
    case "skipped":
      return [handover("failed", `${name} was skipped, because ${outcome.reason}`, who, outcome.kind)];
    case "planned": {
      const { unowned } = outcome.plan;
      const partly = unowned !== null && currentRuns(ticket).some(isDelegation);
      return partly ? [handover("unowned", `No specialist covers this part: ${unowned}`, unowned)] : [];
    }
    case "reported": {
      const { verdict, confidence, reason } = outcome.report;
      if (verdict === "needs_person")
        return [
          handover(
            "needs_person",
            reason ? `${name}: ${reason}` : `${name} says that a person must decide.`,
            who,
            reason,
          ),
        ];
      if (verdict === "answered" && confidence === "low") {
        return [
          handover("low_confidence", `${name} found only weak evidence.${reason ? ` ${reason}` : ""}`, who, reason),
        ];
      }
      return [];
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
    task.id,
    history,
  );
}
