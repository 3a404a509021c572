import { z } from "zod";
import { WAIT_SECONDS } from "../ticket/peer-questions/index.ts";
import type { ToolOffer } from "./tool.ts";

// No connector runs these. Each is a command to the core, which checks it and journals it.

export const Citations = z.array(
  z.object({
    quote: z
      .string()
      .describe("For an article: the sentence or whole clause that you rely on, copied exactly. For a record: empty."),
    observation: z.string().describe('Its label, such as "o2".'),
  }),
);

export const delegate = {
  name: "delegate",
  description: "Give a colleague a self-contained task and get its verified facts. Calls in one turn run together.",
  input: z.strictObject({
    prompt: z.string().describe("What to find out."),
    agent: z.string().describe("The colleague's name."),
  }),
} satisfies ToolOffer;

export const getCollaborators = {
  name: "get_collaborators",
  description: "List the agents and people on this ticket.",
  input: z.strictObject({}),
} satisfies ToolOffer;

export const askAgent = {
  name: "ask_agent",
  description: `Ask another agent on this ticket for facts. async (the default) gives a request id, and the answer comes between turns. wait pauses you for timeout_seconds (default ${WAIT_SECONDS.usual}).`,
  input: z.strictObject({
    to: z.string().describe("The agent's id, from get_collaborators."),
    type: z.string().describe("The topic, in a word or two."),
    payload: z.string().describe("The question."),
    mode: z.enum(["async", "wait"]).optional().describe("Whether to go on working or to wait."),
    timeout_seconds: z.number().optional().describe("The longest to wait."),
  }),
} satisfies ToolOffer;

export const answerAgent = {
  name: "answer_agent",
  description: "Answer an agent's question with the observations that bear on it, cited as in a report.",
  input: z.strictObject({
    citations: Citations.describe("The observations that bear on the question, or none."),
    request_id: z.string().describe("The id that the question came with."),
  }),
} satisfies ToolOffer;

export const submitReview = {
  name: "submit_review",
  description: "Give your verdict. For rework, say for each task at fault what to put right.",
  input: z.strictObject({
    verdict: z
      .enum(["accept", "rework"])
      .describe("accept lets the work go on to a person. rework sends it back to its author."),
    feedback: z
      .array(
        z.strictObject({
          feedback: z.string().describe("What is wrong, and what to put right."),
          task: z.string().describe("The task's id."),
        }),
      )
      .describe("Empty when you accept."),
  }),
} satisfies ToolOffer;
