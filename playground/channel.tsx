import type { ReactNode } from "react";
import { Composer } from "./composer.tsx";
import { MessageList } from "./message-list.tsx";
import { goTo, SUPPORT_CHANNEL } from "./route.ts";
import { useSession } from "./session.ts";

export type Channel = { id: string; name: string };

export function ChannelPane({ channel, openTs }: { channel: Channel; openTs: string | undefined }): ReactNode {
  const { act, samples } = useSession();
  const takesTickets = channel.id === SUPPORT_CHANNEL;

  async function say(words: string): Promise<boolean> {
    const [, command, text = ""] = words.match(/^(\/\S*)\s*(.*)$/s) ?? [];
    const { ts, problem } = await act(
      command
        ? { type: "command", channel: channel.id, command, text }
        : { type: "post", channel: channel.id, text: words },
    );
    if (ts) goTo({ channel: channel.id, ts });
    return !problem;
  }

  return (
    <section className="pane channel" aria-label={`#${channel.name}`}>
      <header>
        <h2># {channel.name}</h2>
      </header>
      <MessageList channel={channel.id} openTs={openTs}>
        <div className="intro">
          <h3>This is the start of #{channel.name}</h3>
          {takesTickets && <p>Post a ticket as you would for a colleague. Backline answers in its thread.</p>}
        </div>
      </MessageList>
      <Composer label={`Message #${channel.name}`} samples={takesTickets ? samples : []} onSend={say} />
    </section>
  );
}
