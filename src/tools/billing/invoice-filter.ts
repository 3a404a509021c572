import type { TimeZone } from "../../common/dates.ts";
import { type Invoice, money } from "../../ticket/actions/index.ts";
import { momentOf } from "../tool.ts";

/** What `get_invoices` is asked to find. Nothing when it is given no filter. */
export function invoiceFilter(
  input: Record<string, unknown>,
  timeZone: TimeZone,
): ((invoice: Invoice) => boolean) | undefined {
  const [from, to] = [momentOf(input.from, "start", timeZone), momentOf(input.to, "end", timeZone)];
  const number = String(input.number ?? "")
    .trim()
    .toLowerCase();
  const amount = Number(input.amount ?? 0);
  if (!from && !to && !number && !amount) return undefined;

  return ({ id, aliases = [], date, total }) =>
    [id, ...aliases].some((known) => known.toLowerCase().includes(number)) &&
    (!from || date >= from) &&
    (!to || date <= to) &&
    (!amount || money(amount, total.currency).minor === total.minor);
}
