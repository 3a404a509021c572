import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { newId } from "../ids.ts";
import { LIMITS } from "./limits.ts";

const plain = z.strictObject({ type: z.literal("plain_text"), text: z.string(), emoji: z.boolean().optional() });
const mrkdwn = z.strictObject({ type: z.literal("mrkdwn"), text: z.string(), verbatim: z.boolean().optional() });
export type TextObject = z.infer<typeof plain> | z.infer<typeof mrkdwn>;

export function characters(limit: number): z.ZodString {
  return z.string().min(1).max(limit);
}

export function allDiffer(ids: string[]): boolean {
  return new Set(ids).size === ids.length;
}

export function plainText(limit: number): typeof plain {
  return plain.extend({ text: characters(limit) });
}

export function anyText(limit: number): z.ZodDiscriminatedUnion<[typeof plain, typeof mrkdwn]> {
  return z.discriminatedUnion("type", [plainText(limit), mrkdwn.extend({ text: characters(limit) })]);
}

/** Slack makes up a block_id or action_id that the app leaves out. */
export const GeneratedId = characters(LIMITS.id).default(() => newId());
const Url = z.url().max(LIMITS.url);

const style = z.enum(["primary", "danger"]).optional();
const placeholder = plainText(LIMITS.placeholder).optional();
const focus_on_load = z.boolean().optional();
const confirm = z
  .strictObject({
    title: plainText(LIMITS.confirm.title).optional(),
    text: anyText(LIMITS.confirm.text),
    confirm: plainText(LIMITS.confirm.button).optional(),
    deny: plainText(LIMITS.confirm.button).optional(),
    style,
  })
  .optional();
const dispatch_action_config = z
  .strictObject({ trigger_actions_on: z.array(z.enum(["on_enter_pressed", "on_character_entered"])) })
  .optional();

const Option = z.strictObject({
  text: anyText(LIMITS.option.text),
  value: characters(LIMITS.option.value),
  description: anyText(LIMITS.option.text).optional(),
});
export type Option = z.infer<typeof Option>;

const MenuOption = Option.extend({ text: plainText(LIMITS.option.text) });
const menuOptions = z.array(MenuOption).min(1).max(LIMITS.options.select);
const choices = z.array(Option).min(1).max(LIMITS.options.choice);

type Chooser = {
  options?: Option[];
  option_groups?: { options: Option[] }[];
  initial_option?: Option;
  initial_options?: Option[];
};

export function optionsOf(element: Chooser): Option[] {
  return element.options ?? element.option_groups?.flatMap((group) => group.options) ?? [];
}

export function initialOptionsOf(element: Chooser): Option[] {
  return element.initial_option ? [element.initial_option] : (element.initial_options ?? []);
}

function startsOnItsOwnOptions(element: Chooser): boolean {
  return initialOptionsOf(element).every((initial) =>
    optionsOf(element).some((option) => isDeepStrictEqual(option, initial)),
  );
}
const NOT_AN_OPTION = "an initial option must exactly match one of the options";

export const Button = z.strictObject({
  type: z.literal("button"),
  action_id: GeneratedId,
  text: plainText(LIMITS.button.text),
  value: characters(LIMITS.button.value).optional(),
  url: Url.optional(),
  accessibility_label: characters(LIMITS.button.text).optional(),
  style,
  confirm,
});
export type Button = z.infer<typeof Button>;

export const StaticSelect = z
  .strictObject({
    type: z.literal("static_select"),
    action_id: GeneratedId,
    options: menuOptions.optional(),
    option_groups: z
      .array(z.strictObject({ label: plainText(LIMITS.option.text), options: menuOptions }))
      .min(1)
      .max(LIMITS.options.select)
      .optional(),
    initial_option: MenuOption.optional(),
    placeholder,
    focus_on_load,
    confirm,
  })
  .refine((select) => !select.options !== !select.option_groups, "must have either options or option_groups")
  .refine(startsOnItsOwnOptions, NOT_AN_OPTION);

export const RadioButtons = z
  .strictObject({
    type: z.literal("radio_buttons"),
    action_id: GeneratedId,
    options: choices,
    initial_option: Option.optional(),
    focus_on_load,
    confirm,
  })
  .refine(startsOnItsOwnOptions, NOT_AN_OPTION);

export const Checkboxes = z
  .strictObject({
    type: z.literal("checkboxes"),
    action_id: GeneratedId,
    options: choices,
    initial_options: choices.optional(),
    focus_on_load,
    confirm,
  })
  .refine(startsOnItsOwnOptions, NOT_AN_OPTION);

export const Overflow = z.strictObject({
  type: z.literal("overflow"),
  action_id: GeneratedId,
  options: z
    .array(MenuOption.extend({ url: Url.optional() }))
    .min(1)
    .max(LIMITS.options.overflow),
  confirm,
});

export const PlainTextInput = z.strictObject({
  type: z.literal("plain_text_input"),
  action_id: GeneratedId,
  initial_value: z.string().max(LIMITS.input.value).optional(),
  multiline: z.boolean().optional(),
  min_length: z.int().min(0).max(LIMITS.input.value).optional(),
  max_length: z.int().min(1).max(LIMITS.input.value).optional(),
  placeholder,
  focus_on_load,
  dispatch_action_config,
});

export const NUMERAL = /^-?(\d+\.?\d*|\.\d+)$/;
const numeral = z.string().regex(NUMERAL).optional();

export const NumberInput = z.strictObject({
  type: z.literal("number_input"),
  action_id: GeneratedId,
  is_decimal_allowed: z.boolean(),
  initial_value: numeral,
  min_value: numeral,
  max_value: numeral,
  placeholder,
  focus_on_load,
  dispatch_action_config,
});

export const Image = z.strictObject({
  type: z.literal("image"),
  image_url: Url,
  alt_text: characters(LIMITS.image.text),
});
