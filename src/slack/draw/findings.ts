import type { KnownBlock } from "@slack/types";
import { capitalised } from "../../common/words.ts";
import type { TrackedAction } from "../../ticket/actions/index.ts";
import type { Fact } from "../../ticket/facts/index.ts";
import { type Answer, describeTracked, type Finding } from "../../ticket/views/index.ts";
import { escaped } from "../mrkdwn.ts";
import { blockquote, bullets, context, inline, section } from "./blocks.ts";
import { sourcesLine } from "./sources.ts";

// Slack refuses a message near 13,000 characters or 50 blocks, so each part has a share.
const LENGTH = { findings: 3_600, actions: 600, notChecked: 900, closest: 1_800 };
const MAX_FINDINGS = 14;

export function actionsBlocks(actions: readonly TrackedAction[]): KnownBlock[] {
  return actions.length > 0 ? [section(bullets(actions.map(describeTracked)).join("\n"), LENGTH.actions)] : [];
}

/** What the specialists found, and what they could not look at. A passage that the draft quotes is not shown twice. */
export function findingsBlocks({ findings: all, notChecked, draft, closest }: Answer, passages = true): KnownBlock[] {
  const findings = all.slice(0, MAX_FINDINGS);
  const blocksOf = ({ specialist, recommendation, facts }: Finding): KnownBlock[] => {
    const lead = `*${capitalised(specialist)}:* ${inline(recommendation)}`;
    return factsBlocks(lead, facts, {
      length: Math.floor(LENGTH.findings / findings.length),
      quotes: (passage) => passages && !draft?.includes(passage),
    });
  };
  return [
    ...findings.flatMap(blocksOf),
    ...(closest.length > 0
      ? [section(sourcesLine(closest, LENGTH.closest, "*Closest articles*"), LENGTH.closest)]
      : []),
    ...(notChecked.length > 0 ? [section(`:warning: ${escaped(notChecked.join(" "))}`, LENGTH.notChecked)] : []),
  ];
}

/** Records in full, and the best passage if wanted. The sources are never cut off by them. */
export function factsBlocks(
  lead: string,
  facts: readonly Fact[],
  { length, quotes }: { length: number; quotes(passage: string): boolean },
): KnownBlock[] {
  const room = Math.floor(length / 3);
  const sources = sourcesLine(facts, room);
  const sourcesLength = Math.min(sources.length, room);
  const records = facts.filter(({ article }) => !article).map(({ value }) => value);
  const best = facts.find(({ article }) => article);
  const passage = best?.quote ?? best?.value;
  const quote = passage && quotes(passage) ? [blockquote(passage)] : [];
  return [
    section([lead, ...bullets(records), ...quote].join("\n"), length - sourcesLength),
    ...(facts.length > 0 ? [context(sources, sourcesLength)] : []),
  ];
}
