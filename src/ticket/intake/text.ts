import type { Ticket } from "../state.ts";

/** The post, and every reply that said something. */
export function wholeText(ticket: Ticket): string {
  const replies = ticket.followUps.flatMap(({ ts, text, substantive }) =>
    substantive ? [text, ...snippetsOn(ticket, ts)] : [],
  );
  return [postText(ticket), ...replies].join("\n\n");
}

/** The post, with the text files that came with it. */
function postText(ticket: Ticket): string {
  return [ticket.text, ...snippetsOn(ticket, null)].join("\n\n");
}

/** A file that was shared twice counts where it first appeared. */
export function snippetsOn({ attachments }: Ticket, ts: string | null): string[] {
  return attachments.flatMap(({ replyTs, file, reading }, index) => {
    const first = attachments.findIndex((other) => other.file.id === file.id) === index;
    return first && replyTs === ts && reading?.kind === "text" ? [reading.text] : [];
  });
}
