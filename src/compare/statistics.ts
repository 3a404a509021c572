/** An estimate with its 95% interval, which is null when there are too few tickets for one to mean anything. */
export interface Estimate {
  value: number;
  interval: [low: number, high: number] | null;
}

const Z = 1.96;
const MIN_FOR_INTERVAL = 5;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number | null {
  return values.length > 0 ? sum(values) / values.length : null;
}

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1));
}

/** The ratio of two totals over the same tickets, with the delta method's interval. */
export function pairedRatio(pairs: readonly (readonly [number, number])[]): Estimate | null {
  const n = pairs.length;
  const base = sum(pairs.map(([, y]) => y));
  if (base === 0) return null;

  const value = sum(pairs.map(([x]) => x)) / base;
  if (n < MIN_FOR_INTERVAL) return { value, interval: null };
  const error = Math.sqrt(sum(pairs.map(([x, y]) => (x - value * y) ** 2)) / (n * (n - 1))) / (base / n);
  return { value, interval: [Math.max(0, value - studentsT(n) * error), value + studentsT(n) * error] };
}

/** To within 1% from four degrees of freedom up. */
function studentsT(n: number): number {
  return Z + 2.4 / (n - 1) + 3.3 / (n - 1) ** 2;
}

/** One side's cost and result on one ticket. */
export interface Attempt {
  cost: number;
  succeeded: boolean;
}

/** All that was spent, failures included, over the successes. */
export function costPerSuccess(attempts: readonly Attempt[]): number | null {
  const successes = attempts.filter(({ succeeded }) => succeeded).length;
  return successes > 0 ? sum(attempts.map(({ cost }) => cost)) / successes : null;
}

/** The ratio of two sides' costs for each success on the same tickets, with the delta method's interval on its logarithm. */
export function pairedCostPerSuccess(pairs: readonly (readonly [Attempt, Attempt])[]): Estimate | null {
  const [first, second] = [pairs.map(([x]) => x), pairs.map(([, y]) => y)];
  const [x, y] = [costPerSuccess(first), costPerSuccess(second)];
  if (!x || !y) return null;

  const [value, n] = [x / y, pairs.length];
  if (n < MIN_FOR_INTERVAL) return { value, interval: null };
  const influences = (side: readonly Attempt[]): number[] => {
    const [cost, successes] = [sum(side.map(({ cost }) => cost)), side.filter(({ succeeded }) => succeeded).length];
    return side.map((one) => one.cost / cost - Number(one.succeeded) / successes);
  };
  const others = influences(second);
  const squares = influences(first).map((own, index) => (own - (others[index] ?? 0)) ** 2);
  const margin = studentsT(n) * Math.sqrt((sum(squares) * n) / (n - 1));
  return { value, interval: [value * Math.exp(-margin), value * Math.exp(margin)] };
}

/** The difference of two shares over the same tickets. Agresti and Min's interval is not empty even when they always agree. */
export function pairedDifference(pairs: readonly (readonly [boolean, boolean])[]): Estimate | null {
  const n = pairs.length;
  if (n === 0) return null;

  const [wins, losses] = [pairs.filter(([x, y]) => x && !y).length, pairs.filter(([x, y]) => y && !x).length];
  const value = (wins - losses) / n;
  if (n < MIN_FOR_INTERVAL) return { value, interval: null };
  const centre = (wins - losses) / (n + 2);
  const margin = (Z * Math.sqrt(wins + losses + 1 - (wins - losses) ** 2 / (n + 2))) / (n + 2);
  return { value, interval: [Math.max(-1, centre - margin), Math.min(1, centre + margin)] };
}

/** How often each key occurs, commonest first. */
export function tally(keys: readonly string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return Object.fromEntries([...counts].toSorted(([, a], [, b]) => b - a));
}

/** Whole numbers that add up to the rounded total, which rounding each alone would not give. */
export function apportioned(values: readonly number[]): number[] {
  const short = Math.round(sum(values)) - sum(values.map(Math.floor));
  const raised = [...values.entries()].sort(([, a], [, b]) => (b % 1) - (a % 1)).slice(0, short);
  return values.map((value, index) => Math.floor(value) + Number(raised.some(([at]) => at === index)));
}
