import type { Digest } from "../common/digest.ts";
import { counted, listed } from "../common/words.ts";
import { describeUsage, dollars, type Usage } from "../ticket/budget/index.ts";
import type { Escalation } from "../ticket/escalations/index.ts";
import type { Comparison, Dropped, Measure, Unit } from "./pairs.ts";
import { ANSWER_MARGIN, MIN_PAIRS, type WeeklyReport } from "./weekly.ts";
import { dayLabel } from "./weeks.ts";

const QUESTIONS_SHOWN = 5;

const CAUSES: Record<Escalation["cause"], string> = {
  approval: "needed approval",
  question: "needed an answer",
  confirm_account: "needed the account confirmed",
  follow_up: "had a follow-up question for a person",
  incident: "were part of an incident",
  conflict: "had a disagreement",
  nobody: "had no matching article or specialist",
  unclear: "did not say enough",
  no_progress: "got nowhere",
  unowned: "had a part for nobody",
  threat: "a threat of a chargeback or legal action",
  needs_person: "needed judgement",
  low_confidence: "had weak evidence",
  failed: "failed",
  rework: "did not pass review",
  too_long: "too long",
  long_thread: "too many replies or edits",
  over_rate: "too many tickets a minute",
  old_charge: "had an old charge",
  expired: "had an approval expire",
  lapsed: "had an approval lapse",
  by_hand: "had to be done by hand",
  action_failed: "had an action fail",
  action_unknown: "had an unconfirmed action",
  delegations: "ran out of tasks",
  calls: "ran out of calls",
  minutes: "ran out of time",
  ticketUsd: "reached the ticket's limit",
  dayUsd: "reached the day's limit",
};

const DROPPED: Record<Dropped["why"], string> = {
  changed: "changed midway",
  failed: "met an outage",
  capped: "met a daily limit",
  unfinished: "not finished",
  engine: "ran on the other engine",
  no_request: "taken for no request by the shadow alone",
};

export function digestOf(report: WeeklyReport): Digest {
  const { week, soFar, unanswered, trend, comparison } = report;
  const day = (moment: string): string => dayLabel(moment, week.schedule);
  const more = unanswered.length - QUESTIONS_SHOWN;
  const questions = unanswered.slice(0, QUESTIONS_SHOWN).map(({ ticket, question }) => `${ticket}: ${question}`);
  const plotted = (cost: number): number =>
    comparison.unit === "usd" ? Number((cost * 100).toPrecision(3)) : Math.round(cost);

  return {
    title: soFar
      ? `Backline: the week so far, from ${day(week.from)}`
      : `Backline: ${day(week.from)} to ${day(week.to)}`,
    verdict: verdictOf(report),
    sections: [
      { title: "Tickets", lines: ticketLines(report) },
      { title: "Spend", lines: report.tickets > 0 ? spendLines(report) : [] },
      {
        title: "What the help centre could not answer",
        lines: more > 0 ? [...questions, `And ${more} more.`] : questions,
      },
      { title: "The team against one agent", lines: comparisonLines(report) },
    ].filter(({ lines }) => lines.length > 0),
    chart:
      trend.length === 0
        ? null
        : {
            title: `${comparison.unit === "usd" ? "Cents" : "Tokens"} a ticket, by week${comparison.estimated ? " (estimated)" : ""}`,
            categories: trend.map(({ from }) => day(from)),
            series: [
              { name: "Team", values: trend.map(({ team }) => plotted(team)) },
              { name: "One agent", values: trend.map(({ single }) => plotted(single)) },
            ],
          },
    footnote:
      "The team is Backline's specialists, and one agent is a single AI agent given the same tickets. Brackets are 95% intervals. A result is an answer or a proposal, right or not.",
  };
}

function verdictOf({ verdict, tickets, comparison: { all, estimated } }: WeeklyReport): string {
  const { contrast } = all.costPerAnswer;
  const cost = contrast
    ? `${estimated ? "an estimated " : ""}${contrast.value.toFixed(2)} times what one agent does for each answer`
    : "an amount that cannot be compared, as one side answered nothing";
  const margin = `${ANSWER_MARGIN * 100} tickets in 100`;
  const points = `${Math.round(Math.abs(all.answered.contrast?.value ?? 0) * 100)} more tickets in 100`;
  switch (verdict) {
    case "too_few": {
      const count =
        tickets === 0 ? "there were none this week" : `${all.n} compared so far, and ${MIN_PAIRS} are needed`;
      return `Too few tickets to tell whether Backline's team of specialists beats one agent: ${count}.`;
    }
    case "single_answers_more":
      return `Use one agent: it answers ${points}, and the team costs ${cost}.`;
    case "single_is_cheaper":
      return `Use one agent: the team costs ${cost}, and answers at most ${margin} more.`;
    case "team_answers_more":
      return `Use the team: it answers ${points}, and costs ${cost}.`;
    case "team_is_cheaper":
      return `Use the team: it costs ${cost}, and answers at most ${margin} fewer.`;
    case "no_difference": {
      const [lowest = 1, highest = 1] = contrast?.interval ?? [];
      const cheaper = highest < 1 ? "the team" : lowest > 1 ? "one agent" : undefined;
      if (!cheaper) return `No clear winner: the team costs ${cost}, and neither that nor its answers differ clearly.`;
      return `Too soon to choose: the team costs ${cost}, but ${cheaper} is not yet shown to answer as many, to within ${margin}.`;
    }
  }
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Number(seconds.toPrecision(2))} s`;
  return seconds < 5_400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3_600).toFixed(1)} h`;
}

function breakdown(counts: Record<string, number>, words: Record<string, string>): string {
  return listed(Object.entries(counts).map(([key, count]) => `${count} ${words[key]}`));
}

function ticketLines(report: WeeklyReport): string[] {
  const {
    tickets,
    unaided,
    escalations,
    feedback,
    medianAnswerSeconds: toAnswer,
    medianApprovalSeconds: toApprove,
  } = report;
  if (tickets === 0) return ["None this week."];
  const waits = [
    toAnswer !== null && `${duration(toAnswer)} to an answer`,
    toApprove !== null && `${duration(toApprove)} for an approval`,
  ].filter((wait) => wait !== false);
  return [
    `${counted(tickets, "ticket")}, ${unaided} answered without a person.`,
    Object.keys(escalations).length > 0 && `Escalated: ${breakdown(escalations, CAUSES)}.`,
    feedback.helped + feedback.wrong > 0
      ? `Feedback: ${feedback.helped} helped, ${feedback.wrong} wrong.`
      : "No feedback.",
    waits.length > 0 && `Median wait: ${listed(waits)}.`,
  ].filter((line) => line !== false);
}

function amountOf(value: number, unit: Unit): string {
  return unit === "usd" ? dollars(value) : counted(Math.round(value), "token");
}

function spendLines({ spend, tickets, helpfulAnswers, spendByAgent, shadowSpend }: WeeklyReport): string[] {
  const unit = spend.estimatedUsd ? "usd" : "tokens";
  const share = (usage: Usage, among = 1): string =>
    `${usage.estimated ? "about " : ""}${amountOf((unit === "usd" ? (usage.estimatedUsd ?? 0) : usage.tokens) / among, unit)}`;
  const perHelpful = helpfulAnswers > 0 ? `, ${share(spend, helpfulAnswers)} for each answer marked helpful` : "";
  const agents = Object.entries(spendByAgent).map(([agent, usage]) => `${agent} ${share(usage)}`);
  return [
    `In all: ${describeUsage(spend)}.`,
    `${share(spend, tickets).replace(/^a/, "A")} a ticket${perHelpful}.`,
    ...(agents.length > 0 ? [`Of that: ${listed(agents)}.`] : []),
    `Running tickets a second time, to compare, added: ${describeUsage(shadowSpend)}.`,
  ];
}

function multiple({ contrast }: Measure): string {
  if (!contrast) return "not measurable";
  return `${contrast.value.toFixed(2)}×${contrast.interval ? ` [${contrast.interval.map((end) => end.toFixed(2)).join(" to ")}]` : ""}`;
}

function comparisonLine(name: string, { n, costPerAnswer, calls, seconds, answered }: Comparison): string[] {
  if (n === 0) return [];
  const percent = (share: number | null): number => Math.round((share ?? 0) * 100);
  const gap = answered.contrast?.interval?.map((end) => `${end > 0 ? "+" : ""}${percent(end)}`).join(" to ");
  const outcome = `a result on ${percent(answered.team)}% against ${percent(answered.single)}%${gap ? ` [${gap} points]` : ""}`;
  return [
    `${name} (${counted(n, "ticket")}): the team took ${multiple(costPerAnswer)} the cost for each answer, ${multiple(calls)} the model calls and ${multiple(seconds)} the time, with ${outcome}.`,
  ];
}

function comparisonLines({ comparison, secondSpecialist }: WeeklyReport): string[] {
  const { weeks, all, oneDomain, twoDomain, dropped, unit, estimated } = comparison;
  const costs = `${amountOf(all.cost.team ?? 0, unit)} a ticket for the team, and ${amountOf(all.cost.single ?? 0, unit)} for one agent`;
  return [
    ...(all.n > 0
      ? [`${estimated ? "An estimated " : ""}${costs}${weeks > 1 ? `, pooled over ${weeks} weeks` : ""}.`]
      : []),
    ...comparisonLine("All", all),
    ...comparisonLine("Needing one specialist", oneDomain),
    ...comparisonLine("Needing two", twoDomain),
    ...(Object.keys(dropped).length > 0 ? [`Left out: ${breakdown(dropped, DROPPED)}.`] : []),
    ...(secondSpecialist.tickets > 0
      ? [
          `A second specialist added a new fact on ${secondSpecialist.addedFact} of ${counted(secondSpecialist.tickets, "ticket")}.`,
        ]
      : []),
  ];
}
