import { z } from "zod";
import { event, type Folds } from "../event-shape.ts";
import { Fact } from "../facts/index.ts";
import { ReplyKind, SlackThread } from "../intake/index.ts";
import { Task } from "../plans/index.ts";

/** What one reply in the thread was read as. */
export const ReplyMeaning = z.object({
  ts: z.string(),
  kind: ReplyKind,
  /** It surely has no bearing on any money that waits. */
  isHarmless: z.boolean(),
  /** For an answer: the open question, and the answer as its form would give it. */
  answers: z.object({ escalationId: z.string(), text: z.string() }).optional(),
  /** For a question: the task that looks into it, if anyone can, and the articles that come nearest. */
  task: Task.optional(),
  closest: z.array(Fact).optional(),
});
export type ReplyMeaning = z.infer<typeof ReplyMeaning>;

const BotResponse = z.object({
  replyTs: z.string(),
  /** The thread of the reply, when that is not the ticket's own. */
  under: SlackThread.optional(),
  gives: z.enum(["answer", "not_found", "draft", "note"]),
  /** For the support agent. */
  note: z.string(),
  /** For the customer. */
  words: z.string(),
  facts: z.array(Fact),
  closest: z.array(Fact),
});
export type BotResponse = z.infer<typeof BotResponse>;

export const ResponseEvent = event("Responded", BotResponse.shape);
export type ResponseEvent = z.infer<typeof ResponseEvent>;

export interface RepliesState {
  /** What Backline has said below replies. A reply that is edited can get another, which takes the first one's place. */
  responses: (BotResponse & { edition: number })[];
}

export const NO_RESPONSES: RepliesState = { responses: [] };

export const responseFolds: Folds<ResponseEvent> = {
  Responded({ responses, position: edition }, { type: _, at: __, ...response }) {
    return {
      responses: [...responses.filter(({ replyTs }) => replyTs !== response.replyTs), { ...response, edition }],
    };
  },
};
