// What happens at the sample company, for the demo and the playground.

import { join } from "node:path";
import { PACKAGE_DIR } from "../common/package.ts";
import type { LocalZendesk } from "../local/helpdesk/local-zendesk.ts";
import { readTicketFile } from "./files/ticket-file.ts";

export async function sampleTickets(file: "tickets" | "outage" = "tickets"): Promise<string[]> {
  return (await readTicketFile(join(PACKAGE_DIR, "sample", `${file}.jsonl`))).map(({ text }) => text);
}

/** A customer writes to the helpdesk. `post` is what an agent then says in Slack: a link, and nothing of the problem. */
export function openHelpdeskTicket(zendesk: LocalZendesk): { id: string; post: string } {
  const { id, url } = zendesk.createTicket({
    subject: "Time zone",
    requester: { name: "Maya Okafor", email: "maya@indigo.example" },
    message: "Hello, we have moved to Chicago. How do we change the time zone that our reports use?",
  });
  return { id, post: `Can you look at this one? ${url}` };
}
