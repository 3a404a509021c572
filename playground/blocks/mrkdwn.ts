import type { Leaf, RichTextPart } from "../../src/local/slack/block-kit/rich-text.ts";

type Style = Extract<Leaf, { type: "text" }>["style"];

const EMPHASIS: Record<string, Style> = { "*": { bold: true }, _: { italic: true }, "~": { strike: true } };
const QUOTE_MARK = /^(?:>|&gt;) ?/gm;
const QUOTED_LINES = /(?:^|\n)((?:>|&gt;).*(?:\n(?:>|&gt;).*)*)\n?/;
const EMOJI = /(?<![\p{L}\p{N}]):(?<emoji>[a-z0-9_+-]+):/u;
const INLINE = new RegExp(
  [
    /`(?<code>[^`\n]+)`/.source,
    /<(?<target>[^<>|]+)(?:\|(?<label>[^<>]*))?>/.source,
    EMOJI.source,
    // A marker counts only at the edge of a word, which spares snake_case and 2 * 3, and never inside a <token>.
    /(?<![\p{L}\p{N}])(?<marker>[*_~])(?=\S)(?<inner>(?:<[^<>]*>|[^<\n])+?)(?<=\S)\k<marker>(?![\p{L}\p{N}])/u.source,
  ].join("|"),
  "gu",
);

export function unescaped(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/**
 * slack-blocks-to-jsx draws rich text well, but not mrkdwn: it leaves `verbatim` text unformatted, and it formats
 * plain_text. So both reach it as rich text.
 */
export function richTextOf(mrkdwn: string): RichTextPart[] {
  // Splitting on a pattern with one group leaves the captures at the odd positions.
  return mrkdwn.split(/\n?```\n?([\s\S]+?)\n?```\n?/).flatMap((part, index): RichTextPart[] => {
    if (index % 2 === 1) return [{ type: "rich_text_preformatted", elements: textLeaves(part) }];
    return part.split(QUOTED_LINES).flatMap((lines, position): RichTextPart[] => {
      if (position % 2 === 1) return [{ type: "rich_text_quote", elements: leavesOf(lines.replace(QUOTE_MARK, "")) }];
      return lines ? [{ type: "rich_text_section", elements: leavesOf(lines) }] : [];
    });
  });
}

/** Plain text has emoji and nothing else. */
export function plainLeaves(text: string): Leaf[] {
  return text
    .split(EMOJI)
    .map((part, index) => (index % 2 === 1 ? { type: "emoji", name: part } : { type: "text", text: part }));
}

function leavesOf(mrkdwn: string, style?: Style): Leaf[] {
  const leaves: Leaf[] = [];
  let position = 0;
  for (const match of mrkdwn.matchAll(INLINE)) {
    leaves.push(...textLeaves(mrkdwn.slice(position, match.index), style));
    position = match.index + match[0].length;

    const { code, target, label, emoji, marker = "", inner = "" } = match.groups ?? {};
    if (code) leaves.push(...textLeaves(code, { ...style, code: true }));
    else if (target) leaves.push({ ...tokenLeaf(unescaped(target), label && unescaped(label)), style });
    else if (emoji) leaves.push({ type: "emoji", name: emoji });
    else leaves.push(...leavesOf(inner, { ...style, ...EMPHASIS[marker] }));
  }
  return [...leaves, ...textLeaves(mrkdwn.slice(position), style)];
}

function textLeaves(text: string, style?: Style): Leaf[] {
  return text ? [{ type: "text", text: unescaped(text), style }] : [];
}

function tokenLeaf(target: string, label: string | undefined): Leaf {
  if (target.startsWith("@")) return { type: "user", user_id: target.slice(1) };
  if (target.startsWith("#")) return { type: "channel", channel_id: target.slice(1) };
  if (!target.startsWith("!")) return { type: "link", url: target, text: label || target };

  const [kind, argument = "", format = ""] = target.slice(1).split("^");
  if (kind === "here" || kind === "channel" || kind === "everyone") return { type: "broadcast", range: kind };
  if (kind === "subteam") return { type: "usergroup", usergroup_id: argument };
  if (kind === "date" && /^\d{1,11}$/.test(argument)) {
    return { type: "date", timestamp: Number(argument), format, fallback: label };
  }
  return { type: "text", text: label ?? target };
}
