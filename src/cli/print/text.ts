import { chartSection, type Digest, type Line, type Section } from "../../common/digest.ts";
import { capitalised, clipped, oneLine } from "../../common/words.ts";
import { describeUsage } from "../../ticket/budget/index.ts";
import { NON_REQUEST_WORDS } from "../../ticket/intake/index.ts";
import type { TicketView } from "../../ticket/views/index.ts";

export function indented(text: string, prefix: string): string {
  return text
    .split("\n")
    .map((line) => (prefix + line).trimEnd())
    .join("\n");
}

function formatTime(iso: string): string {
  return iso.slice(0, 19).replace("T", " ");
}

export const TICKETS_HEADING: string = row("ID", "OPENED (UTC)", "STATUS", "SPECIALISTS", "TICKET");

function row(id: string, opened: string, status: string, specialists: string, text: string): string {
  return [id.padEnd(12), opened.padEnd(19), status.padEnd(9), specialists.padEnd(13), text].join("  ");
}

export function ticketRow({ id, openedAt, status, noRequest, specialists, text }: TicketView): string {
  const about = noRequest ? `(taken for ${NON_REQUEST_WORDS[noRequest]}) ${text}` : text;
  return row(id, formatTime(openedAt), status, specialists.join(", ") || "-", oneLine(about, 58));
}

export function ticketReport(view: TicketView): string {
  const { id, status, text, escalation, resolution, answer, draft, usage } = view;
  const notes = [
    `Cost: ${describeUsage(usage)}.`,
    view.engine === "rules" && "No model wrote this.",
    view.outage && `Claude could not be used: ${view.outage}`,
    view.sampleRecords && "Sample records, not real accounts.",
  ];
  return [
    `${id}: ${capitalised(status)}\n${indented(clipped(text, 2_000), "> ")}`,
    view.noRequest && `Taken for ${NON_REQUEST_WORDS[view.noRequest]}, so it was not looked into.`,
    escalation && `Why it stopped (${escalation.kind}): ${escalation.reason}`,
    resolution &&
      (resolution.text ? `Resolved by ${resolution.by}: ${resolution.text}` : `Taken over by ${resolution.by}.`),
    answer,
    view.closest.length > 0 && ["Closest articles:", ...view.closestArticles.map(articleLine)].join("\n"),
    draft && `Draft reply:\n${indented(draft, "  ")}`,
    view.partialDraft &&
      `${escalation?.cause === "unclear" ? "Question to send back" : "Start of a reply"}:\n${indented(view.partialDraft, "  ")}`,
    view.translation && `Translation, not to send:\n${indented(view.translation, "  ")}`,
    notes.filter(Boolean).join(" "),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function articleLine({ id, title, url, internal }: TicketView["closestArticles"][number]): string {
  return `- ${title} (${id}${internal ? ", internal" : ""}) ${url ?? ""}`.trimEnd();
}

export function digestText({ title, sections, footnote, details }: Digest): string {
  const text = (line: Line): string =>
    typeof line === "string"
      ? line
      : line.parts.map((part) => (typeof part === "string" ? part : part.ticket)).join("");
  const listing = (part: Section): string => `${part.title}\n${indented(part.lines.map(text).join("\n"), "  ")}`;
  const breakdown = [...details.sections, ...(details.chart ? [chartSection(details.chart)] : [])];
  return [title, ...sections.map(listing), footnote, "In detail", ...breakdown.map(listing), details.footnote]
    .filter(Boolean)
    .join("\n\n");
}
