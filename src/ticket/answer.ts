import { accountGap } from "./customer.ts";
import { type Action, describeAction, type Fact } from "./report.ts";
import { reportsOf, type Ticket } from "./state.ts";
import { capitalised } from "./words.ts";

export const MAX_ARTICLES_PER_SPECIALIST = 3;

export interface Finding {
  specialist: string;
  recommendation: string;
  facts: Fact[];
}

/** Assembled by code from the checked reports. No model retells them. */
export interface Answer {
  findings: Finding[];
  actions: Action[];
  notChecked: string[];
  draft: string | null;
}

export function answerOf(ticket: Ticket): Answer {
  const inScope = reportsOf(ticket).filter(({ report }) => report.verdict !== "out_of_scope");
  const reports = inScope.map(({ report }) => report);
  const gap = ticket.customer && inScope.length > 0 ? accountGap(ticket.customer) : undefined;
  const replies = new Set(reports.map(({ reply }) => reply.trim()).filter(Boolean));

  return {
    findings: inScope.map(({ run, report: { recommendation, facts } }) => {
      return { specialist: run.agent, recommendation, facts };
    }),
    actions: [...new Map(reports.flatMap(({ actions }) => actions).map((a) => [describeAction(a), a])).values()],
    notChecked: [...new Set([...(gap ? [gap] : []), ...reports.flatMap(({ notChecked }) => notChecked)])],
    // A draft reads as complete, so there is none while part of the ticket waits on a person.
    draft:
      ticket.status === "answered" && replies.size > 0 ? ["Thanks for writing in.", ...replies].join("\n\n") : null,
  };
}

/** A fact's title and id, as in "Exports that come back empty (kb-101)". */
export function sourceLabel({ title, article }: Fact): string {
  return article ? `${title} (${article})` : title;
}

/** Cited article ids, each specialist's best first. */
export function articlesOf({ findings }: Answer): string[] {
  const bySpecialist = new Map<string, string[]>();
  for (const { specialist, facts } of findings) {
    const ids = [...(bySpecialist.get(specialist) ?? []), ...facts.flatMap(({ article }) => article ?? [])];
    bySpecialist.set(specialist, [...new Set(ids)].slice(0, MAX_ARTICLES_PER_SPECIALIST));
  }
  return [...new Set([...bySpecialist.values()].flat())];
}

/** The findings as plain text, or null when there are none. */
export function answerText({ findings, actions, notChecked }: Answer): string | null {
  if (findings.length === 0) return null;

  const bullets = (lines: readonly string[]): string[] => lines.map((line) => `- ${line}`);
  const paragraphs = findings.map(({ specialist, recommendation, facts }) => [
    `${capitalised(specialist)}: ${recommendation}`,
    ...bullets(facts.map((fact) => `${fact.value} [${sourceLabel(fact)}]`)),
  ]);
  if (actions.length > 0) paragraphs.push(["Proposed, not carried out:", ...bullets(actions.map(describeAction))]);
  if (notChecked.length > 0) paragraphs.push(notChecked);
  return paragraphs.map((lines) => lines.join("\n")).join("\n\n");
}
