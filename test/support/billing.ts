import { expect, vi } from "vitest";
import type { Handler } from "../../src/connectors/handlers.ts";
import type { BillingConnector } from "../../src/connectors/records.ts";

/** A provider's handlers as one, which goes by the action's type. */
export function writerOf(billing: BillingConnector | undefined): Handler {
  const handlers: Record<string, Handler | null> = { ...billing?.handlers };
  const handlerOf = ({ type }: { type: string }) => handlers[type] ?? expect.unreachable();
  return {
    perform: (order) => handlerOf(order.action).perform(order),
    receiptFor: (order) => handlerOf(order.action).receiptFor(order),
  };
}

/** Puts a spy in front of each write to the billing system, for a test to break. `real` is the write itself. */
export function spyOnWrites(billing: BillingConnector | undefined) {
  const writer = writerOf(billing);
  const perform = vi.fn(writer.perform);
  const handlers = billing?.handlers ?? {};
  for (const type of Object.keys(handlers)) Object.assign(handlers, { [type]: { ...writer, perform } });
  return { perform, real: writer.perform };
}
