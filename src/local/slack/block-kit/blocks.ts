import { z } from "zod";
import { ChartBlock } from "./chart.ts";
import {
  allDiffer,
  anyText,
  Button,
  Checkboxes,
  characters,
  GeneratedId,
  Image,
  NumberInput,
  Overflow,
  PlainTextInput,
  plainText,
  RadioButtons,
  StaticSelect,
} from "./elements.ts";
import { LIMITS } from "./limits.ts";
import { RichTextPart } from "./rich-text.ts";

const block_id = GeneratedId;
const Control = z.discriminatedUnion("type", [Button, StaticSelect, RadioButtons, Checkboxes, Overflow]);
export type Control = z.infer<typeof Control>;

const Section = z
  .strictObject({
    type: z.literal("section"),
    block_id,
    text: anyText(LIMITS.text).optional(),
    fields: z.array(anyText(LIMITS.section.fieldText)).min(1).max(LIMITS.section.fields).optional(),
    accessory: z.discriminatedUnion("type", [Control, Image]).optional(),
    expand: z.boolean().optional(),
  })
  .refine((section) => section.text ?? section.fields, "must have text or fields");

const Context = z.strictObject({
  type: z.literal("context"),
  block_id,
  elements: z
    .array(z.discriminatedUnion("type", [anyText(LIMITS.text), Image]))
    .min(1)
    .max(LIMITS.context.elements),
});

const Actions = z.strictObject({
  type: z.literal("actions"),
  block_id,
  elements: z
    .array(Control)
    .min(1)
    .max(LIMITS.actions.elements)
    .refine((controls) => allDiffer(controls.map((control) => control.action_id)), "action_id must be unique"),
});

const Input = z.strictObject({
  type: z.literal("input"),
  block_id,
  label: plainText(LIMITS.input.label),
  hint: plainText(LIMITS.input.label).optional(),
  element: z.discriminatedUnion("type", [PlainTextInput, NumberInput, StaticSelect, RadioButtons, Checkboxes]),
  optional: z.boolean().optional(),
  dispatch_action: z.boolean().optional(),
});
export type Input = z.infer<typeof Input>;

const Block = z.discriminatedUnion("type", [
  Section,
  Context,
  Actions,
  Input,
  ChartBlock,
  Image.extend({ block_id, title: plainText(LIMITS.image.text).optional() }),
  z.strictObject({ type: z.literal("header"), block_id, text: plainText(LIMITS.header.text) }),
  z.strictObject({ type: z.literal("divider"), block_id }),
  z.strictObject({ type: z.literal("rich_text"), block_id, elements: z.array(RichTextPart).min(1) }),
  z.strictObject({ type: z.literal("markdown"), block_id, text: characters(LIMITS.message.markdown) }),
]);
export type Block = z.infer<typeof Block>;

const Blocks = z
  .array(Block)
  .refine((blocks) => allDiffer(blocks.map((block) => block.block_id)), "block_id must be unique");

export const MessageBlocks = Blocks.max(LIMITS.message.blocks)
  .refine(
    (blocks) => textLength(blocks.filter((block) => block.type === "markdown")) <= LIMITS.message.markdown,
    `markdown blocks may hold ${LIMITS.message.markdown} characters in all`,
  )
  .refine(
    (blocks) => blocks.filter((block) => block.type === "data_visualization").length <= LIMITS.message.charts,
    `a message may hold ${LIMITS.message.charts} data_visualization blocks`,
  )
  .refine(
    (blocks) => inputsOf(blocks).every((input) => input.element.type !== "number_input"),
    "number_input is for modals only",
  );

function viewBlocks(limit: number): typeof Blocks {
  return Blocks.max(limit)
    .refine((blocks) => blocks.every((block) => block.type !== "markdown"), "markdown blocks are for messages only")
    .refine(
      (blocks) => blocks.every((block) => block.type !== "data_visualization"),
      "data_visualization blocks are for messages only",
    );
}

export const Home = z.strictObject({
  type: z.literal("home"),
  blocks: viewBlocks(LIMITS.home.blocks),
  callback_id: z.string().max(LIMITS.id).default(""),
  external_id: z.string().max(LIMITS.id).default(""),
  private_metadata: z.string().max(LIMITS.home.privateMetadata).default(""),
});
export type Home = z.infer<typeof Home>;

export const Modal = z
  .strictObject({
    type: z.literal("modal"),
    title: plainText(LIMITS.modal.label),
    submit: plainText(LIMITS.modal.label).optional(),
    close: plainText(LIMITS.modal.label).optional(),
    blocks: viewBlocks(LIMITS.modal.blocks),
    callback_id: z.string().max(LIMITS.id).default(""),
    external_id: z.string().max(LIMITS.id).default(""),
    private_metadata: z.string().max(LIMITS.modal.privateMetadata).default(""),
    clear_on_close: z.boolean().default(false),
    notify_on_close: z.boolean().default(false),
  })
  .refine((modal) => modal.submit ?? inputsOf(modal.blocks).length === 0, "must define submit to use input blocks");
export type Modal = z.infer<typeof Modal>;

export function inputsOf(blocks: readonly Block[]): Input[] {
  return blocks.filter((block) => block.type === "input");
}

/** Every object inside some blocks, however deeply it is nested. */
export function nodesOf(value: unknown): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.flatMap(nodesOf);
  if (typeof value !== "object" || value === null) return [];
  return [{ ...value }, ...Object.values(value).flatMap(nodesOf)];
}

export function textLength(blocks: readonly Block[]): number {
  return nodesOf(blocks).reduce((sum, { text }) => sum + (typeof text === "string" ? text.length : 0), 0);
}
