import type { InputBlock, PlainTextOption } from "@slack/types";
import { clipped } from "../../common/words.ts";
import { label } from "./blocks.ts";

const HINT_LIMIT = 2_000;

/** An input's block and action share its name. */
interface Field {
  name: string;
  label: string;
  hint?: string | undefined;
  optional?: boolean;
}

function input({ name, label: text, hint, optional }: Field, element: InputBlock["element"]): InputBlock {
  return {
    type: "input",
    block_id: name,
    label: label(text, HINT_LIMIT),
    element,
    optional,
    ...(hint && { hint: label(hint, HINT_LIMIT) }),
  };
}

export function paragraphInput(field: Field, max_length = 3_000, initial?: string): InputBlock {
  const filled = initial && { initial_value: clipped(initial, max_length) };
  return input(field, { type: "plain_text_input", action_id: field.name, multiline: true, max_length, ...filled });
}

export function lineInput(field: Field): InputBlock {
  return input(field, { type: "plain_text_input", action_id: field.name, max_length: 150 });
}

export function numberInput(field: Field, initial: string | undefined, decimals: boolean): InputBlock {
  return input(field, {
    type: "number_input",
    action_id: field.name,
    is_decimal_allowed: decimals,
    initial_value: initial,
  });
}

/** Each option's value is its index, as the text may be longer than a value can be. */
function options(texts: readonly string[]): PlainTextOption[] {
  return texts.map((text, index) => ({ text: label(text), value: String(index) }));
}

export function radioInput(field: Field, texts: readonly string[]): InputBlock {
  return input(field, { type: "radio_buttons", action_id: field.name, options: options(texts.slice(0, 10)) });
}

export function selectInput(field: Field, texts: readonly string[]): InputBlock {
  return input(field, { type: "static_select", action_id: field.name, options: options(texts) });
}

/** Its value is the indexes of those that are ticked, with commas between. */
export function checkboxInput(field: Field, texts: readonly string[], ticked: boolean): InputBlock {
  const all = options(texts.slice(0, 10));
  return input(field, {
    type: "checkboxes",
    action_id: field.name,
    options: all,
    ...(ticked && { initial_options: all }),
  });
}

/** A menu or radio buttons whose options have values of their own. */
export function choiceInput(
  field: Field,
  type: "radio_buttons" | "static_select",
  choices: readonly { value: string; text: string }[],
  initial: string | undefined,
): InputBlock {
  const all = choices.map(({ value, text }) => ({ text: label(text), value }));
  return input(field, {
    type,
    action_id: field.name,
    options: all,
    initial_option: all.find(({ value }) => value === initial),
  });
}
