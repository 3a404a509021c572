import { withoutEmails } from "./emails.ts";

/** The ids of records in a text, such as INV-1042 and cus_9f2, in lower case. */
export function idsIn(text: string): string[] {
  const words = withoutEmails(text)
    .toLowerCase()
    .split(/[^\w-]+/);
  return [...new Set(words.filter((word) => word.startsWith("cus_") || (/^[a-z]+[-_]/.test(word) && /\d/.test(word))))];
}
