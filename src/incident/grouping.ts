import { z } from "zod";

// Which reports of a fault are about the same thing. docs/incidents.md says how these figures were chosen.

export const IncidentRule = z.strictObject({
  /** This many reports within that many minutes open an incident. */
  tickets: z.int().min(2).default(4),
  minutes: z.number().positive().max(1_440).default(15),
});
export type IncidentRule = z.infer<typeof IncidentRule>;

/** What a text is about. The vector has unit length, and leaves out what all reports of faults share. */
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

export const CHANCE = { possible: 0.15, likely: 0.6 };
const NEARNESS = {
  /** Of each report to the others that open an incident with it, or to the status page's incident. */
  toOpen: 0.18,
  /** Of a later report to an incident's, by whether it is likely or only possible. */
  toJoin: { likely: 0.03, possible: 0.12 },
  /** An incident whose reports are very alike asks more of a later one: this share of their own nearness. */
  shareToJoin: 0.3,
  /** Two pairs about two things are not four of a kind. The least alike two must be this share of the most alike. */
  shareToOpen: 0.25,
};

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
  // One title or ticket says little of how far an outage reaches, so only what is plainly like it joins.
  const least =
    topics.length === 1 ? NEARNESS.toOpen : NEARNESS.toJoin[report.chance >= CHANCE.likely ? "likely" : "possible"];
  return best.near >= Math.max(least, NEARNESS.shareToJoin * mean(pairsIn(topics))) ? best.incident : undefined;
}

/** The reports that open an incident now that `latest` has come, or none. `announced` are the status page's open incidents. */
export function reportsThatOpen(
  latest: FaultReport,
  others: readonly FaultReport[],
  announced: readonly Topic[],
  size: number,
): FaultReport[] {
  const byWriter = [...new Map([...others, latest].map((report) => [report.writer, report])).values()];
  for (const topic of announced) {
    const matching = byWriter.filter((report) => nearness(report, topic) >= NEARNESS.toOpen);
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
  const isOneThing =
    group.every((report) => nearnessTo(group, report) >= NEARNESS.toOpen) &&
    Math.min(...pairs) >= NEARNESS.shareToOpen * Math.max(...pairs);
  return group.length === size && isOneThing ? group : [];
}
