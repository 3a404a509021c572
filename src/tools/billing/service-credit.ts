import { DateTime, Interval } from "luxon";
import { z } from "zod";
import { daysBefore, formatDay, formatMonth } from "../../common/dates.ts";
import { counted, listed } from "../../common/words.ts";
import type { StatusIncident } from "../../connectors/records.ts";
import type { ServiceCredit } from "../../knowledge/policies.ts";
import { type Allowance, actionsAllowedBy, formatMoney, hasEnded } from "../../ticket/actions/index.ts";
import { BadInput, type Evidence, given, type Tool } from "../tool.ts";
import { type AccountRecords, readAccount } from "./account.ts";
import { accountFact, planOf } from "./evidence.ts";
import { getSubscription } from "./subscriptions.ts";

const MONTHS: Record<string, number> = { month: 1, year: 12 };

export const checkServiceCredit: Tool = {
  name: "check_service_credit",
  description: "Work out whether recent outages earn this customer a credit, by the help centre's rule, and how much.",
  input: z.strictObject({}),
  subject: "service credits",
  connector: "status",
  needsCustomer: true,
  comesWith: [getSubscription.name],
  prefetch: ({ found, policies }) => (found.some((source) => source === policies.serviceCredit?.source) ? [{}] : []),
  async run(_, context) {
    const { connectors, policies } = context;
    if (!policies.serviceCredit) throw new BadInput("no article declares a rule for it. Work from the articles.");
    const [billing, id] = [given(connectors.billing), given(context.customerId)];
    const [account, { incidents }] = await Promise.all([
      readAccount(billing, id, context),
      given(connectors.status).status(),
    ]);

    const { value, forCustomer, ...rest } = assess(policies.serviceCredit, account, incidents);
    return [
      {
        fact: accountFact(billing, id, "service-credit", value),
        applies: policies.serviceCredit.source,
        ...(forCustomer && { verdict: { forCustomer, replaces: ["credit"] } }),
        ...rest,
      },
    ];
  },
};

type Assessment = { value: string; forCustomer?: string } & Omit<Evidence, "fact">;

function assess(
  rule: ServiceCredit,
  { subscriptions, allowance }: AccountRecords,
  incidents: readonly StatusIncident[],
): Assessment {
  const { now, timeZone, credits } = allowance;
  const none = (why: string): Assessment => ({
    value: `No service credit is owed. ${why}`,
    forCustomer: why,
    absence: true,
  });
  const unclear = (why: string): Assessment => ({ value: why, needsPerson: why });

  const live = subscriptions.filter((subscription) => !hasEnded(subscription));
  const subscription = live.find(({ plan }) => isAmong(plan, rule.plans));
  if (live.length === 0) return unclear("The account has no subscription to give a service credit on.");
  if (!subscription)
    return none(
      `Service credits are for the ${listed(rule.plans ?? [])} plans, and the account is on ${listed(live.map(planOf))}.`,
    );

  if (subscription.status !== "active")
    return unclear(`The subscription is ${subscription.status.replace("_", " ")}, so it may not have been paid for.`);

  const outages = incidents.filter(
    ({ isOutage, components }) =>
      isOutage && (!rule.components || components.some((name) => isAmong(name, rule.components))),
  );
  const [latest] = outages
    .filter(({ started }) => started > daysBefore(now, rule.claimDays))
    .toSorted((a, b) => b.started.getTime() - a.started.getTime());
  // The status page may have missed what the customer saw, so this is no reason to refuse them.
  if (!latest)
    return unclear(`The status page shows no outage in the last ${rule.claimDays} days that earns a credit.`);
  if (!latest.resolved) return unclear("The outage is not over, so its credit cannot be worked out yet.");
  if (subscription.started > latest.started) return unclear("The subscription began after the outage.");

  const { minutes, availability, month } = downtime(outages, latest.started, allowance);
  const record = `${counted(minutes, "minute")} of outage in ${month}, which leaves ${availability}% availability`;
  const tier = rule.tiers.toSorted((a, b) => a.below - b.below).find(({ below }) => availability < below);
  if (!tier)
    return none(
      `Our records show ${record}. Credits start below ${Math.max(...rule.tiers.map(({ below }) => below))}%.`,
    );

  const earlier = credits?.find(({ date }) => date > latest.started);
  if (earlier)
    return unclear(
      `The account has been credited ${formatMoney(earlier.amount)} since the outage, on ${formatDay(earlier.date, timeZone)}.`,
    );

  const { price, interval, intervals = 1 } = subscription;
  const months = (MONTHS[interval] ?? 0) * intervals;
  const most = actionsAllowedBy(subscription, allowance).find((action) => action.type === "credit");
  const amount = price && months > 0 && { ...price, minor: Math.round((price.minor * tier.percent) / 100 / months) };
  if (!price || !amount || !most || amount.minor > most.amount.minor)
    return unclear(
      `There were ${record}. That earns ${tier.percent}% of a month's fee, which Backline cannot credit here.`,
    );

  const sum = `${formatMoney(price)}${months > 1 ? ` / ${months}` : ""} × ${tier.percent}% = ${formatMoney(amount)}`;
  const credit = { ...most, amount };
  return {
    value: `Service credit on the ${planOf(subscription)} plan (${subscription.id}): ${record}. Below ${tier.below}% the credit is ${tier.percent}% of a month's fee: ${sum}.`,
    forCustomer: `We are sorry for the outage. Our records show ${record}, and that is below our target of ${tier.below}%.`,
    allows: [credit],
    suggests: [credit],
  };
}

function isAmong(name: string, names: readonly string[] | undefined): boolean {
  return names?.some((one) => one.toLowerCase() === name.toLowerCase()) ?? true;
}

/** In the calendar month of that moment. Outages that overlap count once. */
function downtime(
  outages: readonly StatusIncident[],
  moment: Date,
  { now, timeZone }: Allowance,
): { minutes: number; availability: number; month: string } {
  const start = DateTime.fromJSDate(moment, { zone: timeZone ?? "utc" }).startOf("month");
  const month = Interval.after(start, { months: 1 });
  const spans = outages.flatMap(
    ({ started, resolved = now }) => Interval.fromDateTimes(started, resolved).intersection(month) ?? [],
  );
  const minutes = Math.round(Interval.merge(spans).reduce((total, span) => total + span.length("minutes"), 0));
  // Rounded down, so that a month just under a tier is never shown as on it.
  const availability = Math.floor(10_000 * (1 - minutes / month.length("minutes"))) / 100;
  return { minutes, availability, month: formatMonth(moment, timeZone) };
}
