import type { Digest, Line, TicketLink } from "../../common/digest.ts";
import { counted, listed } from "../../common/words.ts";
import type { IncidentSummary } from "../../incident/summary.ts";
import { formatMoney, type Money } from "../../ticket/actions/index.ts";
import { dollars, type Usage } from "../../ticket/budget/index.ts";
import type { Figures, MoneyTotals } from "../figures.ts";
import type { Topic } from "../gaps.ts";
import { sum } from "../statistics.ts";
import type { Summary } from "../summary.ts";
import type { WeeklyReport } from "../weekly.ts";
import { dayLabel } from "../weeks.ts";
import { detailsOf } from "./details.ts";
import { duration, totalCost } from "./units.ts";
import { verdictOf } from "./verdict.ts";

const SHOWN = { reasons: 3, topics: 5, links: 3, approvers: 5, incidents: 3 };

const WAITS: Record<NonNullable<Summary["waitsFor"]>, string> = {
  approval: "waiting for approval",
  question: "waiting for an answer",
  conflict: "waiting for a ruling",
  budget: "out of budget",
  handover: "handed to a person",
  backline: "being looked into",
};

const MONEY: [keyof MoneyTotals, string][] = [
  ["refunded", "refunded"],
  ["credited", "credited"],
  ["rejected", "rejected"],
  ["notMade", "approved but not made"],
];

type MayQuote = (link: TicketLink) => boolean;

/** For readers in Slack. `visible` gives those of the channels whose tickets' words they may be shown. */
export async function digestFor(
  report: WeeklyReport,
  visible: (channels: readonly string[]) => Promise<Set<string>>,
): Promise<Digest> {
  const quoted = [...report.wrongReasons, ...report.topics.flatMap(({ tickets }) => tickets)];
  const channels = await visible(quoted.flatMap(({ thread }) => thread?.channel ?? []));
  return digestOf(report, ({ thread }) => channels.has(thread?.channel ?? ""));
}

export function digestOf(report: WeeklyReport, mayQuote: MayQuote = () => true): Digest {
  const { week, soFar } = report;
  const [from, to] = [week.from, week.to].map((moment) => dayLabel(moment, week.schedule));
  const verdict = verdictOf(report);
  return {
    title: soFar ? `Backline: the week so far, from ${from}` : `Backline: ${from} to ${to}`,
    verdict,
    sections: [
      { title: "What needs doing", lines: [...ongoingLines(report), ...openLines(report)] },
      { title: "What Backline did for the team", lines: [...workLines(report), ...reasonLines(report, mayQuote)] },
      { title: "Money and incidents", lines: [...moneyLines(report), ...incidentLines(report)] },
      { title: "What the help centre lacks", lines: topicLines(report, mayQuote) },
      { title: "Cost", lines: [costLine(report), verdict] },
    ],
    footnote: soFar ? "This week is not over, and is compared with all of last week." : "",
    details: detailsOf(report),
  };
}

function beside(now: string | number, before: string | number): string {
  return `${now} (last week ${before})`;
}

function links(tickets: readonly TicketLink[]): (string | TicketLink)[] {
  const shown = tickets.slice(0, SHOWN.links).flatMap(({ ticket, thread }) => [", ", { ticket, thread }]);
  return [...shown.slice(1), ...(tickets.length > SHOWN.links ? [` and ${tickets.length - SHOWN.links} more`] : [])];
}

function ongoingLines({ open: { incidents } }: WeeklyReport): Line[] {
  const named = incidents.map(({ id, tickets }) => `${id} (${counted(tickets, "ticket")})`);
  const more = named.length > SHOWN.incidents ? [`${named.length - SHOWN.incidents} more`] : [];
  return named.length > 0 ? [`Still going on: ${listed([...named.slice(-SHOWN.incidents), ...more])}.`] : [];
}

function openLines({ open, lastWeek }: WeeklyReport): Line[] {
  if (open.tickets === 0) return [`${beside("No ticket is open", lastWeek.open)}.`];
  const waits = Object.entries(open.waitingFor).map(([kind, count]) => `${count} ${WAITS[kind as keyof typeof WAITS]}`);
  return [
    `${beside(`${counted(open.tickets, "ticket")} still open`, lastWeek.open)}: ${listed(waits)}.`,
    {
      parts: [
        "Oldest: ",
        ...open.oldest
          .flatMap(({ ticket, thread, seconds, waitsFor }) => [
            ", ",
            { ticket, thread },
            ` (${duration(seconds)}, ${WAITS[waitsFor]})`,
          ])
          .slice(1),
        ".",
      ],
    },
  ];
}

function workLines(report: WeeklyReport): string[] {
  const { lastWeek } = report;
  if (report.tickets === 0) return [`${beside("No tickets", lastWeek.tickets)}.`];

  const both = (of: (figures: Figures) => number, words: string): string =>
    beside(`${of(report)} ${words}`, of(lastWeek));
  const hasAny = (of: (figures: Figures) => Record<string, number>): boolean =>
    sum([report, lastWeek].flatMap((figures) => Object.values(of(figures)))) > 0;
  const wait = (key: "medianAnswerSeconds" | "medianApprovalSeconds", words: string): string[] => {
    const [now, before] = [report[key], lastWeek[key]];
    return now === null ? [] : [beside(`${duration(now)} ${words}`, before === null ? "none" : duration(before))];
  };
  const waits = [...wait("medianAnswerSeconds", "to an answer"), ...wait("medianApprovalSeconds", "for an approval")];
  return [
    `${beside(counted(report.tickets, "ticket"), lastWeek.tickets)}, ${both(({ unaided }) => unaided, "answered without a person")}.`,
    hasAny(({ drafts }) => drafts) &&
      `Drafts: ${both(({ drafts }) => drafts.sent, "sent as written")}, ${both(({ drafts }) => drafts.edited, "edited")}, ${both(({ drafts }) => drafts.unused, "unused")}.`,
    waits.length > 0 && `Median wait: ${waits.join(", ")}.`,
    hasAny(({ feedback }) => feedback)
      ? `Feedback: ${both(({ feedback }) => feedback.helped, "helped")}, ${both(({ feedback }) => feedback.wrong, "wrong")}.`
      : "No feedback, this week or last.",
  ].filter((line) => line !== false);
}

function reasonLines({ wrongReasons }: WeeklyReport, mayQuote: MayQuote): Line[] {
  const byReason = new Map<string, typeof wrongReasons>();
  for (const one of wrongReasons.filter(mayQuote)) {
    const key = one.reason.toLowerCase();
    byReason.set(key, [...(byReason.get(key) ?? []), one]);
  }
  const shown = [...byReason.values()].sort((a, b) => b.length - a.length).slice(0, SHOWN.reasons);
  const rest = wrongReasons.filter((one) => !shown.some((same) => same.includes(one)));
  return [
    ...shown.map((same) => ({ parts: [`Wrong: “${same[0]?.reason}” on `, ...links(same)] })),
    ...(rest.length > 0 ? [{ parts: [shown.length > 0 ? "Also wrong: " : "Wrong: ", ...links(rest)] }] : []),
  ];
}

function moneyLines({ money, lastWeek }: WeeklyReport): string[] {
  const amounts = (some: readonly Money[] = []): string => some.map(formatMoney).join(" + ") || "nothing";
  const totals = (now: MoneyTotals, before: MoneyTotals | undefined): string =>
    MONEY.filter(([key]) => now[key].length > 0 || before?.[key].length)
      .map(([key, words]) => beside(`${amounts(now[key])} ${words}`, amounts(before?.[key])))
      .join(", ");
  const all = totals(money, lastWeek.money);
  if (all === "") return ["Nothing refunded, credited or rejected, this week or last."];

  const { byApprover } = money;
  const [only] = byApprover;
  if (only && byApprover.length === 1) return [`In all: ${all}. All of this week's was decided by ${only.name}.`];
  const others = byApprover.length - SHOWN.approvers;
  return [
    `In all: ${all}.`,
    ...byApprover.slice(0, SHOWN.approvers).map(
      (one) =>
        `By ${one.name}: ${totals(
          one,
          lastWeek.money.byApprover.find(({ id }) => id === one.id),
        )}.`,
    ),
    ...(others > 0 ? [`And ${counted(others, "more approver")}, whom \`backline audit --actions\` lists.`] : []),
  ];
}

function incidentLines({ incidents, lastWeek }: WeeklyReport): string[] {
  if (incidents.length === 0) return [`${beside("No new incidents", lastWeek.incidents.length)}.`];
  const describe = ({ id, tickets, minutes }: IncidentSummary): string =>
    `${id} (${counted(tickets, "ticket")}, ${minutes === null ? "still going on" : duration(minutes * 60)})`;
  const largest = incidents.toSorted((a, b) => b.tickets - a.tickets).slice(0, SHOWN.incidents);
  const more = incidents.length > largest.length ? [`${incidents.length - largest.length} more`] : [];
  return [
    `${beside(counted(incidents.length, "incident"), lastWeek.incidents.length)}: ${listed([...largest.map(describe), ...more])}.`,
  ];
}

function topicLines({ topics, lastWeek }: WeeklyReport, mayQuote: MayQuote): Line[] {
  if (topics.length === 0) return [`${beside("No questions are waiting for an article", lastWeek.gaps)}.`];
  function line({ tickets, lastWeek: before }: Topic): Line {
    const typical = tickets.find(mayQuote);
    const about = typical ? `“${typical.question}”` : "A question in a private channel";
    const parts = [`${about} · ${beside(counted(tickets.length, "ticket"), before)}: `, ...links(tickets)];
    // The form quotes its ticket, so there is no button for one that the readers may not see.
    return { parts, ...(typical && { articleFrom: typical.id }) };
  }
  const rest = topics.slice(SHOWN.topics);
  const more = {
    parts: [`And ${counted(rest.length, "more topic")}: `, ...links(rest.flatMap(({ tickets }) => tickets))],
  };
  return [...topics.slice(0, SHOWN.topics).map(line), ...(rest.length > 0 ? [more] : [])];
}

function costLine(report: WeeklyReport): string {
  const [now, before] = [totalCost(report), totalCost(report.lastWeek)];
  const words = ({ usd, tokens }: Usage): string =>
    usd === null ? `${counted(tokens, "token")} on an unpriced model` : usd === 0 ? "$0" : dollars(usd);
  const all = beside(`${words(now)} in all`, words(before));
  if (now.usd === 0 && now.estimatedUsd) return `${all}. A model would have cost about ${dollars(now.estimatedUsd)}.`;
  if (!now.usd || report.tickets === 0) return `${all}.`;
  const { tickets } = report.lastWeek;
  const eachBefore = before.usd === null || tickets === 0 ? "none" : dollars(before.usd / tickets);
  return `${all}, ${beside(`${dollars(now.usd / report.tickets)} a ticket`, eachBefore)}.`;
}
