export type Delivery = {
  kind: "events_api" | "interactive" | "slash_commands";
  payload: Record<string, unknown>;
  retry?: { attempt: number; reason: string };
};

export type Receipt = { acked: true; response: unknown } | { acked: false; reason: string };

/** One attempt to reach the app. It never rejects: a failure is a receipt. */
export type Transport = (delivery: Delivery) => Promise<Receipt>;
