import { clipped } from "../common/words.ts";

/** The target is kept as well as the label, since a customer's address may be only in the target. */
export function linkText(url: string, label: string | undefined): string {
  const target = url.replace(/^(mailto|tel):/, "");
  return !label || label === url || label === target ? target : `${label} (${target})`;
}

/** Slack's mrkdwn as the words that a person saw. */
export function decode(mrkdwn: string): string {
  return mrkdwn
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label: string | undefined) => tokenText(target, label))
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}

function tokenText(target: string, label: string | undefined): string {
  if (target.startsWith("@")) return label ? `@${label}` : target;
  if (target.startsWith("#")) return label ? `#${label}` : target;
  if (target.startsWith("!")) return label ?? `@${target.slice(1)}`;
  return linkText(target, label);
}

/** Without this, `<!channel>` in a customer's or a model's words would ping everyone. */
export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Slack's limits count escaped characters, so cutting comes after escaping and must not split an entity. */
export function fitted(mrkdwn: string, length: number): string {
  return mrkdwn.length <= length ? mrkdwn : clipped(mrkdwn, length).replace(/&[a-z]*…$/, "…");
}
