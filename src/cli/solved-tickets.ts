import { SetupError } from "../common/errors.ts";
import { counted } from "../common/words.ts";
import type { HelpdeskMessage, HelpdeskTicket } from "../connectors/helpdesk/helpdesk.ts";
import { readEnvironment } from "./environment.ts";
import type { GoldRow } from "./files/gold-file.ts";
import { helpdeskToRead } from "./helpdesk.ts";
import type { Host } from "./host.ts";

/** The helpdesk's latest solved tickets, as rows for `eval`. */
export async function solvedRows(most: number, desk: string, host: Host): Promise<GoldRow[]> {
  const helpdesk = await helpdeskToRead(await readEnvironment(desk, host));
  host.note(`Reading the last ${counted(most, "solved ticket")}…`);
  const tickets = await helpdesk.solved(most, host.interruption());
  const rows = tickets.flatMap((ticket) => rowOf(ticket, `${helpdesk.system}-${ticket.number}`) ?? []);
  if (rows.length === 0) throw new SetupError("No solved ticket was found in which an agent replied to a customer.");
  if (rows.length < tickets.length)
    host.note(
      `Left out ${counted(tickets.length - rows.length, "ticket")} with no reply from an agent, or too long to read whole.`,
    );
  return rows;
}

/** Only what the customer wrote before any agent answered. Notes and later messages could give the answer away. */
function rowOf({ subject, requester, messages, isCutShort }: HelpdeskTicket, name: string): GoldRow | undefined {
  const spoken = messages.filter(({ isPrivate, from, text }) => !isPrivate && from !== "bot" && text !== "");
  const turnOf = (who: HelpdeskMessage["from"]): string[] => {
    const end = spoken.findIndex(({ from }) => from !== who);
    return spoken.splice(0, end === -1 ? spoken.length : end).map(({ text }) => text);
  };
  // An agent may have started the conversation.
  turnOf("agent");
  const [request, sent] = [turnOf("customer"), turnOf("agent")];
  if (isCutShort || request.length === 0 || sent.length === 0) return undefined;

  const sender = requester.email ?? requester.name;
  const text = [subject.replace(/\s+/g, " "), sender && `From: ${sender}`, request.join("\n\n")]
    .filter(Boolean)
    .join("\n");
  return { name, text, labels: {}, sent };
}
