import type { ReactNode } from "react";
import { type Block as DrawnBlock, Message } from "slack-blocks-to-jsx";
import type { Block } from "../../src/local/slack/block-kit/blocks.ts";
import type { TextObject } from "../../src/local/slack/block-kit/elements.ts";
import { targetOf } from "../route.ts";
import { useSession } from "../session.ts";
import { plainLeaves, richTextOf } from "./mrkdwn.ts";

type TextBlock = Omit<Extract<Block, { type: "rich_text" }>, "block_id"> | Extract<Block, { type: "markdown" }>;

export function Words({ text }: { text: TextObject }): ReactNode {
  if (text.type === "mrkdwn") return <Prose block={{ type: "rich_text", elements: richTextOf(text.text) }} />;

  const elements = plainLeaves(text.text);
  if (text.emoji === false || elements.length === 1) return text.text;
  return <Prose block={{ type: "rich_text", elements: [{ type: "rich_text_section", elements }] }} />;
}

/** Formatted text, with its emoji, mentions and dates, drawn by slack-blocks-to-jsx. */
export function Prose({ block }: { block: TextBlock }): ReactNode {
  const { bot, channels, people } = useSession();
  return (
    <Message
      withoutWrapper
      unstyled
      className="prose"
      theme="light"
      name=""
      logo=""
      // The library's types and the local Slack's describe the same JSON, and differ over what is optional.
      blocks={[block as DrawnBlock]}
      data={{ users: [bot, ...people], channels }}
      hooks={{
        link: ({ href, children }) => <Link url={href}>{children}</Link>,
        emoji: (emoji, parse) => (parse(emoji) === emoji.name ? `:${emoji.name}:` : parse(emoji)),
      }}
    />
  );
}

function Link({ url, children }: { url: string; children: ReactNode }): ReactNode {
  const target = targetOf(url, useSession().workspaceUrl);
  if (!target) return children;
  return (
    <a href={target.href} {...(target.external && { target: "_blank", rel: "noreferrer" })}>
      {children}
    </a>
  );
}
