import { type ReactNode, useState } from "react";
import type { Attachment } from "../src/local/playground/protocol.ts";
import type { Message } from "../src/local/slack/types.ts";
import { Blocks } from "./blocks/blocks.tsx";
import { Words } from "./blocks/words.tsx";
import { FileList } from "./file-list.tsx";
import { MessageEditor } from "./message-editor.tsx";
import { type MenuItem, MessageMenu } from "./message-menu.tsx";
import { goTo, hrefOf } from "./route.ts";
import { useSession } from "./session.ts";

type Props = { message: Message; ephemeral: boolean; inThread: boolean; open: boolean };

export function MessageRow({ message, ephemeral, inThread, open }: Props): ReactNode {
  const { act, bot, people, user } = useSession();
  const [editingAs, setEditingAs] = useState<string>();
  const { channel, ts, blocks, text } = message;
  const fromBot = ephemeral || message.user === bot.id;
  const deleted = message.subtype === "tombstone";
  const author = fromBot ? bot.name : (people.find(({ id }) => id === message.user)?.name ?? "Someone");
  const replies = inThread ? 0 : Number(message.reply_count ?? 0);

  const menu: MenuItem[] = [
    ...(inThread ? [] : [{ label: "Reply in thread", run: () => goTo({ channel, ts }) }]),
    { label: "Make a ticket", run: () => act({ type: "shortcut", callbackId: "make_ticket", channel, ts }) },
  ];
  if (message.user === user) {
    menu.push(
      { label: "Edit message", run: () => setEditingAs(user) },
      { label: "Delete message", danger: true, run: () => act({ type: "delete", channel, ts }) },
    );
  }

  return (
    <article
      className={`message${ephemeral ? " ephemeral" : ""}${open ? " open" : ""}`}
      aria-label={deleted ? "Deleted message" : author}
      data-ts={ts}
      tabIndex={-1}
    >
      {ephemeral && <p className="only-you">Only visible to you</p>}
      {fromBot ? (
        <img className="avatar" src="/icon.svg" alt="" />
      ) : (
        <span className="avatar" data-user={message.user} aria-hidden="true">
          {deleted ? "" : author[0]}
        </span>
      )}
      <div className="content">
        {!deleted && <Byline author={author} fromBot={fromBot} message={message} />}
        {editingAs === user ? (
          <MessageEditor message={message} onDone={() => setEditingAs(undefined)} />
        ) : blocks ? (
          <Blocks blocks={blocks} onPress={(press) => act({ type: "click", channel, ts, ...press })} />
        ) : (
          <Words text={{ type: "mrkdwn", text }} />
        )}
        <FileList files={(message.files as Attachment[] | undefined) ?? []} />
        {replies > 0 && (
          <a className="replies" href={hrefOf({ channel, ts })}>
            {replies === 1 ? "1 reply" : `${replies} replies`}
          </a>
        )}
      </div>
      {!ephemeral && !deleted && <MessageMenu items={menu} />}
    </article>
  );
}

function Byline({ author, fromBot, message }: { author: string; fromBot: boolean; message: Message }): ReactNode {
  const sent = new Date(Number(message.ts) * 1000);
  return (
    <p className="byline">
      <strong>{author}</strong>
      {fromBot && <span className="app-badge">APP</span>}
      <time dateTime={sent.toISOString()}>{sent.toLocaleTimeString([], { timeStyle: "short" })}</time>
      {!fromBot && message.edited !== undefined && <span className="quiet">(edited)</span>}
    </p>
  );
}
