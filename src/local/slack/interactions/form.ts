import { type Input, inputsOf } from "../block-kit/blocks.ts";
import { initialOptionsOf, NUMERAL, type Option, optionsOf } from "../block-kit/elements.ts";
import { LIMITS } from "../block-kit/limits.ts";
import type { View } from "../types.ts";

type Element<Type> = Extract<Input["element"], { type: Type }>;
type Field = { state: Record<string, unknown>; empty: boolean; problem?: string };
type FilledForm = { state: { values: Record<string, unknown> }; errors: Record<string, string> };

/** The state that Slack's client would send for these entries, and the errors that would stop it. */
export function fillIn(view: View, entries: Record<string, string>): FilledForm {
  const inputs = inputsOf(view.blocks);
  const ids = inputs.map((input) => input.block_id);
  const stray = Object.keys(entries).find((id) => !ids.includes(id));
  if (stray !== undefined) throw new Error(`That view has no input "${stray}". Its inputs are: ${ids.join(", ")}.`);

  const form: FilledForm = { state: { values: {} }, errors: {} };
  for (const { block_id, element, optional } of inputs) {
    const { state, empty, problem } = fieldFor(element, entries[block_id]);
    form.state.values[block_id] = { [element.action_id]: { type: element.type, ...state } };
    if (empty && !optional) form.errors[block_id] = "Please complete this required field.";
    if (!empty && problem) form.errors[block_id] = problem;
  }
  return form;
}

function fieldFor(element: Input["element"], entry: string | undefined): Field {
  if (element.type === "plain_text_input" || element.type === "number_input") {
    const value = entry ?? element.initial_value ?? "";
    const problem = element.type === "number_input" ? numberProblem(element, value) : lengthProblem(element, value);
    // Spaces count as an answer, so that the app has to cope with them.
    return { state: { value: value || null }, empty: value === "", problem };
  }

  const chosen =
    entry === undefined
      ? initialOptionsOf(element)
      : (element.type === "checkboxes" ? entry.split(",") : [entry]).flatMap((value) =>
          choose(optionsOf(element), value),
        );
  const state = element.type === "checkboxes" ? { selected_options: chosen } : { selected_option: chosen[0] ?? null };
  return { state, empty: chosen.length === 0 };
}

function choose(options: Option[], value: string): Option[] {
  if (value === "") return [];
  const option = options.find((candidate) => candidate.value === value);
  if (option) return [option];

  throw new Error(`"${value}" is not an option. Choose from: ${options.map((each) => each.value).join(", ")}.`);
}

function lengthProblem(element: Element<"plain_text_input">, value: string): string | undefined {
  const { min_length = 0, max_length = LIMITS.input.value } = element;
  if (value.length > max_length) return `Enter at most ${max_length} characters.`;
  if (value.length < min_length) return `Enter at least ${min_length} characters.`;
  return undefined;
}

function numberProblem(element: Element<"number_input">, value: string): string | undefined {
  const { is_decimal_allowed, min_value, max_value } = element;
  if (!NUMERAL.test(value)) return "Enter a number.";
  if (!is_decimal_allowed && value.includes(".")) return "Enter a whole number.";
  if (min_value && Number(value) < Number(min_value)) return `Enter ${min_value} or more.`;
  if (max_value && Number(value) > Number(max_value)) return `Enter ${max_value} or less.`;
  return undefined;
}
