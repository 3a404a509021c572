import { DateTime } from "luxon";
import { formatDay, type TimeZone } from "../../common/dates.ts";
import { formatMoney, type Invoice, type RecordOnOffer, type Subscription } from "../../ticket/actions/index.ts";
import { calculationFact } from "../../ticket/facts/index.ts";

interface Prorating {
  /** The first unused day. */
  from: Date;
  invoices: readonly Invoice[];
  timeZone: TimeZone;
}

export function currentInvoiceOf({ id }: Subscription, invoices: readonly Invoice[]): Invoice | undefined {
  return invoices.find(({ subscription, status }) => subscription === id && status === "paid");
}

/** What the rest of the current period is worth. Nothing when it has no fixed price, or that day is outside it. */
export function unusedTime(
  subscription: Subscription,
  { from, invoices, timeZone }: Prorating,
): RecordOnOffer["unused"] {
  const { id, price, renews, ends = renews, interval, intervals = 1, periodStarted } = subscription;
  if (!price || !ends || !["day", "week", "month", "year"].includes(interval)) return undefined;

  const day = (date: Date): DateTime => DateTime.fromJSDate(date, { zone: timeZone ?? "utc" }).startOf("day");
  const [first, end] = [day(from), day(ends)];
  const byCalendar = end.minus({ [`${interval}s`]: intervals });
  // A system that bills every 30 days starts its periods a day or so from the calendar's, when it invoices.
  const billed = day(currentInvoiceOf(subscription, invoices)?.date ?? ends);
  const isNear = Math.abs(billed.diff(byCalendar, "days").days) <= 2;
  const start = periodStarted ? day(periodStarted) : isNear ? billed : byCalendar;
  if (first < start || first > end) return undefined;

  const [unused, all] = [end.diff(first, "days").days, end.diff(start, "days").days];
  const amount = { ...price, minor: Math.round((price.minor * unused) / all) };
  const [startDay, endDay, firstDay] = [start, end, first].map((time) => formatDay(time.toJSDate(), timeZone));
  const days = `${unused} of the ${all} days from ${startDay} to ${endDay} are left on ${firstDay}`;
  const sum = `${formatMoney(price)} × ${unused} / ${all} = ${formatMoney(amount)}`;
  return { amount, working: calculationFact(`Unused time on ${id}: ${days}. ${sum}.`) };
}
