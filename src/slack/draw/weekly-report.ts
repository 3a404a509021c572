import type { KnownBlock } from "@slack/types";
import { type Chart, chartSection, type Digest, type Line, type Section } from "../../common/digest.ts";
import type { Identity } from "../identity.ts";
import { escaped } from "../mrkdwn.ts";
import { button, context, inline, section } from "./blocks.ts";
import { CARD_BUTTONS } from "./card.ts";
import type { Message } from "./messages.ts";
import { threadLink } from "./render-context.ts";

interface Placing {
  /** Tells this report's messages from any other's. */
  name: string;
  identity: Identity;
  /** Says where the details are. */
  hint?: string;
}

/** The report, and the details for its thread. The plain form of those has the chart as text, for a Slack that refuses it. */
export function weeklyReportMessages(
  { title, sections, footnote, details }: Digest,
  { name, identity, hint = "The breakdown is in the thread." }: Placing,
): { report: Message; details: Message } {
  function content(key: string, heading: string, parts: Section[], rest: KnownBlock[]): Message["full"] {
    const top = { ...section(`*${escaped(heading)}*`), block_id: `${key}:1` };
    return { text: heading, blocks: [top, ...parts.flatMap((part) => sectionBlocks(part, identity)), ...rest] };
  }
  const [key, detailsKey] = [`report-${name}`, `report-${name}-details`];
  const report = content(key, title, sections, [context(`${footnote} ${hint}`.trim())]);
  const [heading, note, { chart }] = [`${title}, in detail`, context(details.footnote), details];
  return {
    report: { key, full: report, plain: report },
    details: {
      key: detailsKey,
      full: content(detailsKey, heading, details.sections, [...(chart ? [chartBlock(chart)] : []), note]),
      plain: content(detailsKey, heading, [...details.sections, ...(chart ? [chartSection(chart)] : [])], [note]),
    },
  };
}

/** A line with a button needs a block of its own. The others share one. */
function sectionBlocks({ title, lines }: Section, identity: Identity): KnownBlock[] {
  const runs: { texts: string[]; articleFrom?: number | undefined }[] = [{ texts: [`*${title}*`] }];
  for (const line of lines) {
    const [last, text] = [runs.at(-1), `• ${lineText(line, identity)}`];
    const articleFrom = typeof line === "string" ? undefined : line.articleFrom;
    if (last && last.articleFrom === undefined && articleFrom === undefined) last.texts.push(text);
    else runs.push({ texts: [text], articleFrom });
  }
  return runs.map(({ texts, articleFrom }) => ({
    ...section(texts.join("\n")),
    ...(articleFrom !== undefined && {
      accessory: button(CARD_BUTTONS.saveArticle, "Write the article", String(articleFrom)),
    }),
  }));
}

function lineText(line: Line, identity: Identity): string {
  if (typeof line === "string") return inline(line);
  return line.parts
    .map((part) => (typeof part === "string" ? inline(part) : threadLink(part.thread, identity, part.ticket)))
    .join("");
}

function chartBlock({ title, categories, series }: Chart): KnownBlock {
  return {
    type: "data_visualization",
    title,
    chart: {
      type: "bar",
      axis_config: { categories },
      series: series.map(({ name, values }) => ({
        name,
        data: categories.map((label, index) => ({ label, value: values[index] ?? 0 })),
      })),
    },
  };
}
