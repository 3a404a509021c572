import { EventEmitter, once } from "node:events";

/** A cap on a whole run of tickets. Each ticket draws the most that it may spend, and returns what it did not. */
export class EvalBudget {
  #left: number;
  #drawn = 0;
  readonly #returns = new EventEmitter().setMaxListeners(0);

  constructor(usd: number) {
    this.#left = usd;
  }

  /** Less than `usd` only when no more can come back. */
  async draw(usd: number): Promise<number> {
    while (this.#left < usd && this.#drawn > 0) await once(this.#returns, "returned");
    const given = Math.max(0, Math.min(usd, this.#left));
    this.#left -= given;
    this.#drawn++;
    return given;
  }

  giveBack(usd: number): void {
    this.#left += usd;
    this.#drawn--;
    this.#returns.emit("returned");
  }
}
