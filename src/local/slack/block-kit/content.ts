import { z } from "zod";
import { type Answer, type Arguments, Flag } from "../api/arguments.ts";
import { pingTargets } from "../pings.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import type { Metadata } from "../types.ts";
import { type Block, MessageBlocks, textLength } from "./blocks.ts";
import { LIMITS } from "./limits.ts";

export type Content = { text?: string; blocks?: Block[]; pingTargets: string[] };

// Refused rather than dropped, so that a test cannot pass on content that nobody checked.
const notImitated = z.never("the local Slack does not imitate this argument").optional();

const ContentArguments = z.object({
  text: z.string().optional(),
  link_names: Flag,
  parse: z.string().optional(),
  attachments: notImitated,
  markdown_text: notImitated,
});

const MetadataArgument = z.object({
  event_type: z.string().regex(/^[\w-]+$/),
  event_payload: z.record(z.string(), z.unknown()),
});

/** What a message from the app says, if Slack would accept it. */
export function contentOf(args: Arguments): Content {
  const { text, link_names, parse } = parseOrRefuse(ContentArguments, args);
  const blocks = blocksOf(args.blocks);
  if (!text && !blocks) throw new Refusal("no_text");

  return { text, blocks, pingTargets: pingTargets({ text, blocks, linkNames: link_names || parse === "full" }) };
}

/** Bad metadata does not fail a call: Slack leaves it out and adds a warning to its answer. */
export function metadataOf(args: Arguments): { metadata?: Metadata; warning?: Answer } {
  if (args.metadata === undefined) return {};
  const metadata = MetadataArgument.safeParse(args.metadata).data;
  if (metadata) return { metadata };

  const warning = "invalid_metadata_schema";
  const messages = ["[WARN] metadata was ignored: it needs an event_payload and an event_type of [A-Za-z0-9_-]"];
  return { warning: { warning, response_metadata: { warnings: [warning], messages } } };
}

function blocksOf(argument: unknown): Block[] | undefined {
  if (argument === undefined) return undefined;
  if (!Array.isArray(argument)) throw new Refusal("invalid_blocks_format");

  const blocks = parseOrRefuse(MessageBlocks, argument, "invalid_blocks", "blocks");
  if (textLength(blocks) > LIMITS.message.blockText) throw new Refusal("msg_blocks_too_long");
  return blocks.length > 0 ? blocks : undefined;
}
