import { z } from "zod";
import { formatDay } from "../../common/dates.ts";
import { counted } from "../../common/words.ts";
import type { Invoice } from "../../ticket/actions/index.ts";
import { type Evidence, given, type Tool } from "../tool.ts";
import { allowanceFor } from "./account.ts";
import { type BilledAccount, doubleCharges } from "./double-charges.ts";
import { accountFact, invoiceEvidence, isNamedIn } from "./evidence.ts";
import { invoiceFilter } from "./invoice-filter.ts";

const INVOICES_SHOWN = 6;
const MATCHES_SHOWN = 15;
const OLDER_REFUNDS_SHOWN = 3;

export const getInvoices: Tool = {
  name: "get_invoices",
  description: `The customer's invoices. With no input: the latest ${INVOICES_SHOWN}, any that the ticket names, and a check for duplicate charges. Give filters to find others: when only a count comes back, none matched.`,
  input: z.strictObject({
    number: z.string().optional().describe("An invoice number, or part of one."),
    from: z.string().optional().describe("The earliest date, such as 2025-12-01."),
    to: z.string().optional().describe("The latest date."),
    amount: z.number().optional().describe("The total, in whole units such as 149 or 24.5."),
  }),
  subject: "invoices",
  connector: "billing",
  needsCustomer: true,
  proposes: true,
  prefetch: () => [{}],
  async run(input, context) {
    const [billing, id] = [given(context.connectors.billing), given(context.customerId)];
    const filter = invoiceFilter(input, context.timeZone);
    const [invoices, subscriptions, allowance] = await Promise.all([
      billing.invoices(id),
      billing.subscriptions(id),
      allowanceFor(billing, id, context),
    ]);
    const account = { billing, id, invoices, subscriptions: subscriptions.records, allowance };
    if (filter) return matchingInvoices(filter, account);

    const { records, cutOff } = invoices;
    const refunded = records.filter(({ refunded }) => refunded.minor > 0).slice(0, OLDER_REFUNDS_SHOWN);
    const shown = records.filter(
      (invoice, index) =>
        index < INVOICES_SHOWN ||
        refunded.includes(invoice) ||
        isNamedIn(context.task, [invoice.id, ...(invoice.aliases ?? [])]),
    );
    const doubles = await doubleCharges(account, context.policies);
    const gap = [
      cutOff && `Only the account's latest ${counted(records.length, "invoice")} could be checked.`,
      ...doubles.gaps,
    ]
      .filter(Boolean)
      .join(" ");
    return [
      ...doubles.evidence,
      ...shown.map((invoice, index) => invoiceEvidence(invoice, allowance, index === 0)),
      ...(gap ? [{ fact: accountFact(billing, id, "more-invoices", gap), gap }] : []),
    ];
  },
};

function matchingInvoices(
  matches: (invoice: Invoice) => boolean,
  { billing, id, invoices, allowance }: BilledAccount,
): Evidence[] {
  const { records, cutOff } = invoices;
  const found = records.filter(matches);
  const oldest = records.at(-1);
  const reach = oldest
    ? `${counted(records.length, "invoice")}, back to ${formatDay(oldest.date, allowance.timeZone)}`
    : "0 invoices";
  const gap = [
    cutOff && `Only the account's latest ${reach}, could be searched.`,
    found.length > MATCHES_SHOWN && `Only the latest ${MATCHES_SHOWN} of ${found.length} matching invoices were read.`,
  ]
    .filter(Boolean)
    .join(" ");
  // It leaves out what was searched for, since a model's own figure would then pass for a fact.
  const searched = accountFact(billing, id, "invoice-range", `The account has ${cutOff ? "at least " : ""}${reach}.`);
  return [
    ...found.slice(0, MATCHES_SHOWN).map((invoice) => invoiceEvidence(invoice, allowance)),
    { fact: searched, ...(gap && { gap }) },
  ];
}
