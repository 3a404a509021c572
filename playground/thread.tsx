import type { ReactNode } from "react";
import type { Channel } from "./channel.tsx";
import { Composer } from "./composer.tsx";
import { MessageList } from "./message-list.tsx";
import { goTo } from "./route.ts";
import { useSession } from "./session.ts";

export function ThreadPane({ channel, ts }: { channel: Channel; ts: string }): ReactNode {
  const { act, warn } = useSession();

  async function reply(text: string): Promise<boolean> {
    if (text.startsWith("/")) {
      warn("As in Slack, a slash command does not work in a thread. Type it in the channel.");
      return false;
    }
    const { problem } = await act({ type: "post", channel: channel.id, text, threadTs: ts });
    return !problem;
  }

  return (
    <section className="pane thread" aria-label="Thread">
      <header>
        <h2>Thread</h2>
        <span className="quiet">#{channel.name}</span>
        <button type="button" className="icon" aria-label="Close thread" onClick={() => goTo({ channel: channel.id })}>
          ×
        </button>
      </header>
      <MessageList channel={channel.id} threadTs={ts} />
      <Composer label="Reply" onSend={reply} />
    </section>
  );
}
