import { z } from "zod";
import { event } from "../event-shape.ts";
import { Fact } from "../facts/index.ts";

const requestId = z.string();

const Asking = z.object({
  /** The asking run, and its use of `ask_agent`. */
  from: z.string(),
  callId: z.string(),
  /** As the asker named it. */
  to: z.string(),
  /** The run that it was addressed to. Null when there is no such agent on the ticket. */
  addressee: z.string().nullable(),
  topic: z.string(),
  payload: z.string(),
  /** When the asker stops waiting. Null when it does not wait at all. */
  waitsUntil: z.string().nullable(),
});
export type Asking = z.infer<typeof Asking>;

/** `by` is a run. */
export const PeerQuestionEvent = z.discriminatedUnion("type", [
  event("AgentAsked", { requestId, ...Asking.shape }),
  event("QuestionReceived", { requestId, by: z.string() }),
  event("AgentReplied", { requestId, by: z.string(), facts: z.array(Fact) }),
  event("AnswerReceived", { requestId, by: z.string() }),
  event("RequestTimedOut", { requestId }),
  event("RequestUndeliverable", { requestId, reason: z.string() }),
]);
export type PeerQuestionEvent = z.infer<typeof PeerQuestionEvent>;
