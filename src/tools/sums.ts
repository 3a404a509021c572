import Fraction from "fraction.js";
import { DateTime } from "luxon";
import { z } from "zod";
import { formatMoney } from "../ticket/actions/index.ts";
import { calculationFact } from "../ticket/facts/index.ts";
import { getInvoices, getSubscription } from "./billing.ts";
import { BadInput, formatDay, given, momentOf, type Tool } from "./tool.ts";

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
  async run({ subscription: id, from }, { connectors, customerId, now }) {
    const { records } = await given(connectors.billing).subscriptions(given(customerId));
    const { price, renews, ends = renews, interval, intervals = 1 } = records.find((one) => one.id === id) ?? {};
    if (!price || !ends || !["day", "week", "month", "year"].includes(interval ?? ""))
      throw new BadInput("the account has no such subscription with a fixed price and a current period.");

    const day = (date: Date): DateTime => DateTime.fromJSDate(date, { zone: "utc" }).startOf("day");
    const [first, end] = [day(momentOf(from, "start") ?? now), day(ends)];
    const start = end.minus({ [`${interval}s`]: intervals });
    const period = `${formatDay(start.toJSDate())} to ${formatDay(ends)}`;
    if (first < start || first > end) throw new BadInput(`that day is outside the current period, ${period}.`);

    const [unused, all] = [end.diff(first, "days").days, end.diff(start, "days").days];
    const worth = formatMoney({ ...price, minor: Math.round((price.minor * unused) / all) });
    const days = `${unused} of the ${all} days from ${period} are left on ${formatDay(first.toJSDate())}`;
    return [
      {
        fact: calculationFact(`Unused time on ${id}: ${days}. ${formatMoney(price)} × ${unused} / ${all} = ${worth}.`),
      },
    ];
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
