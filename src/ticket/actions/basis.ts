import { formatMoney } from "./money.ts";
import { type BillingRecord, describePrice, isInvoice } from "./records.ts";

// An action's basis lists the state of all that it rests on. Its approval lapses if any has changed by the time it starts.

const BETWEEN = "; ";

/** It is stored and compared, so its form must not change. */
export function stateOf(record: BillingRecord): string {
  const amounts = isInvoice(record)
    ? `${formatMoney(record.total)} less ${formatMoney(record.refunded)}`
    : describePrice(record);
  return `${record.id} ${record.status} ${amounts}`;
}

export function basisOf(...states: readonly string[]): string {
  return [...new Set(states)].join(BETWEEN);
}

export function statesIn(basis: string): string[] {
  return basis.split(BETWEEN);
}

/** What an action does, to which record in which state. The other records that were cited for it make no difference. */
export function identityOnRecord({ type, target, basis }: { type: string; target: string; basis: string }): string[] {
  return [type, target, ...statesIn(basis).filter((state) => state.startsWith(`${target} `))];
}
