import { z } from "zod";

export const SlackThread = z.object({ channel: z.string(), ts: z.string() });
export type SlackThread = z.infer<typeof SlackThread>;

/** Where a ticket came from. That says nothing of where it is shown, or of whether it may act. */
export const Source = z.discriminatedUnion("kind", [
  SlackThread.extend({
    kind: z.literal("slack"),
    /** Set when the ticket is a reply in that thread, and not the post that heads it. */
    replyTs: z.string().optional(),
    /** Set when the shortcut made it: the Slack time before which replies were not meant for Backline. */
    repliesFrom: z.number().optional(),
    /** The channel is shared with another organisation, so nothing is posted or read there. */
    isShared: z.literal(true).optional(),
  }),
  // From `ask` or `eval`.
  z.object({ kind: z.literal("command") }),
  // It repeats a live ticket in another mode, for comparison.
  z.object({ kind: z.literal("shadow"), of: z.int() }),
]);
export type Source = z.infer<typeof Source>;
export type SlackSource = Source & { kind: "slack" };

export function slackSourceOf({ source }: { source: Source }): SlackSource | undefined {
  return source.kind === "slack" ? source : undefined;
}

export function threadOf({ source }: { source: Source }): SlackThread | null {
  return source.kind === "slack" ? { channel: source.channel, ts: source.ts } : null;
}

/** The id of the live ticket that this one repeats, if it is a shadow. */
export function shadowedId({ source }: { source: Source }): number | null {
  return source.kind === "shadow" ? source.of : null;
}
