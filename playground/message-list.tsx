import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { Message } from "../src/local/slack/types.ts";
import { MessageRow } from "./message.tsx";
import { Follower } from "./scrolling.ts";
import { useSession } from "./session.ts";
import { SkipLink } from "./skip-link.tsx";

type Props = { channel: string; threadTs?: string; openTs?: string; children?: ReactNode };

/** A channel's messages, or with `threadTs` a thread's, with the acting person's ephemeral ones among them. */
export function MessageList({ channel, threadTs, openTs, children }: Props): ReactNode {
  const { bot, messages, ephemerals, user } = useSession();
  const belongs = ({ ts, thread_ts = ts, subtype }: Message): boolean =>
    threadTs ? thread_ts === threadTs : thread_ts === ts || subtype === "thread_broadcast";
  const rows = [
    ...messages.map((message) => ({ message, ephemeral: false })),
    ...ephemerals.map((message) => ({ message, ephemeral: true })),
  ]
    .filter(({ message }) => message.channel === channel && belongs(message))
    .sort((a, b) => a.message.ts.localeCompare(b.message.ts));

  const scroller = useRef<HTMLDivElement>(null);
  const follower = useRef<Follower>(undefined);
  useLayoutEffect(() => {
    if (!scroller.current) return;
    follower.current = new Follower(scroller.current);
    return follower.current.watch();
  }, []);
  useLayoutEffect(() => {
    follower.current?.update(
      rows.map(({ message, ephemeral }) => ({
        ts: message.ts,
        version: JSON.stringify([message.text, message.edited]),
        author: ephemeral || message.user === bot.id ? "bot" : message.user === user ? "viewer" : "other",
      })),
    );
  });

  return (
    <>
      <SkipLink />
      <div ref={scroller} className="scroller messages">
        <div role="log">
          {children}
          {rows.map((row) => (
            <MessageRow
              key={row.message.ts}
              {...row}
              inThread={threadTs !== undefined}
              open={row.message.ts === openTs}
            />
          ))}
        </div>
      </div>
    </>
  );
}
