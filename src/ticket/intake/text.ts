import type { Ticket } from "../state.ts";
import { HELPDESK_FILES } from "./files.ts";

/** The post, and every reply that said something. */
export function wholeText(ticket: Ticket): string {
  const replies = ticket.followUps.flatMap(({ ts, text, substantive }) =>
    substantive ? [text, ...snippetsOn(ticket, ts)] : [],
  );
  const { earlier } = ticket.conversation ?? {};
  const besides = [
    earlier && `[Earlier in the conversation, as context]\n${earlier}`,
    ...agentsWords(ticket).map((words) => `[The support agent adds]\n${words}`),
  ];
  return [ticket.text, ...snippetsOn(ticket, null), ...besides, ...replies].filter(Boolean).join("\n\n");
}

/** What a person wrote beside their link to a helpdesk ticket, if anything. */
export function agentsWords({ postText, author }: Pick<Ticket, "postText" | "author">): string[] {
  const words = author === null ? "" : (postText ?? "").replace(/\(?https?:\/\/\S+/g, "").trim();
  return words === "" ? [] : [words];
}

/** A file that was shared twice counts where it first appeared. */
export function snippetsOn({ attachments }: Ticket, ts: string | null): string[] {
  return attachments.flatMap(({ replyTs, file, reading }, index) => {
    const first = attachments.findIndex((other) => other.file.id === file.id) === index;
    return first && (replyTs === HELPDESK_FILES ? null : replyTs) === ts && reading?.kind === "text"
      ? [reading.text]
      : [];
  });
}
