import type { IncidentSummary } from "../incident/summary.ts";
import type { Money } from "../ticket/actions/index.ts";
import { type Usage, usageOf } from "../ticket/budget/index.ts";
import { median, sum, tally } from "./statistics.ts";
import type { MoneyDecision, Summary } from "./summary.ts";
import { during, type Week } from "./weeks.ts";

/** One amount for each currency. `notMade` was approved, and has failed, is pending or was left to be done by hand. */
export type MoneyTotals = Record<MoneyDecision["outcome"], Money[]>;

/** What the report gives for its own week and for the one before. */
export interface Figures {
  tickets: number;
  unaided: number;
  /** Tickets by why they were escalated. One ticket can have several causes. */
  escalations: Record<string, number>;
  /** Tickets by what became of them. Each is counted once. */
  outcomes: Record<string, number>;
  /** Agents' replies in the helpdesk, by what they did with the draft. */
  drafts: { sent: number; edited: number; unused: number };
  feedback: { helped: number; wrong: number };
  medianAnswerSeconds: number | null;
  medianApprovalSeconds: number | null;
  /** Money belongs to the week that it was decided in, however old its ticket. */
  money: MoneyTotals & { byApprover: (MoneyTotals & { id: string; name: string })[] };
  incidents: IncidentSummary[];
  spend: Usage;
  helpfulAnswers: number;
  shadowSpend: Usage;
}

export function figuresFor(week: Week, summaries: readonly Summary[], incidents: IncidentSummary[]): Figures {
  const opened = during(summaries, week);
  const live = opened.filter(({ shadowOf }) => shadowOf === null);
  const seconds = (ms: readonly number[]): number | null => median(ms.map((each) => each / 1_000));
  const uses = tally(live.flatMap(({ drafts }) => drafts.map(({ use }) => use)));
  const decisions = summaries.flatMap(({ money }) => money).filter(({ at }) => week.from <= at && at < week.to);
  const approvers = [...new Map(decisions.map(({ by }) => [by.id, by])).values()];

  return {
    tickets: live.length,
    unaided: live.filter(({ outcome }) => outcome === "unaided").length,
    escalations: tally(live.flatMap(({ causes }) => causes)),
    outcomes: tally(live.map(({ outcome }) => outcome)),
    drafts: { sent: uses.as_is ?? 0, edited: uses.edited ?? 0, unused: uses.unused ?? 0 },
    feedback: {
      helped: sum(live.map(({ feedback }) => feedback.helped)),
      wrong: sum(live.map(({ feedback }) => feedback.wrong)),
    },
    medianAnswerSeconds: seconds(
      live.flatMap(({ firstPass, startedAt }) =>
        firstPass?.answered ? [Date.parse(firstPass.at) - Date.parse(startedAt)] : [],
      ),
    ),
    medianApprovalSeconds: seconds(live.flatMap(({ approvalWaitsMs }) => approvalWaitsMs)),
    money: {
      ...totalsOf(decisions),
      byApprover: approvers.map((who) => ({ ...who, ...totalsOf(decisions.filter(({ by }) => by.id === who.id)) })),
    },
    incidents,
    spend: usageOf(live.flatMap(({ calls }) => calls)),
    helpfulAnswers: live.filter(({ feedback }) => feedback.helped > feedback.wrong).length,
    shadowSpend: usageOf(opened.flatMap((ticket) => (ticket.shadowOf === null ? [] : ticket.calls))),
  };
}

function totalsOf(decisions: readonly MoneyDecision[]): MoneyTotals {
  function total(wanted: MoneyDecision["outcome"]): Money[] {
    const amounts = decisions.flatMap(({ outcome, amount }) => (outcome === wanted ? [amount] : []));
    return [...new Set(amounts.map(({ currency }) => currency))].sort().map((currency) => ({
      minor: sum(amounts.flatMap((amount) => (amount.currency === currency ? amount.minor : []))),
      currency,
    }));
  }
  return {
    refunded: total("refunded"),
    credited: total("credited"),
    rejected: total("rejected"),
    notMade: total("notMade"),
  };
}
