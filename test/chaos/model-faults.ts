import { setTimeout } from "node:timers/promises";
import { apiError, type Reply } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";

/** `worker` is the slot of the process that is calling. */
export type Player = (request: MessagesRequest, worker: number) => Reply | Promise<Reply>;

/** Stands in front of a scripted model. It can be down, and can have something happen in the middle of a call. */
export function unreliableModel(player: Player, senderOf: (request: MessagesRequest) => number) {
  const waiting: ((worker: number) => Promise<unknown>)[] = [];
  let outages = 0;

  return {
    async script(request: MessagesRequest) {
      if (outages > 0) return apiError(529);
      const worker = senderOf(request);
      if (request.messages.length > 1) await waiting.shift()?.(worker);
      return player(request, worker);
    },
    async downFor(ms: number) {
      outages++;
      await setTimeout(ms);
      outages--;
    },
    /** Acts before the next call is answered. It is never a run's first, so there is a checkpoint to go on from. */
    duringCall: <Result>(act: (worker: number) => Result | Promise<Result>) =>
      new Promise<Result>((resolve, reject) =>
        waiting.push((worker) => Promise.resolve(worker).then(act).then(resolve, reject)),
      ),
  };
}
