import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { Message } from "../src/local/slack/types.ts";
import { unescaped } from "./blocks/mrkdwn.ts";
import { submitOnEnter } from "./composer.tsx";
import { useSession } from "./session.ts";

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

export function MessageEditor({ message, onDone }: { message: Message; onDone(): void }): ReactNode {
  const { act } = useSession();
  const [text, setText] = useState(unescaped(message.text));

  async function save(): Promise<void> {
    if (!text.trim()) return;
    const { problem } = await act({ type: "edit", channel: message.channel, ts: message.ts, text });
    if (!problem) onDone();
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    submitOnEnter(event);
    if (event.key !== "Escape") return;
    event.preventDefault();
    onDone();
  }

  return (
    <form
      className="editor"
      onSubmit={(event) => {
        event.preventDefault();
        void save();
      }}
    >
      <textarea
        ref={focusAtEnd}
        aria-label="Edit message"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <button type="button" className="button" onClick={onDone}>
        Cancel
      </button>
      <button type="submit" className="button primary" disabled={!text.trim()}>
        Save
      </button>
    </form>
  );
}
