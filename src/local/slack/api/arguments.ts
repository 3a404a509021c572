import { z } from "zod";

export type Arguments = Record<string, unknown>;
export type Answer = Record<string, unknown>;

const JSON_ARGUMENTS = new Set(["blocks", "metadata", "view"]);

/** A form carries booleans as words. */
export const Flag = z.union([z.boolean(), z.stringbool()]).default(false);

/** Text that is not JSON stays text, so that the method refuses it in its own words. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function argumentsFromForm(form: string): Arguments {
  const entries = [...new URLSearchParams(form)];
  return Object.fromEntries(entries.map(([name, text]) => [name, JSON_ARGUMENTS.has(name) ? parseJson(text) : text]));
}

export function argumentsFromJson(json: string): Arguments | undefined {
  return z.record(z.string(), z.unknown()).safeParse(parseJson(json)).data;
}
