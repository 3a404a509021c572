const CODE = /```\n?([\s\S]*?)\n?```|`([^`\n]+)`/g;
const TOKEN = /<([^<>|]+)(?:\|([^<>]*))?>/g;
const MARKDOWN_LINK = /\[([^\]\n]+)\]\(([^)\s]+)\)/g;
const MARKDOWN_ESCAPE = /\\([!-/:-@[-`{-~])/g;
// A marker counts only at the edge of a word, which spares snake_case and 2 * 3.
const MRKDWN_EMPHASIS = /(?<![\p{L}\p{N}])([*_~])(?=\S)(.+?)(?<=\S)\1(?![\p{L}\p{N}])/gu;
const MARKDOWN_EMPHASIS = /(?<![\p{L}\p{N}])(\*\*|__|~~|[*_])(?=\S)(.+?)(?<=\S)\1(?![\p{L}\p{N}])/gu;

export function plainFromMrkdwn(mrkdwn: string): string {
  const { keep, restore } = safekeeping();
  const prose = mrkdwn
    .replace(TOKEN, (_, target: string, label?: string) => keep(tokenText(target, label)))
    .replace(CODE, (_, block?: string, span?: string) => keep(block ?? span ?? ""));
  return decodeEntities(restore(withoutEmphasis(prose, MRKDWN_EMPHASIS)));
}

export function plainFromMarkdown(markdown: string): string {
  const { keep, restore } = safekeeping();
  const prose = markdown
    .replace(/^```\w+$/gm, "```")
    .replace(CODE, (_, block?: string, span?: string) => keep(block ?? span ?? ""))
    .replace(MARKDOWN_ESCAPE, (_, character: string) => keep(character))
    .replace(MARKDOWN_LINK, (_, label: string, url: string) => keep(linkText(url, label)))
    .replace(/^#{1,6} +/gm, "")
    .replace(/^( *)[-*+] +/gm, "$1• ");
  return decodeEntities(restore(withoutEmphasis(prose, MARKDOWN_EMPHASIS)));
}

/** A terminal cannot hide an address behind a label, so both are shown. */
export function linkText(url: string, label?: string): string {
  const address = url.replace(/^mailto:/, "");
  return label && label !== address ? `${label} (${address})` : address;
}

export function decodeEntities(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

function tokenText(target: string, label?: string): string {
  if (target.startsWith("!date^")) return label ?? target;
  if (target.startsWith("!subteam^")) return label ?? target.replace("!subteam^", "@");
  if (target.startsWith("!")) return `@${target.slice(1)}`;
  if (/^[@#]/.test(target)) return label ? target.charAt(0) + label : target;
  return linkText(target, label);
}

function withoutEmphasis(text: string, emphasis: RegExp): string {
  return text.replace(emphasis, (_, _marker: string, inner: string) => withoutEmphasis(inner, emphasis));
}

/** Swaps code and links for private-use placeholders, so that the markers inside them survive. */
function safekeeping(): { keep: (text: string) => string; restore: (text: string) => string } {
  const kept: string[] = [];
  const restore = (text: string): string => text.replace(/\uE000(\d+)\uE001/g, (all, index) => kept[index] ?? all);
  return { keep: (text) => `\uE000${kept.push(restore(text)) - 1}\uE001`, restore };
}
