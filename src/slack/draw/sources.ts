import { type Fact, sourceLabel } from "../../ticket/facts/index.ts";
import { escaped } from "../mrkdwn.ts";

const MAX_URL_LENGTH = 500;
const BETWEEN = " · ";

/** The source's name, as a link when it has an https address. */
export function linkedSource(fact: Fact): string {
  const label = escaped(sourceLabel(fact));
  const url = fact.url !== undefined && URL.canParse(fact.url) ? new URL(fact.url) : undefined;
  if (url?.protocol !== "https:" || url.username || url.password || url.href.length > MAX_URL_LENGTH) return label;
  // Parsing has encoded spaces and angle brackets, but not the bar that would end the address.
  return `<${escaped(url.href.replaceAll("|", "%7C"))}|${label.replace(/\s+/g, " ")}>`;
}

/** Names come before links, so that no source is lost to another's address and no link is cut in half. */
export function sourcesLine(facts: readonly Fact[], length: number, heading = "Sources"): string {
  const sources = [...new Map(facts.map((fact) => [sourceLabel(fact), fact])).values()];
  const parts = sources.map((fact) => escaped(sourceLabel(fact)));
  const line = (names: readonly string[]): string => `${heading}: ${names.join(BETWEEN)}`;
  for (const [index, fact] of sources.entries()) {
    const link = linkedSource(fact);
    if (line(parts.with(index, link)).length <= length) parts[index] = link;
  }
  return line(parts);
}
