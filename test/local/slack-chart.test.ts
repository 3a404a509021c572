import { expect, test } from "vitest";
import { Home, MessageBlocks, Modal } from "../../src/local/slack/block-kit/blocks.ts";
import { contentOf } from "../../src/local/slack/block-kit/content.ts";
import { renderMessage } from "../../src/local/slack/block-kit/render.ts";

const x = (length: number) => "x".repeat(length);
const names = (count: number, length = 2) => Array.from({ length: count }, (_, n) => `${n}`.padEnd(length, "x"));
const points = (labels: string[], value: unknown = 1) => labels.map((label) => ({ label, value }));
const block = (chart: object, title = "Cost") => ({ type: "data_visualization", title, chart });
const pie = (labels: string[], value = 1) => block({ type: "pie", segments: points(labels, value) });

type Parts = {
  type?: string;
  title?: string;
  series?: string[];
  categories?: string[];
  data?: object[];
  axes?: object;
};
function plot({ type = "bar", title, series = ["Team"], categories = ["W1", "W2"], data, axes }: Parts = {}) {
  const all = series.map((name) => ({ name, data: data ?? points(categories) }));
  return block({ type, series: all, axis_config: { categories, ...axes } }, title);
}

const draw = (chart: object) => renderMessage(contentOf({ blocks: [chart] })).split("\n");

test.each(["bar", "line", "area"])("a %s chart and a pie at every limit are accepted", (type) => {
  const axes = { x_label: x(50), y_label: x(50) };
  const largest = plot({ type, title: x(50), series: names(12, 20), categories: names(20, 20), axes });

  expect(contentOf({ blocks: [largest, pie(names(12, 20))] }).blocks).toHaveLength(2);
});

test.each<[string, object, string]>([
  ["a long title", plot({ title: x(51) }), "title"],
  ["an unknown type", plot({ type: "radar" }), "chart.type"],
  ["no series", plot({ series: [] }), "chart.series"],
  ["13 series", plot({ series: names(13) }), "chart.series"],
  ["a long series name", plot({ series: [x(21)] }), "chart.series.0.name"],
  ["two series of one name", plot({ series: ["Team", "Team"] }), "chart.series"],
  ["no points", plot({ categories: [] }), "chart.series.0.data"],
  ["21 points", plot({ categories: names(21) }), "chart.series.0.data"],
  ["a long category", plot({ categories: [x(21)] }), "chart.axis_config.categories.0"],
  ["a repeated category", plot({ categories: ["W1", "W1"] }), "chart.axis_config.categories"],
  ["a long x label", plot({ axes: { x_label: x(51) } }), "chart.axis_config.x_label"],
  ["a long y label", plot({ axes: { y_label: x(51) } }), "chart.axis_config.y_label"],
  ["a missing point", plot({ data: points(["W1"]) }), "chart"],
  ["a repeated point", plot({ data: points(["W1", "W1"]) }), "chart"],
  ["a point outside the categories", plot({ data: points(["W1", "W2", "W3"]) }), "chart"],
  ["null, which is how NaN is sent", plot({ data: points(["W1", "W2"], null) }), "chart.series.0.data.0.value"],
  ["no segments", pie([]), "chart.segments"],
  ["13 segments", pie(names(13)), "chart.segments"],
  ["a long segment label", pie([x(21)]), "chart.segments.0.label"],
  ["a segment of zero", pie(["Tech"], 0), "chart.segments.0.value"],
])("a chart with %s is refused", (_, chart, field) => {
  expect(() => contentOf({ blocks: [chart] })).toThrow("invalid_blocks");
  expect(MessageBlocks.safeParse([chart]).error?.issues.map(({ path }) => path.join("."))).toContain(`0.${field}`);
});

test("a message holds two charts at most, and a view none", () => {
  const title = { type: "plain_text", text: "Report" };

  expect(() => contentOf({ blocks: [plot(), plot(), plot()] })).toThrow("invalid_blocks");
  expect(() => Home.parse({ type: "home", blocks: [plot()] })).toThrow("for messages only");
  expect(() => Modal.parse({ type: "modal", title, blocks: [plot()] })).toThrow("for messages only");
});

test("a chart reads as a line for each category, in the axis's order", () => {
  const data = [...points(["W2"], -0.0004), ...points(["W1"], 12_345)];

  expect(draw(plot({ series: ["Team", "One"], data, axes: { x_label: "week", y_label: "Tokens" } }))).toEqual([
    "Cost",
    "  Tokens by week",
    "  W1: Team 12,345, One 12,345",
    "  W2: Team -0.0004, One -0.0004",
  ]);
});

test("a pie reads as shares", () => {
  const segments = [...points(["Billing"], 3), ...points(["Tech"], 1)];

  expect(draw(block({ type: "pie", segments }))).toEqual(["Cost", "  Billing: 3 (75%)", "  Tech: 1 (25%)"]);
});
