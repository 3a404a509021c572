import { emailsIn } from "../../common/emails.ts";
import { idsIn } from "../../common/ids.ts";
import type { Ticket } from "../state.ts";

/** What code finds a customer by: an email, or an id such as cus_9f2 or INV-1042. */
function cluesOf(text: string): string[] {
  return [...emailsIn(text), ...idsIn(text)];
}

/**
 * An app edits its post to show a new status or assignee, which is no news unless the customer may have changed. On what
 * was taken for no request it is news, since "solved" can become "reopened".
 */
export function isNews({ noRequest }: Ticket, was: string, is: string, byApp: boolean): boolean {
  if (byApp && noRequest === null) {
    const kept = new Set(cluesOf(is));
    return cluesOf(was).some((clue) => !kept.has(clue));
  }
  const bare = (words: string): string => words.toLowerCase().replace(/[\s*_~`]+/g, "");
  return bare(is) !== bare(was);
}
