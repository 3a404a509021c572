import type { KnownBlock } from "@slack/types";
import { type Answer, type Finding, sourceLabel } from "../ticket/answer.ts";
import type { Conflict } from "../ticket/board.ts";
import { describeAction } from "../ticket/report.ts";
import { capitalised, listed } from "../ticket/words.ts";
import { blockquote, bullets, context, section } from "./blocks.ts";
import { escaped } from "./mrkdwn.ts";

// Slack refuses a message near 13,000 characters or 50 blocks, so each part has a share.
const LENGTH = { findings: 3_600, actions: 600, conflicts: 1_500, notChecked: 500 };
const MAX_FINDINGS = 16;

/** What the specialists found, with the decision that it calls for first. */
export function findingsBlocks(answer: Answer, conflicts: readonly Conflict[]): KnownBlock[] {
  const { actions, notChecked, draft } = answer;
  const findings = answer.findings.slice(0, MAX_FINDINGS);
  const listing = (title: string, lines: string[], length: number): KnownBlock[] =>
    lines.length > 0 ? [section([`*${title}*`, ...lines].join("\n"), length)] : [];

  return [
    ...listing("Where they disagree", bullets(conflicts.flatMap(sidesOf)), LENGTH.conflicts),
    ...listing("Proposed, not carried out", bullets(actions.map(describeAction)), LENGTH.actions),
    ...findings.flatMap((finding) => findingBlocks(finding, draft, Math.floor(LENGTH.findings / findings.length))),
    ...(notChecked.length > 0 ? [section(`:warning: ${escaped(notChecked.join(" "))}`, LENGTH.notChecked)] : []),
  ];
}

function sidesOf({ sides }: Conflict): string[] {
  return sides.map(({ specialists, says }) => `${capitalised(listed(specialists))}: ${says}`);
}

function findingBlocks(
  { specialist, recommendation, facts }: Finding,
  draft: string | null,
  length: number,
): KnownBlock[] {
  const sources = [...new Set(facts.map(sourceLabel))].map(escaped).join(" · ");
  const sourcesLength = Math.min(sources.length + 10, Math.floor(length / 3));
  const records = facts.filter(({ article }) => !article).map(({ value }) => value);
  // One passage keeps the card short. It is left out when the draft below already quotes it.
  const passage = facts.find(({ article }) => article)?.value;
  const quote = passage && !draft?.includes(passage) ? [blockquote(passage)] : [];

  const body = [`*${capitalised(specialist)}:* ${escaped(recommendation)}`, ...bullets(records), ...quote];
  return [
    section(body.join("\n"), length - sourcesLength),
    ...(facts.length > 0 ? [context(`Sources: ${sources}`, sourcesLength)] : []),
  ];
}
