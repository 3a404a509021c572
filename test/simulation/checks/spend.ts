import { groupBy, type Seen, sum } from "./seen.ts";

const LABELS = { calls: /^More model calls/, ticketUsd: /^More dollars/, dayUsd: /^Dollars past today/ };

/** Compares the model's bill with the desk's limits, and with what people granted on top. */
export function checkSpend({ model, posts, store, submissions, limits, violated }: Seen) {
  const grants = submissions.filter(({ button, answer }) => button === "grant" && answer !== "refused");
  const grantsByTicket = groupBy(grants, ({ address }) => Number.parseInt(address, 10));

  function allowed(limit: keyof typeof LABELS, ticketId: number) {
    const own = (grantsByTicket.get(ticketId) ?? []).filter(({ inputs }) => LABELS[limit].test(inputs[0].label));
    // A form that was sent again grants nothing more.
    const amounts = new Map(own.map(({ address, inputs }) => [address, Number(inputs[0].value)]));
    return limits[limit] + sum([...amounts.values()]);
  }
  const costOf = (calls: typeof model.bill) => sum(calls.map(({ microUsd }) => microUsd));

  for (const [caseNumber, calls] of groupBy(model.bill, (call) => call.caseNumber)) {
    const { id = 0, microUsd: booked = 0 } = store.rowIn(posts[caseNumber].ts) ?? {};
    const cost = costOf(calls);
    if (calls.length > allowed("calls", id)) violated("overspent", `BL-${id} made ${calls.length} model calls.`);
    if (cost > Math.round(allowed("ticketUsd", id) * 1e6)) violated("overspent", `BL-${id} cost $${cost / 1e6}.`);
    if (cost > booked) violated("overspent", `BL-${id} cost $${cost / 1e6}, and $${booked / 1e6} was booked.`);
  }

  const dayUsd = Math.max(limits.dayUsd, ...[...grantsByTicket.keys()].map((id) => allowed("dayUsd", id)));
  for (const [day, calls] of groupBy(model.bill, (call) => call.day))
    if (costOf(calls) > Math.round(dayUsd * 1e6)) violated("overspent", `${day} cost $${costOf(calls) / 1e6}.`);
}
