import { z } from "zod";

export const HELPDESK_FILES = "helpdesk";

/** A reference to a file that Slack or the helpdesk holds. */
export const Attachment = z.object({
  id: z.string(),
  name: z.string(),
  source: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("hosted"), url: z.string(), mediaType: z.string(), bytes: z.number() }),
    z.object({ kind: z.literal("helpdesk"), url: z.string(), mediaType: z.string(), bytes: z.number() }),
    // A stub has only its id until Slack is asked for the rest.
    z.object({ kind: z.literal("stub") }),
    z.object({ kind: z.literal("external") }),
    z.object({ kind: z.literal("gone") }),
  ]),
});
export type Attachment = z.infer<typeof Attachment>;

const MediaType = z.enum(["image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"]);
export type MediaType = z.infer<typeof MediaType>;

/** What a file turned out to be. Of an image or a PDF only a description is kept. `tokens` is an upper bound. */
const Content = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("text"), text: z.string(), tokens: z.number() }),
  z.object({
    kind: z.literal("media"),
    mediaType: MediaType,
    bytes: z.number(),
    sha256: z.string(),
    tokens: z.number(),
  }),
  z.object({ kind: z.literal("skipped"), reason: z.string() }),
]);
export type Content = z.infer<typeof Content>;

export const Reading = Content.and(z.object({ file: Attachment }));
export type Reading = z.infer<typeof Reading>;
