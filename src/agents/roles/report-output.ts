import { z } from "zod";
import { BILLING_ACTION_TYPES } from "../../ticket/actions/index.ts";
import { Citations } from "../../tools/coordination.ts";
import { Calculations } from "../checks/calculations.ts";

// Items end with a short field, because a list may stop early when its items end in free text.
export const ReportOutput = z.object({
  verdict: z
    .enum(["answered", "needs_person", "out_of_scope"])
    .describe("Judges your own task only. The instructions say what each leads to."),
  citations: Citations.describe(
    "Every observation that your recommendation, reply or calculations rest on, best first. Anything else counts as invented.",
  ),
  calculations: Calculations.describe(
    "Each amount or length of time that you state and that no observation gives, even a simple one. A date that you work out needs none. Usually empty.",
  ),
  recommendation: z
    .string()
    .describe("For the support agent: what you found and what to do, in one to three sentences."),
  reason: z
    .string()
    .describe(
      "With needs_person or low confidence: what exactly a person must decide, do or find out. Otherwise empty.",
    ),
  greeting: z
    .string()
    .describe(
      "The salutation alone, in the customer's language, with any apology left for the reply. Use their name only if the ticket gives it.",
    ),
  reply: z
    .string()
    .describe(
      "For the customer, in their language: your part of the answer, with no greeting or sign-off. With needs_person, what they can already be told or asked, or empty.",
    ),
  actions: z
    .array(
      z.object({
        type: z
          .enum(BILLING_ACTION_TYPES)
          .describe(
            "cancel_subscription ends access at once. cancel_at_period_end lets it run to the end of what is paid for. credit comes off the next invoice.",
          ),
        target: z
          .string()
          .describe("The id of an invoice or subscription that you cite. For a credit, the one that it makes up for."),
        amount: z
          .number()
          .nullable()
          .describe("In whole units, such as 24.5. Null for all of it, or when it pays nothing."),
      }),
    )
    .describe("What you propose for an approver to decide on. Usually empty."),
  confidence: z.enum(["high", "medium", "low"]).describe("How well the cited observations settle your task."),
});
export type ReportOutput = z.infer<typeof ReportOutput>;

/** For a specialist whose tools allow no action. */
export const OutputWithoutActions = ReportOutput.omit({ actions: true });

const ENUM_FIELDS = new Set(["verdict", "type", "confidence"]);

/** A conversation that an older release began was given a schema without the later fields. */
const Received = ReportOutput.extend({
  actions: ReportOutput.shape.actions.default([]),
  calculations: Calculations.default([]),
  reason: z.string().default(""),
  greeting: z.string().optional(),
});
export type ReceivedReport = z.infer<typeof Received>;

export function readReport(output: unknown): z.ZodSafeParseResult<ReceivedReport> {
  // Models before 5.6 may return an enum's value with other capitals.
  const lowered = JSON.parse(JSON.stringify(output), (key, value) => {
    return ENUM_FIELDS.has(key) && typeof value === "string" ? value.toLowerCase() : value;
  });
  return Received.safeParse(lowered);
}
