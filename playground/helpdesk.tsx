import { type ReactNode, useState } from "react";
import type { HelpdeskTicket } from "../src/local/playground/inspection.ts";
import { useSession } from "./session.ts";

/** The linked ticket as an agent sees it in the helpdesk, where they can answer the customer. */
export function Helpdesk({ ticket }: { ticket: HelpdeskTicket }): ReactNode {
  const { act } = useSession();
  const { id, subject, comments, draft } = ticket;
  const [text, setText] = useState("");

  async function send(): Promise<void> {
    setText("");
    if ((await act({ type: "replyInHelpdesk", id, text })).problem) setText(text);
  }

  return (
    <section className="helpdesk" aria-label="Zendesk">
      <h3>
        Zendesk #{id} <span>a local stand-in</span>
      </h3>
      <p>{subject}</p>
      <ul>
        {comments.map((comment) => (
          <li key={comment.id} className={comment.isPublic ? undefined : "private"}>
            <p className="quiet">
              {comment.author} · {comment.isPublic ? "public" : "private note"}
            </p>
            <p>{comment.text}</p>
          </li>
        ))}
      </ul>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void send();
        }}
      >
        <textarea
          aria-label="Answer the customer"
          placeholder="Answer the customer"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <button type="button" className="button" disabled={!draft} onClick={() => setText(draft ?? "")}>
          Use the draft
        </button>
        <button type="submit" className="button primary" disabled={!text.trim()}>
          Send reply
        </button>
      </form>
    </section>
  );
}
