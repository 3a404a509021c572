import { z } from "zod";
import type { ToolOffer } from "./tool.ts";

/** Nothing runs this tool: the run parks, and a person's answer is its result. */
export const askHuman = {
  name: "ask_human",
  description:
    "Ask the support agent something that you cannot look up and cannot answer without. The ticket waits until they reply, so do not use it for what only the customer knows.",
  input: z.strictObject({
    question: z.string().describe("One short question."),
    choices: z.array(z.string()).describe("The possible answers, or empty to allow any."),
  }),
} satisfies ToolOffer;

/** What fits a Slack form. The API cannot enforce lengths, so the model hears of them only if it passes one. */
export const AskHumanInput = z.strictObject({
  question: z.string().trim().min(1).max(500),
  choices: z.array(z.string().trim().min(1).max(200)).max(10),
});
