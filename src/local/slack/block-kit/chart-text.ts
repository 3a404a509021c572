import type { ChartBlock, Plot } from "./chart.ts";

export function figure(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 12 });
}

/** Points may come in any order: the categories set the order that is shown. */
export function valueAt({ data }: Plot["series"][number], category: string): number {
  return data.find(({ label }) => label === category)?.value ?? 0;
}

/** A line for each category or segment, for a terminal or a screen reader. */
export function chartText(chart: ChartBlock["chart"]): string[] {
  if (chart.type === "pie") {
    const total = chart.segments.reduce((sum, { value }) => sum + value, 0);
    return chart.segments.map(
      ({ label, value }) => `${label}: ${figure(value)} (${Math.round((value / total) * 100)}%)`,
    );
  }

  const { categories, x_label, y_label } = chart.axis_config;
  const axes = [y_label, x_label && `by ${x_label}`].filter(Boolean).join(" ");
  const rows = categories.map((category) => {
    const values = chart.series.map((series) => `${series.name} ${figure(valueAt(series, category))}`);
    return `${category}: ${values.join(", ")}`;
  });
  return axes ? [axes, ...rows] : rows;
}
