import type { Recorded, RequestEvent } from "./events.ts";
import type { Request } from "./requests.ts";
import type { Ticket } from "./state.ts";

export function requestChanges({ requests, runs, round }: Ticket, event: Recorded<RequestEvent>): Partial<Ticket> {
  const changed = (change: (request: Request) => Partial<Request>): Partial<Ticket> => ({
    requests: requests.map((one) => (one.id === event.requestId ? { ...one, ...change(one) } : one)),
  });

  switch (event.type) {
    case "AgentAsked": {
      const { type: _, at: __, requestId: id, ...asking } = event;
      const untouched = { received: false, reply: null, timedOut: false, undeliverable: null };
      return { requests: [...requests, { ...asking, id, round, ...untouched }] };
    }
    case "QuestionReceived":
      return changed(() => ({ received: true }));
    case "AgentReplied": {
      const { by, facts, at } = event;
      const asker = requests.find(({ id }) => id === event.requestId)?.from;
      return {
        ...changed(() => ({ reply: { runId: by, facts, at, received: false } })),
        runs: runs.map((run) => (run.id === asker ? { ...run, uses: [...run.uses, by] } : run)),
      };
    }
    case "AnswerReceived":
      return changed(({ reply }) => ({ reply: reply && { ...reply, received: true } }));
    case "RequestTimedOut":
      return changed(() => ({ timedOut: true }));
    case "RequestUndeliverable":
      return changed(() => ({ undeliverable: event.reason }));
  }
}
