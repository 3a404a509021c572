import { z } from "zod";
import { allDiffer, characters, GeneratedId } from "./elements.ts";
import { LIMITS } from "./limits.ts";

const { title, label, series, points } = LIMITS.chart;
const Point = z.strictObject({ label: characters(label), value: z.number() });
const Series = z.strictObject({ name: characters(label), data: z.array(Point).min(1).max(points) });

const Pie = z.strictObject({
  type: z.literal("pie"),
  segments: z
    .array(Point.extend({ value: z.number().positive() }))
    .min(1)
    .max(series),
});
export type Pie = z.infer<typeof Pie>;

const Plot = z
  .strictObject({
    type: z.enum(["bar", "line", "area"]),
    series: z
      .array(Series)
      .min(1)
      .max(series)
      .refine((all) => allDiffer(all.map(({ name }) => name)), "series names must be unique"),
    axis_config: z.strictObject({
      categories: z.array(characters(label)).min(1).max(points).refine(allDiffer, "categories must be unique"),
      x_label: characters(title).optional(),
      y_label: characters(title).optional(),
    }),
  })
  .refine(
    (plot) => plot.series.every(({ data }) => onePointEach(data, plot.axis_config.categories)),
    "each series must have exactly one point for every category",
  );
export type Plot = z.infer<typeof Plot>;

export const ChartBlock = z.strictObject({
  type: z.literal("data_visualization"),
  block_id: GeneratedId,
  title: characters(title),
  chart: z.discriminatedUnion("type", [Pie, Plot]),
});
export type ChartBlock = z.infer<typeof ChartBlock>;

function onePointEach(data: { label: string }[], categories: string[]): boolean {
  const labels = data.map((point) => point.label);
  return labels.length === categories.length && categories.every((category) => labels.includes(category));
}
