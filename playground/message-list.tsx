import type { ReactNode } from "react";
import type { Message } from "../src/local/slack/types.ts";
import { MessageRow } from "./message.tsx";
import { useSession } from "./session.ts";

type Props = { channel: string; threadTs?: string; openTs?: string; children?: ReactNode };

/** A channel's messages, or with `threadTs` a thread's, with the acting person's ephemeral ones among them. */
export function MessageList({ channel, threadTs, openTs, children }: Props): ReactNode {
  const { messages, ephemerals } = useSession();
  const belongs = ({ ts, thread_ts = ts, subtype }: Message): boolean =>
    threadTs ? thread_ts === threadTs : thread_ts === ts || subtype === "thread_broadcast";
  const rows = [
    ...messages.map((message) => ({ message, ephemeral: false })),
    ...ephemerals.map((message) => ({ message, ephemeral: true })),
  ]
    .filter(({ message }) => message.channel === channel && belongs(message))
    .sort((a, b) => a.message.ts.localeCompare(b.message.ts));

  return (
    <div className="scroller messages">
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
  );
}
