import { z } from "zod";

// Which reports of a fault are about the same thing. docs/incidents.md says how these figures were chosen.

export const IncidentRule = z.strictObject({
  /** This many reports within that many minutes open an incident. */
  tickets: z.int().min(2).default(4),
  minutes: z.number().positive().max(1_440).default(15),
});
export type IncidentRule = z.infer<typeof IncidentRule>;

/** What a text is about. The vector has unit length, and leaves out most of what all reports of faults share. */
export interface Topic {
  vector: number[] | null;
  terms: string[];
}

export interface FaultReport extends Topic {
  ticketId: number;
  /** Tells one customer from another, so that one who writes four times opens no incident. */
  writer: string;
  /** That it reports something broken which is not that customer's own doing. */
  chance: number;
}

/** A possible report may join an incident, a plausible one may match the status page, and only likely ones open one alone. */
export const CHANCE = { possible: 0.05, plausible: 0.15, likely: 0.5 };

interface Scale {
  /** Of each report to the others that open an incident with it, or to the status page's incident. */
  toOpen: number;
  /** Of a later report to an incident's, when it surely reports a fault. */
  toJoin: number;
  /** What is added to that in proportion to the doubt. */
  forDoubt: number;
  /** An incident whose reports are very alike asks more of a later one: this share of their own nearness. */
  shareToJoin: number;
}

/** How near topics must be. Vectors and terms measure it on different scales. */
const SCALES = {
  meaning: { toOpen: 0.3, toJoin: 0.12, forDoubt: 0.06, shareToJoin: 0.6 },
  words: { toOpen: 0.18, toJoin: 0.05, forDoubt: 0.12, shareToJoin: 0.3 },
} satisfies Record<string, Scale>;
/** Two pairs about two things are not four of a kind. The least alike two must be this share of the most alike. */
const SHARE_TO_OPEN = 0.25;
/** Two groups are about one thing when they are this share as near to each other as each is within itself. */
const SHARE_TO_BE_ONE = 0.6;

function scaleFor({ vector }: Topic): Scale {
  return vector ? SCALES.meaning : SCALES.words;
}

function nearness(a: Topic, b: Topic): number {
  const [own, other] = [a.vector, b.vector];
  if (own && other?.length === own.length)
    return own.reduce((sum, value, index) => sum + value * (other[index] ?? 0), 0);
  return a.terms.filter((term) => b.terms.includes(term)).length / Math.sqrt(a.terms.length * b.terms.length || 1);
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

function nearnessTo(group: readonly Topic[], topic: Topic): number {
  return mean(group.flatMap((other) => (other === topic ? [] : [nearness(topic, other)])));
}

function pairsIn(group: readonly Topic[]): number[] {
  return group.flatMap((a, index) => group.slice(index + 1).map((b) => nearness(a, b)));
}

/** The incident that a report belongs to, if any. */
export function incidentFor<Known extends { topics: readonly Topic[] }>(
  report: FaultReport,
  known: readonly Known[],
): Known | undefined {
  const [best] = known
    .filter(({ topics }) => topics.length > 0)
    .map((incident) => ({ incident, near: nearnessTo(incident.topics, report) }))
    .sort((a, b) => b.near - a.near);
  if (!best) return undefined;

  const { topics } = best.incident;
  const { toOpen, toJoin, forDoubt, shareToJoin } = scaleFor(report);
  // One title or ticket says little of how far an outage reaches, so only what is plainly like it joins.
  const least = topics.length === 1 ? toOpen : toJoin + (1 - report.chance) * forDoubt;
  return best.near >= Math.max(least, shareToJoin * mean(pairsIn(topics))) ? best.incident : undefined;
}

/** The incident that a new group is another symptom of, if any. A group shows a likeness that no one report of it does. */
export function incidentLike<Known extends { topics: readonly Topic[] }>(
  group: readonly Topic[],
  known: readonly Known[],
): Known | undefined {
  return known.find(({ topics }) => {
    const within = Math.sqrt(mean(pairsIn(group)) * mean(pairsIn(topics)));
    return within > 0 && mean(group.map((topic) => nearnessTo(topics, topic))) >= SHARE_TO_BE_ONE * within;
  });
}

/** The reports that open an incident now that `latest` has come, or none. `announced` are the status page's open incidents. */
export function reportsThatOpen(
  latest: FaultReport,
  others: readonly FaultReport[],
  announced: readonly Topic[],
  size: number,
): FaultReport[] {
  const byWriter = [...new Map([...others, latest].map((report) => [report.writer, report])).values()];
  const { toOpen, shareToJoin } = scaleFor(latest);
  for (const topic of announced) {
    const matching = byWriter.filter(
      (report) => report.chance >= CHANCE.plausible && nearness(report, topic) >= toOpen,
    );
    if (matching.includes(latest) && matching.length >= size) return matching;
  }
  if (latest.chance < CHANCE.likely) return [];

  const group = [latest];
  let rest = byWriter.filter((report) => report !== latest && report.chance >= CHANCE.likely);
  while (group.length < size && rest.length > 0) {
    const near = rest.map((report) => nearnessTo(group, report));
    const nearest = near.indexOf(Math.max(...near));
    group.push(...rest.slice(nearest, nearest + 1));
    rest = rest.toSpliced(nearest, 1);
  }
  const pairs = pairsIn(group);
  // One that would not join the other three does not open an incident with them.
  const fits = (report: FaultReport): boolean =>
    nearnessTo(group, report) >= Math.max(toOpen, shareToJoin * mean(pairsIn(group.filter((one) => one !== report))));
  const isOneThing = group.every(fits) && Math.min(...pairs) >= SHARE_TO_OPEN * Math.max(...pairs);
  return group.length === size && isOneThing ? group : [];
}
