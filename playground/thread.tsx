import { type ReactNode, useLayoutEffect } from "react";
import type { Channel } from "./channel.tsx";
import { Composer } from "./composer.tsx";
import { focusComposerUnlessTouch } from "./focus.ts";
import { MessageList } from "./message-list.tsx";
import { goTo } from "./route.ts";
import { useSession } from "./session.ts";
import { commandIn } from "./slash-command.ts";

type Props = { channel: Channel; ts: string; inspecting: boolean; onInspect(shown: boolean): void };

export function ThreadPane({ channel, ts, inspecting, onInspect }: Props): ReactNode {
  const { act, commands, warn } = useSession();
  useLayoutEffect(focusComposerUnlessTouch, []);

  async function reply(text: string, fileIds: string[]): Promise<boolean> {
    if (commandIn(text, commands)) {
      warn("As in Slack, a slash command does not work in a thread. Type it in the channel.");
      return false;
    }
    const { problem } = await act({ type: "post", channel: channel.id, text, fileIds, threadTs: ts });
    return !problem;
  }

  return (
    <section className="pane thread" aria-label="Thread">
      <header>
        <h2>Thread</h2>
        <span className="quiet">#{channel.name}</span>
        <button
          type="button"
          className="button inspect"
          aria-expanded={inspecting}
          onClick={() => onInspect(!inspecting)}
        >
          Behind the scenes
        </button>
        <button type="button" className="icon" aria-label="Close thread" onClick={() => goTo({ channel: channel.id })}>
          ×
        </button>
      </header>
      <MessageList channel={channel.id} threadTs={ts} />
      <Composer label="Reply" place={{ channel: channel.id, ts }} onSend={reply} />
    </section>
  );
}
