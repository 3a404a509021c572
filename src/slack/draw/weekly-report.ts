import type { KnownBlock } from "@slack/types";
import { chartLines, type Digest } from "../../common/digest.ts";
import { escaped } from "../mrkdwn.ts";
import { bullets, context, section } from "./blocks.ts";
import type { Message } from "./messages.ts";

const SECTION_LENGTH = 2_000;

/** The plain form has the chart as lines of text, for a Slack that refuses the chart block. */
export function weeklyReportMessage({ title, verdict, sections, chart, footnote }: Digest, name: string): Message {
  const key = `report-${name}`;
  const listing = (heading: string, lines: readonly string[]): KnownBlock =>
    section([`*${heading}*`, ...bullets(lines)].join("\n"), SECTION_LENGTH);
  const content = (trend: KnownBlock[]): Message["full"] => ({
    text: `${title}. ${verdict}`,
    blocks: [
      { ...section(`*${escaped(title)}*\n${escaped(verdict)}`), block_id: `${key}:1` },
      ...sections.map((part) => listing(part.title, part.lines)),
      ...trend,
      context(footnote),
    ],
  });
  return {
    key,
    full: content(chart ? [chartBlock(chart)] : []),
    plain: content(chart ? [listing(chart.title, chartLines(chart))] : []),
  };
}

function chartBlock({ title, categories, series }: NonNullable<Digest["chart"]>): KnownBlock {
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
