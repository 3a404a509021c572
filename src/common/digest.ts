/** A report in words, as plain text, ready for Slack or a terminal. */
export interface Digest {
  title: string;
  verdict: string;
  sections: { title: string; lines: string[] }[];
  /** Each series has one value for each category. */
  chart: { title: string; categories: string[]; series: { name: string; values: number[] }[] } | null;
  footnote: string;
}

export function chartLines({ categories, series }: NonNullable<Digest["chart"]>): string[] {
  return categories.map((category, index) => {
    return `${category}: ${series.map(({ name, values }) => `${name.toLowerCase()} ${values[index]?.toLocaleString("en-US")}`).join(", ")}`;
  });
}
