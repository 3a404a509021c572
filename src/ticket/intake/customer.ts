import { z } from "zod";
import { clipped, listed } from "../../common/words.ts";

const Customer = z.object({
  id: z.string(),
  name: z.string(),
  /** What tells it from other accounts, when a person may have to choose or confirm it. */
  details: z.string().optional(),
});
export type Customer = z.infer<typeof Customer>;

/** None proves whose account it is: anyone can write a name or another's address, and a domain has many mailboxes. */
const Guess = z.enum(["name", "domain", "mention"]);
export type Guess = z.infer<typeof Guess>;

/** What code found when it looked for the ticket's customer. No model takes part in this. */
export const CustomerMatch = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("found"),
    customer: Customer,
    /** Removed, and `confirmed` set, when a person says that this is the account. */
    guessedFrom: Guess.optional(),
    confirmed: z.literal(true).optional(),
  }),
  z.object({
    status: z.literal("several"),
    candidates: z.array(Customer),
    guessedFrom: Guess.optional(),
    /** The reply that put the account in doubt, if one did. */
    namedIn: z.string().optional(),
  }),
  z.object({ status: z.literal("ruled_out"), id: z.string() }),
  z.object({ status: z.enum(["unnamed", "unknown", "lookup_failed", "no_records"]) }),
]);
export type CustomerMatch = z.infer<typeof CustomerMatch>;

export const GUESS_WORDS: Record<Guess, string> = {
  name: "company name",
  domain: "email domain",
  mention: "a mention from someone who is not on the account",
};

/** The account that the ticket is being answered from, whether or not a person has confirmed it. */
export function customerOf({ customer: match }: { customer: CustomerMatch | null }): Omit<Customer, "details"> | null {
  return match?.status === "found" ? { id: match.customer.id, name: match.customer.name } : null;
}

/** Why the account was not checked or may be the wrong one, or nothing when it was checked. */
export function accountGap(match: CustomerMatch): string | undefined {
  const gap = (why: string): string => `The account was not checked: ${why}.`;
  switch (match.status) {
    case "found":
      return (
        match.guessedFrom &&
        `${match.customer.name} was matched by ${GUESS_WORDS[match.guessedFrom]} only, and nobody has confirmed the account.`
      );
    case "several": {
      const names = match.candidates.map(({ name }) => name);
      return gap(
        `the ticket matches ${listed(new Set(names).size < names.length ? match.candidates.map(named) : names)}`,
      );
    }
    case "ruled_out":
      return gap("a person said that the one matched is not the customer's. Reply with their email or id");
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

function named({ name, id }: Customer): string {
  return `${name} (${id})`;
}

/** The most that `ask_human` takes for a choice. */
const CHOICE_LENGTH = 200;

/** How an account is offered to a person who must choose or confirm it. */
export function accountChoice(customer: Customer): string {
  if (!customer.details) return named(customer);
  return clipped(`${named({ ...customer, name: clipped(customer.name, 60) })}: ${customer.details}`, CHOICE_LENGTH);
}

/** Whether an answer is exactly this account. */
export function picks(answer: string, customer: Customer): boolean {
  const forms = [accountChoice(customer), named(customer), customer.name, customer.id];
  return forms.some((form) => form.toLowerCase() === answer.toLowerCase());
}
