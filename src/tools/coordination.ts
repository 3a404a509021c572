import { z } from "zod";
import { WAIT_SECONDS } from "../ticket/peer-questions/index.ts";
import type { ToolOffer } from "./tool.ts";

// No connector runs these. Each is a command to the core, which checks it and journals it.

export const Citations = z.array(z.object({ quote: z.string(), observation: z.string() }));

export const delegate = {
  name: "delegate",
  description: "Give a colleague a self-contained task and get its verified facts. Calls in one turn run together.",
  input: z.strictObject({ prompt: z.string(), agent: z.string() }),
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
    to: z.string(),
    type: z.string(),
    payload: z.string(),
    mode: z.enum(["async", "wait"]).optional(),
    timeout_seconds: z.number().optional(),
  }),
} satisfies ToolOffer;

export const answerAgent = {
  name: "answer_agent",
  description: "Answer an agent's question with the observations that bear on it, cited as in a report.",
  input: z.strictObject({ citations: Citations, request_id: z.string() }),
} satisfies ToolOffer;

export const submitReview = {
  name: "submit_review",
  description: "Give your verdict. For rework, say for each task at fault what to put right.",
  input: z.strictObject({
    verdict: z.enum(["accept", "rework"]),
    feedback: z.array(z.strictObject({ feedback: z.string(), task: z.string() })),
  }),
} satisfies ToolOffer;
