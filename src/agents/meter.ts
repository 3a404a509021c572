import type { SpendLimit } from "../ticket/limits.ts";
import type { Charge, PlannedCall } from "../ticket/usage.ts";
import type { Engine, Turn, TurnInput } from "./engine.ts";

export type Refusal = { kind: "over_budget"; limit: SpendLimit };

export interface Ledger {
  reserve(call: PlannedCall): Promise<Refusal | { kind: "reserved"; settle(charge: Charge): Promise<void> }>;
}

/** The only way to call an engine: reserve the worst case, make the call, then settle what it used. */
export async function meteredTurn(engine: Engine, ledger: Ledger, input: TurnInput): Promise<Turn | Refusal> {
  input.signal.throwIfAborted();
  const reservation = await ledger.reserve(engine.quote(input.request));
  if (reservation.kind === "over_budget") return reservation;

  const turn = await engine.nextTurn(input);
  if (turn.charge) await reservation.settle(turn.charge);
  return turn;
}
