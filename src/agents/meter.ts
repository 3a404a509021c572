import { RetryLater } from "../common/errors.ts";
import type { Charge, PlannedCall, SpendLimit } from "../ticket/budget/index.ts";
import type { Conversation } from "./conversation.ts";

type Refusal = { kind: "over_budget"; limit: SpendLimit };

/** Every call reserves its worst case and then settles what it used. Each step also saves the conversation that it is given. */
export interface Meter {
  reserve(
    call: PlannedCall,
    unsaved: Conversation | undefined,
  ): Promise<Refusal | { kind: "reserved"; settle(charge: Charge, conversation?: Conversation): Promise<void> }>;
}

/** For a conversation inside another's run. It is booked to its own agent, and must not replace the run's checkpoint. */
export function withoutCheckpoints(meter: Meter, agent: string): Meter {
  return {
    async reserve(call) {
      const reservation = await meter.reserve({ ...call, agent }, undefined);
      return reservation.kind === "reserved"
        ? { kind: "reserved", settle: (charge) => reservation.settle(charge) }
        : reservation;
    },
  };
}

/** The model cannot be had. When that is `lasting`, only the operator can mend it. */
export class ModelOutage extends RetryLater {
  readonly lasting: boolean;
  /** Names the fault, where its wording can differ from one ticket to the next. */
  readonly topic: string | undefined;

  constructor(
    reason: string,
    { retryAfterMs, lasting = false, topic }: { retryAfterMs?: number; lasting?: boolean; topic?: string },
  ) {
    super(reason, { retryAfterMs });
    this.lasting = lasting;
    this.topic = topic;
  }
}
