import type { ReactNode } from "react";
import type { ChartBlock, Pie, Plot } from "../../src/local/slack/block-kit/chart.ts";
import { chartText, figure, valueAt } from "../../src/local/slack/block-kit/chart-text.ts";

const WIDTH = 480;
const HEIGHT = 180;
const AREA = { left: 56, right: WIDTH - 8, top: 10, bottom: HEIGHT - 22 };
const WIDEST_BAR = 36;
const CHARACTER_WIDTH = 7;
// One for each of the twelve series that Slack allows.
const COLOURS = "#0b6e63 #d98a0b #1264a3 #c01343 #7a4fb5 #5f6368 #58b09c #8a5a2b #6cb2e8 #e87ea1 #8a9a1b #16262e".split(
  " ",
);

export function Chart({ block: { title, chart } }: { block: ChartBlock }): ReactNode {
  const legend = chart.type === "pie" ? chartText(chart) : chart.series.map(({ name }) => name);
  const axes = chart.type === "pie" ? undefined : chart.axis_config;
  return (
    <figure className="chart" aria-label={title}>
      <figcaption>{title}</figcaption>
      {axes?.y_label && <p>{axes.y_label}</p>}
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={chartText(chart).join("; ")}>
        {chart.type === "pie" ? drawPie(chart) : drawPlot(chart)}
      </svg>
      {axes?.x_label && <p className="x-label">{axes.x_label}</p>}
      <ul>
        {legend.map((name, index) => (
          <li key={COLOURS[index]}>
            <svg viewBox="0 0 1 1" aria-hidden="true">
              <rect width={1} height={1} fill={COLOURS[index]} />
            </svg>
            {name}
          </li>
        ))}
      </ul>
    </figure>
  );
}

/** Each slice is a dash of a stroke as wide as the pie's radius, which also works for a lone slice. */
function drawPie({ segments }: Pie): ReactNode {
  const sum = (some: Pie["segments"]): number => some.reduce((total, { value }) => total + value, 0);
  const share = (value: number): number => (value / sum(segments)) * 100;
  return segments.map(({ value }, index) => (
    <circle
      key={COLOURS[index]}
      transform={`translate(${WIDTH / 2} ${HEIGHT / 2}) rotate(-90)`}
      r={HEIGHT / 4}
      fill="none"
      stroke={COLOURS[index]}
      strokeWidth={HEIGHT / 2}
      pathLength={100}
      strokeDasharray={`${share(value)} 100`}
      strokeDashoffset={-share(sum(segments.slice(0, index)))}
    />
  ));
}

function drawPlot(plot: Plot): ReactNode {
  const { categories } = plot.axis_config;
  const ticks = ticksFor(plot.series.flatMap(({ data }) => data.map(({ value }) => value)));
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const band = (AREA.right - AREA.left) / categories.length;
  const scale: Scale = {
    band,
    x: (column) => AREA.left + band * (column + 0.5),
    y: (value) => AREA.bottom - ((value - low) / (high - low)) * (AREA.bottom - AREA.top),
  };
  // Labels that would overlap are skipped.
  const every = Math.ceil((Math.max(...categories.map(({ length }) => length)) * CHARACTER_WIDTH) / band);

  return (
    <>
      {ticks.map((tick) => (
        <g key={tick}>
          <line x1={AREA.left} x2={AREA.right} y1={scale.y(tick)} y2={scale.y(tick)} />
          <text x={AREA.left - 6} y={scale.y(tick) + 4} textAnchor="end">
            {tick.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 })}
          </text>
        </g>
      ))}
      {categories.map((category, column) => (
        <text key={category} x={scale.x(column)} y={HEIGHT - 6} textAnchor="middle">
          {column % every === 0 && category}
        </text>
      ))}
      {plot.series.map((series, index) => (
        <g key={series.name} fill={COLOURS[index]}>
          {drawSeries(plot, series, scale)}
        </g>
      ))}
    </>
  );
}

type Scale = { band: number; x(column: number): number; y(value: number): number };

function drawSeries(plot: Plot, series: Plot["series"][number], { band, x, y }: Scale): ReactNode {
  const index = plot.series.indexOf(series);
  const points = plot.axis_config.categories.map((category, column) => {
    const value = valueAt(series, category);
    return {
      category,
      x: x(column),
      y: y(value),
      tip: <title>{`${series.name}, ${category}: ${figure(value)}`}</title>,
    };
  });

  if (plot.type === "bar") {
    const width = Math.min(WIDEST_BAR, (band * 0.8) / plot.series.length);
    return points.map((point) => (
      <rect
        key={point.category}
        x={point.x + (index - plot.series.length / 2) * width}
        y={Math.min(point.y, y(0))}
        width={width}
        height={Math.abs(point.y - y(0))}
      >
        {point.tip}
      </rect>
    ));
  }

  const path = points.map((point) => `${point.x},${point.y}`).join(" ");
  return (
    <>
      {plot.type === "area" && (
        <polygon points={`${x(0)},${y(0)} ${path} ${x(points.length - 1)},${y(0)}`} opacity={0.25} />
      )}
      <polyline points={path} fill="none" stroke={COLOURS[index]} strokeWidth={2} />
      {points.map((point) => (
        <circle key={point.category} cx={point.x} cy={point.y} r={3}>
          {point.tip}
        </circle>
      ))}
    </>
  );
}

/** Round numbers that span the values and zero, so that bars compare truly. */
function ticksFor(values: number[]): number[] {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  if (low === high) return [0, 1];

  const rough = (high - low) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => (first + index) * step);
}
