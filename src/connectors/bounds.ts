import pTimeout from "p-timeout";
import type { TimeZone } from "../common/dates.ts";
import { SetupError } from "../common/errors.ts";
import type { BillingConnector, Connector, Connectors, Listing } from "./records.ts";

export interface Bounds {
  /** For a whole lookup, with its pages and retries. */
  timeoutSeconds: number;
  /** Of one kind, for one customer. */
  maxRecords: number;
  /** What a time such as "3 days ago" in a file counts from. Absent: the real time. */
  now?: (() => Date) | undefined;
  /** The zone of a date that a file gives with no time. */
  timeZone?: TimeZone;
  /** Waits between two tries of a read. Absent: a timer. */
  pause?: (ms: number, signal: AbortSignal) => Promise<void>;
}

export function newest<Item>(records: readonly Item[], most: number, timeOf: (record: Item) => Date): Listing<Item> {
  const sorted = records.toSorted((a, b) => timeOf(b).getTime() - timeOf(a).getTime());
  return { records: sorted.slice(0, most), cutOff: sorted.length > most };
}

export function deadlineOf({ timeoutSeconds }: Bounds): AbortSignal {
  return AbortSignal.timeout(Math.ceil(timeoutSeconds * 1_000));
}

export function tooSlow(name: string, { timeoutSeconds }: Bounds): SetupError {
  return new SetupError(
    `${name} gave no answer in ${timeoutSeconds} seconds. If it is only slow, raise connectors.timeoutSeconds.`,
  );
}

/** The handlers are left out, as a write that was given up on could still be sent. Each of its requests has the timeout. */
export function withTimeouts({ billing, logs, status }: Connectors, bounds: Bounds): Connectors {
  function timed<Args extends unknown[], Result>(
    kind: keyof Connectors,
    lookup: (...args: Args) => Promise<Result>,
  ): (...args: Args) => Promise<Result> {
    const milliseconds = bounds.timeoutSeconds * 1_000;
    return (...args) => pTimeout(lookup(...args), { milliseconds, message: tooSlow(`The ${kind} connector`, bounds) });
  }
  const checking = (kind: keyof Connectors, { check }: Connector): Connector => ({ check: timed(kind, check) });
  const timedBilling = (untimed: BillingConnector): BillingConnector => ({
    ...untimed,
    ...checking("billing", untimed),
    findCustomers: timed("billing", untimed.findCustomers),
    subscriptions: timed("billing", untimed.subscriptions),
    invoices: timed("billing", untimed.invoices),
    credits: timed("billing", untimed.credits),
  });

  return {
    ...(billing && { billing: timedBilling(billing) }),
    ...(logs && { logs: { ...checking("logs", logs), lines: timed("logs", logs.lines) } }),
    ...(status && { status: { ...checking("status", status), status: timed("status", status.status) } }),
  };
}
