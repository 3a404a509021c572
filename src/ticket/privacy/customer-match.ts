import { emailsIn } from "../../common/emails.ts";
import type { Recorded } from "../events.ts";
import type { Customer, CustomerMatch } from "../intake/index.ts";

const WORD = /[\w-]+/g;

/**
 * Whether the ticket was ever matched to one of these accounts, or a post, a reply or a file ever gave one of these emails
 * or ids. `names` are in lower case.
 */
export function concerns(journal: readonly Recorded[], names: readonly string[]): boolean {
  // A plain word or a bare number would also match tickets that are someone else's.
  const distinct = names.filter((name) => name.includes("@") || (/[a-z]/.test(name) && /[\d_]/.test(name)));
  return journal.some((event) => {
    if (event.type === "CustomerIdentified")
      return accountsShown(event.customer).some(({ id }) => names.includes(id.toLowerCase()));
    const parts =
      event.type === "AttachmentsRead" ? event.readings : [event.type === "ConversationRead" ? wholeOf(event) : event];
    const text = parts.map((part) => ("text" in part ? part.text.toLowerCase() : "")).join("\n");
    return [...emailsIn(text), ...(text.match(WORD) ?? [])].some((word) => distinct.includes(word));
  });
}

/** A choice between accounts stores an email and a payment of each. */
function accountsShown(match: CustomerMatch): Customer[] {
  if (match.status === "several") return match.candidates.filter(({ details }) => details);
  return match.status === "found" ? [match.customer] : [];
}

function wholeOf({ conversation: { text, earlier, notes } }: Recorded & { type: "ConversationRead" }): {
  text: string;
} {
  return { text: [text, earlier, ...notes.map(({ value }) => value)].join("\n") };
}
