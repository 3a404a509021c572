import { type ReactNode, useLayoutEffect, useState } from "react";
import { Composer } from "./composer.tsx";
import { draftAt, prependToDraft, takeDraft } from "./drafts.ts";
import { MessageList } from "./message-list.tsx";
import { goTo, SUPPORT_CHANNEL } from "./route.ts";
import { useSession } from "./session.ts";
import { commandIn } from "./slash-command.ts";
import { Stories } from "./stories.tsx";

export type Channel = { id: string; name: string };

export function ChannelPane({ channel, openTs }: { channel: Channel; openTs: string | undefined }): ReactNode {
  const { act, commands, messages, samples, warn } = useSession();
  const takesTickets = channel.id === SUPPORT_CHANNEL;
  // Set from Send until the new message's thread opens. Its ts is known once Slack has taken it.
  const [posting, setPosting] = useState<{ ts?: string }>();
  const postedTs = messages.find(({ ts }) => ts === posting?.ts)?.ts;

  useLayoutEffect(() => {
    if (!postedTs) return;
    const thread = { channel: channel.id, ts: postedTs };
    // What was typed while the thread was opening is meant for the thread, and must not become a second ticket.
    prependToDraft(draftAt(thread), takeDraft(draftAt({ channel: channel.id })));
    setPosting(undefined);
    goTo(thread);
  }, [channel.id, postedTs]);

  async function say(text: string, fileIds: string[]): Promise<boolean> {
    const command = commandIn(text, commands);
    if (command && fileIds.length > 0) {
      warn("A slash command cannot have a file attached.");
      return false;
    }
    if (command) return !(await act({ type: "command", channel: channel.id, ...command })).problem;

    setPosting({});
    const { ts } = await act({ type: "post", channel: channel.id, text, fileIds });
    setPosting(ts ? { ts } : undefined);
    return ts !== undefined;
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
      {takesTickets && <Stories />}
      <Composer
        label={`Message #${channel.name}`}
        place={{ channel: channel.id }}
        held={posting !== undefined}
        samples={takesTickets ? samples : []}
        onSend={say}
      />
    </section>
  );
}
