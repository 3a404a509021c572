import { type Block, nodesOf } from "./block-kit/blocks.ts";

const MENTION_TOKEN = /<(?:!(here|channel|everyone)|!subteam\^([A-Z0-9]+)|@([UW][A-Z0-9]+))(?:\|[^>]*)?>/g;
const BARE_BROADCAST = /(?<![\p{L}\p{N}])@(here|channel|everyone)(?![\p{L}\p{N}])/gu;

/** Everyone a message would notify, each once. Where Slack's behaviour is unknown, this assumes that it notifies. */
export function pingTargets(content: { text?: string; blocks?: Block[]; linkNames: boolean }): string[] {
  const { text = "", blocks, linkNames } = content;
  const inBlocks = nodesOf(blocks).flatMap((node) => targetsOfNode(node, linkNames));
  return [...new Set([...targetsInText(text, linkNames), ...inBlocks])];
}

function targetsOfNode(node: Record<string, unknown>, linkNames: boolean): string[] {
  switch (node.type) {
    case "mrkdwn":
      return targetsInText(String(node.text), linkNames || node.verbatim !== true);
    case "markdown":
      return targetsInText(String(node.text), linkNames);
    case "broadcast":
      return [String(node.range)];
    case "user":
      return [String(node.user_id)];
    case "usergroup":
      return [String(node.usergroup_id)];
    default:
      return [];
  }
}

function targetsInText(text: string, bareNamesCount: boolean): string[] {
  const matches = [...text.matchAll(MENTION_TOKEN), ...(bareNamesCount ? text.matchAll(BARE_BROADCAST) : [])];
  return matches.flatMap((match) => match.slice(1).filter(Boolean));
}
