import { BILLING_TASK } from "../support/model.ts";
import { SAMPLE_ACCOUNTS } from "../support/stripe/objects.ts";

// What each ticket of the run is, by its number. The pattern repeats every hundred.

export const isMoney = (n: number) => n % 10 === 0;
/** Its model spends until it is stopped. */
export const isGreedy = (n: number) => n % 50 === 7;
/** Its specialist's model never comes back. */
export const isUnlucky = (n: number) => n % 50 === 17;
export const reportsOutage = (n: number) => n % 20 === 9;
/** It is in Zendesk, and Slack has only a card. */
export const isInHelpdesk = (n: number) => n % 10 === 5 || n % 50 === 20 || n % 50 === 40;
export const isEdited = (n: number) => n % 5 === 1;
export const isRepliedTo = (n: number) => n % 10 === 4;
export const isDeleted = (n: number) => n % 10 === 3;

/** Each request for money has a copy of Acme to itself, but for one pair in five. */
export const accountOf = (n: number) => (n % 50 === 10 ? n - 10 : n);
/** Two accounts in four get a credit and an ending at the period's end, in place of a refund and one now. */
export const getsCredit = (account: number) => account % 50 >= 30;

export function accountsFor(numbers: number[]) {
  return [...new Set(numbers.filter(isMoney).map(accountOf))].map((n) =>
    JSON.parse(
      JSON.stringify(SAMPLE_ACCOUNTS[0])
        .replaceAll("acme", `acme${n}x`)
        .replaceAll("INV-", `INV-${n + 1}`),
    ),
  );
}

export const emailOf = (n: number) => (isMoney(n) ? `billing@acme${accountOf(n)}x.example` : `pat@shop${n}.example`);

/** Its words once every edit has been made. */
export function textOf(n: number) {
  if (isMoney(n)) return `#${n} ${emailOf(n)}: ${BILLING_TASK}`;
  if (reportsOutage(n)) return `#${n} ${emailOf(n)}: the dashboard is down, every page gives a 503 error`;
  return `#${n} How do I change the status filter of an order export?`;
}

export const numberIn = (text: string) => Number(/#(\d+) /.exec(text)?.[1]);
