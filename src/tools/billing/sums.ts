import Fraction from "fraction.js";
import { z } from "zod";
import { formatMoney } from "../../ticket/actions/index.ts";
import { calculationFact } from "../../ticket/facts/index.ts";
import { BadInput, given, momentOf, type Tool } from "../tool.ts";
import { readAccount } from "./account.ts";
import { getInvoices } from "./invoices.ts";
import { unusedTime } from "./proration.ts";
import { getSubscription } from "./subscriptions.ts";

const MONEY_TOOL = { connector: "billing", needsCustomer: true, prefetch: () => [] } as const;

export const prorate: Tool = {
  ...MONEY_TOOL,
  name: "prorate",
  description:
    "Work out what the unused days of a subscription's current period are worth. It does not say that they are owed.",
  input: z.strictObject({
    subscription: z.string().describe("Its id."),
    from: z.string().optional().describe("The first unused day, such as 2026-03-31. The default is today."),
  }),
  subject: "subscriptions",
  comesWith: [getSubscription.name],
  async run({ subscription: id, from }, context) {
    const { connectors, customerId, now, timeZone } = context;
    const { subscriptions, invoices } = await readAccount(given(connectors.billing), given(customerId), context);
    const subscription = subscriptions.find((one) => one.id === id);
    const unused =
      subscription && unusedTime(subscription, { from: momentOf(from, "start", timeZone) ?? now, invoices, timeZone });
    if (!unused) throw new BadInput("give a subscription with a fixed price, and a day within its current period.");
    return [{ fact: unused.working }];
  },
};

export const percentage: Tool = {
  ...MONEY_TOOL,
  name: "percentage",
  description: "Work out a percentage of an invoice's total. It does not say that the percentage applies.",
  input: z.strictObject({
    invoice: z.string().describe("Its number."),
    percent: z.number().describe("Such as 10 or 12.5, from an article."),
  }),
  subject: "invoices",
  comesWith: [getInvoices.name],
  async run({ invoice: id, percent }, { connectors, customerId }) {
    const { records } = await given(connectors.billing).invoices(given(customerId));
    const total = records.find((one) => one.id === id)?.total;
    if (!total) throw new BadInput("the account has no such invoice.");
    if (!(Number(percent) > 0 && Number(percent) <= 100)) throw new BadInput("give a percentage above 0, up to 100.");

    const share = formatMoney({
      ...total,
      minor: new Fraction(total.minor).mul(Number(percent)).div(100).round().valueOf(),
    });
    return [{ fact: calculationFact(`${percent}% of ${id} (${formatMoney(total)}) = ${share}.`) }];
  },
};
