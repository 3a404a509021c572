import type { z } from "zod";

/** Becomes Slack's `{ ok: false, error }`. Any other error is a fault in the local Slack itself. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: string;
  readonly details: readonly string[];

  constructor(code: string, details: readonly string[] = []) {
    super([code, ...details].join(" "));
    this.code = code;
    this.details = details;
  }
}

/** `root` names the argument being parsed, for the JSON pointers in Slack's explanations. */
export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown, code = "invalid_arguments", root?: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;

  const details = parsed.error.issues.map(({ message, path }) => {
    const pointer = (root ? [root, ...path] : path).join("/");
    return `[ERROR] ${message} [json-pointer:/${pointer}]`;
  });
  throw new Refusal(code, details);
}
