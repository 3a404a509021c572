import type { BillingConnector, Clues } from "../connectors/records.ts";
import type { CustomerMatch } from "../ticket/customer.ts";
import { EMAIL, withoutEmails } from "../ticket/words.ts";

/** Ids differ between billing systems, so any word with a digit or an underscore may be one. */
const WORD = /[\p{L}\p{N}](?:[\w-]*[\p{L}\p{N}])?/gu;
const MAX_CLUES = 50;

function cluesIn(text: string): Clues {
  const emails = (text.match(EMAIL) ?? []).map((email) => email.toLowerCase());
  const words = withoutEmails(text).match(WORD) ?? [];
  const idLike = words.filter((word) => word.length >= 5 && /[\d_]/.test(word));
  // Bare numbers go last, so that a pasted list of orders cannot crowd out an invoice id.
  const ids = [...idLike.filter((word) => /\D/.test(word)), ...idLike];
  return { emails: [...new Set(emails)].slice(0, MAX_CLUES), ids: [...new Set(ids)].slice(0, MAX_CLUES) };
}

/** Throws when the lookup fails. */
export async function findCustomer(text: string, billing: BillingConnector | undefined): Promise<CustomerMatch> {
  if (!billing) return { status: "no_records" };

  const clues = cluesIn(text);
  const [customer, ...others] = clues.emails.length + clues.ids.length > 0 ? await billing.findCustomers(clues) : [];
  if (customer) {
    return others.length > 0 ? { status: "several", candidates: [customer, ...others] } : { status: "found", customer };
  }
  const named = clues.emails.length > 0 || clues.ids.some((id) => /^[a-z]+[-_]\w*\d|^cus_/i.test(id));
  return { status: named ? "unknown" : "unnamed" };
}
