import { z } from "zod";
import { LIMITS } from "./limits.ts";

const flag = z.boolean().optional();
const style = z.strictObject({ bold: flag, italic: flag, strike: flag, underline: flag, code: flag }).optional();
const nonEmpty = z.string().min(1);

const Leaf = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: nonEmpty, style }),
  z.strictObject({ type: z.literal("link"), url: nonEmpty, text: nonEmpty.optional(), unsafe: flag, style }),
  z.strictObject({ type: z.literal("user"), user_id: nonEmpty, style }),
  z.strictObject({ type: z.literal("usergroup"), usergroup_id: nonEmpty, style }),
  z.strictObject({ type: z.literal("channel"), channel_id: nonEmpty, style }),
  z.strictObject({ type: z.literal("broadcast"), range: z.enum(["here", "channel", "everyone"]), style }),
  z.strictObject({ type: z.literal("emoji"), name: nonEmpty, unicode: nonEmpty.optional(), style }),
  z.strictObject({
    type: z.literal("date"),
    timestamp: z.int(),
    format: nonEmpty,
    url: nonEmpty.optional(),
    fallback: nonEmpty.optional(),
    style,
  }),
]);
export type Leaf = z.infer<typeof Leaf>;

const leaves = z.array(Leaf).min(1);
const border = z.literal([0, 1]).optional();
const Section = z.strictObject({ type: z.literal("rich_text_section"), elements: leaves });

export const RichTextPart = z.discriminatedUnion("type", [
  Section,
  z.strictObject({ type: z.literal("rich_text_quote"), elements: leaves, border }),
  z.strictObject({ type: z.literal("rich_text_preformatted"), elements: leaves, border }),
  z.strictObject({
    type: z.literal("rich_text_list"),
    style: z.enum(["bullet", "ordered"]),
    elements: z.array(Section).min(1),
    indent: z.int().min(0).max(LIMITS.richText.listIndent).optional(),
    offset: z.int().min(0).optional(),
    border,
  }),
]);
export type RichTextPart = z.infer<typeof RichTextPart>;
