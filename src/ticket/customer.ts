import { listed } from "./words.ts";

export interface Customer {
  id: string;
  name: string;
}

/** What code found when it looked for the ticket's customer. No model takes part in this. */
export type CustomerMatch =
  | { status: "found"; customer: Customer }
  | { status: "several"; candidates: Customer[] }
  | { status: "unnamed" | "unknown" | "lookup_failed" | "no_records" };

/** Why the account was not checked, or nothing when it was. */
export function accountGap(match: CustomerMatch): string | undefined {
  const gap = (why: string): string => `The account was not checked: ${why}.`;
  switch (match.status) {
    case "found":
      return undefined;
    case "several":
      return gap(`the ticket matches ${listed(match.candidates.map(({ name }) => name))}`);
    case "unnamed":
      return gap("the ticket gives no email, customer id or invoice id");
    case "unknown":
      return gap("no account matches the email or id in the ticket");
    case "lookup_failed":
      return gap("the billing records could not be read");
    case "no_records":
      return gap("this desk has no billing records connected");
  }
}

/** How an account is offered to a person who must choose between several. */
export function accountChoice({ name, id }: Customer): string {
  return `${name} (${id})`;
}
