import type { Digest } from "../../common/digest.ts";
import { capitalised, counted, listed } from "../../common/words.ts";
import { dollars, type Usage } from "../../ticket/budget/index.ts";
import type { Comparison, Dropped, Measure, Unit } from "../pairs.ts";
import { apportioned, sum } from "../statistics.ts";
import type { Outcome } from "../summary.ts";
import type { WeeklyReport } from "../weekly.ts";
import { dayLabel } from "../weeks.ts";
import { totalCost } from "./units.ts";

const OUTCOMES: Record<Outcome | "incident", string> = {
  unaided: "answered without a person",
  wrong: "marked wrong",
  not_made: "had a proposal that was never carried out",
  by_person: "taken over or solved by a person",
  working: "still being looked into",
  cancelled: "cancelled",
  incident: "waited on an incident before anything else",
  approval: "needed approval",
  question: "needed an answer",
  confirm_account: "needed the account confirmed",
  follow_up: "had a follow-up question for a person",
  conflict: "had a disagreement",
  nobody: "had no matching article or specialist",
  unclear: "did not say enough",
  no_progress: "got nowhere",
  unowned: "had a question that nothing covers",
  threat: "had a threat of a chargeback or legal action",
  needs_person: "needed judgement",
  low_confidence: "had weak evidence",
  failed: "failed",
  rework: "did not pass review",
  too_long: "too long to read",
  long_thread: "had too many replies or edits",
  over_rate: "came over the limit for a minute",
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

/** The intervals and the breakdown, for the report's thread. */
export function detailsOf(report: WeeklyReport): Digest["details"] {
  const { week, trend, comparison } = report;
  const plotted = (cost: number): number =>
    comparison.unit === "usd" ? Number((cost * 100).toPrecision(3)) : Math.round(cost);

  return {
    sections: [
      { title: "What became of the tickets", lines: outcomeLines(report) },
      { title: "Where the cost went", lines: report.tickets > 0 ? spendLines(report) : [] },
      { title: "The team against one agent", lines: comparisonLines(report) },
    ].filter(({ lines }) => lines.length > 0),
    chart:
      trend.length === 0
        ? null
        : {
            title: `${comparison.unit === "usd" ? "Cents" : "Tokens"} a ticket, by week${comparison.estimated ? " (estimated)" : ""}`,
            categories: trend.map(({ from }) => dayLabel(from, week.schedule)),
            series: [
              { name: "Team", values: trend.map(({ team }) => plotted(team)) },
              { name: "One agent", values: trend.map(({ single }) => plotted(single)) },
            ],
          },
    footnote:
      "The team is Backline's specialists, and one agent is a single AI agent given the same tickets. Square brackets are 95% intervals. A result is an answer or a proposal, right or not.",
  };
}

function breakdown(counts: Record<string, number>, words: Record<string, string>): string {
  return listed(Object.entries(counts).map(([key, count]) => `${count} ${words[key]}`));
}

function outcomeLines({ tickets, outcomes, lastWeek }: WeeklyReport): string[] {
  const names = Object.keys({ ...outcomes, ...lastWeek.outcomes }) as Outcome[];
  return [
    ...names.map((name) => `${outcomes[name] ?? 0} ${OUTCOMES[name]} (last week ${lastWeek.outcomes[name] ?? 0})`),
    `In all: ${counted(tickets, "ticket")} (last week ${lastWeek.tickets})`,
  ];
}

function amountOf(value: number, unit: Unit): string {
  return unit === "usd" ? dollars(value) : counted(Math.round(value), "token");
}

function spendLines(report: WeeklyReport): string[] {
  const { spend, helpfulAnswers, spendByAgent, shadowSpend } = report;
  const total = totalCost(report);
  // The rows show what was paid. Where nothing was, they show what a model would have cost.
  const key = total.usd ? "usd" : total.estimatedUsd ? "estimatedUsd" : "tokens";
  const rows: [string, Usage][] = Object.entries(spendByAgent);
  if (shadowSpend.calls > 0) rows.push(["running tickets a second time, to compare", shadowSpend]);
  rows.sort(([, a], [, b]) => (b[key] ?? 0) - (a[key] ?? 0));

  const decimals = key === "tokens" ? 0 : (total[key] ?? 0) < 0.1 ? 4 : 2;
  const shares = apportioned(rows.map(([, usage]) => (usage[key] ?? 0) * 10 ** decimals));
  const words = (share = 0): string =>
    key === "tokens" ? counted(share, "token") : `$${(share / 10 ** decimals).toFixed(decimals)}`;
  const perHelpful = amountOf((spend[key] ?? 0) / helpfulAnswers, key === "tokens" ? "tokens" : "usd");
  return [
    ...rows.map(([name], index) => `${capitalised(name)}: ${words(shares[index])}`),
    `In all: ${words(sum(shares))}${key === "estimatedUsd" ? ", had a model done the work" : ""}`,
    ...(helpfulAnswers > 0 ? [`The tickets cost ${perHelpful} for each answer marked helpful.`] : []),
  ];
}

function multiple({ contrast }: Measure): string {
  if (!contrast) return "not measurable";
  if (contrast.value < 0.005) return "under 0.01×";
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

function comparisonLines({ comparison, secondSpecialist, nearerDraft }: WeeklyReport): string[] {
  const { weeks, all, oneDomain, twoDomain, dropped, unit, estimated } = comparison;
  const costs = `${amountOf(all.cost.team ?? 0, unit)} a ticket for the team, and ${amountOf(all.cost.single ?? 0, unit)} for one agent`;
  return [
    ...(all.n > 0
      ? [`${estimated ? "An estimated " : ""}${costs}${weeks > 1 ? `, pooled over ${weeks} weeks` : ""}.`]
      : []),
    ...comparisonLine(all.n > oneDomain.n + twoDomain.n ? "All, with those that no specialist took" : "All", all),
    ...comparisonLine("Needing one specialist", oneDomain),
    ...comparisonLine("Needing two", twoDomain),
    ...(sum(Object.values(nearerDraft)) > 0
      ? [
          `Nearer to what the agent sent: the team's draft ${counted(nearerDraft.team, "time")}, one agent's ${counted(nearerDraft.single, "time")}, and neither ${counted(nearerDraft.neither, "time")}.`,
        ]
      : []),
    ...(Object.keys(dropped).length > 0 ? [`Left out: ${breakdown(dropped, DROPPED)}.`] : []),
    ...(secondSpecialist.tickets > 0
      ? [
          `A second specialist added a new fact on ${secondSpecialist.addedFact} of ${counted(secondSpecialist.tickets, "ticket")}.`,
        ]
      : []),
  ];
}
