import type { Action, ActionOf, ActionTypeOf, Provider } from "../ticket/actions/index.ts";

export interface Order<One extends Action = Action> {
  action: One;
  customerId: string;
  /** The same for every attempt at this step, and for no other step. */
  key: string;
}

/** How one provider carries out one kind of action. */
export interface Handler<One extends Action = Action> {
  /**
   * Gives a receipt. Throws `ActionRefused` when it certainly did nothing, `ActionPending` when it may yet happen without
   * Backline, and anything else when that should be looked up. For a kind that may be resent, one key never acts twice.
   */
  perform(order: Order<One>): Promise<string>;
  /** What `perform` would have given or thrown for an earlier attempt, or nothing if none arrived. */
  receiptFor(order: Order<One>): Promise<string | undefined>;
}

/** A provider names every kind of its own. Null says that it cannot do that one, which leaves it to a person. */
export type Handlers<By extends Provider> = { [Type in ActionTypeOf<By>]: Handler<ActionOf<Type>> | null };

export class ActionRefused extends Error {}

/** It must be neither tried again nor called done. */
export class ActionPending extends Error {
  /** The provider's id for it, when `receiptFor` will tell how it ends. Otherwise a person must follow it up. */
  readonly receipt: string | undefined;

  constructor(message: string, receipt?: string) {
    super(message);
    this.receipt = receipt;
  }
}
