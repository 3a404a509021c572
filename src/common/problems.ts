import { z } from "zod";
import { DID_YOU_MEAN, nearest, spellingAdvice } from "./spelling.ts";

type Issue = z.core.$ZodIssue;

/** Rewords zod's messages. Valid spellings come from the schema that refused, so a new setting needs nothing here. */
export function explainIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  if (issue.code === "unrecognized_keys" && issue.inst instanceof z.ZodObject) {
    const valid = Object.keys(issue.inst.shape);
    return issue.keys.map((key) => `unknown key "${key}". ${spellingAdvice(key, valid)}`).join(" ");
  }
  if (issue.code === "invalid_value") {
    const choices = issue.values.map(String);
    const meant = typeof input === "string" && nearest(input, choices);
    // A value that is like none of them is not repeated, since it may be a secret on the wrong line.
    return meant ? `unknown choice "${input}". ${DID_YOU_MEAN} "${meant}"?` : `expected one of: ${choices.join(", ")}`;
  }
  if (issue.code !== "invalid_type") return undefined;

  if (input === undefined) return "this is required";
  if (input === null) return "it has no value. Give it one, or leave the key out";
  const expected: Record<string, string> = {
    number: "a number, with no quotes, units or commas",
    int: "a whole number",
    boolean: "true or false",
    array: "a list, such as [a, b]",
    object: "keys with values. Check the indentation, and that each colon has a space after it",
  };
  return issue.expected in expected ? `expected ${expected[issue.expected]}` : undefined;
}

/** Each as "key: what is wrong". Misspellings come first, as they are often the cause of the rest. */
export function problemsIn(issues: readonly Issue[]): string[] {
  return issues
    .flatMap(withinUnion)
    .toSorted((a, b) => Number(suggests(b)) - Number(suggests(a)))
    .map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
}

function suggests({ message }: Issue): boolean {
  return message.includes(DID_YOU_MEAN);
}

/** A union's own message lists its forms. When the closest form is off by a misspelling, that says more. */
function withinUnion(issue: Issue): Issue[] {
  if (issue.code !== "invalid_union") return [issue];

  const isOtherKind = (inner: Issue): boolean =>
    inner.path.length === 0 && inner.code !== "unrecognized_keys" && !suggests(inner);
  const faults = (form: Issue[]): number =>
    form.flatMap((inner) => (inner.code === "unrecognized_keys" ? inner.keys : [inner.code])).length -
    (form.some(suggests) ? 0.5 : 0);
  const [closest = []] = issue.errors
    .map((form) => form.flatMap(withinUnion))
    .filter((form) => !form.some(isOtherKind))
    .sort((a, b) => faults(a) - faults(b));

  const slips = closest.filter(suggests).map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }));
  return slips.length > 0 ? slips : [issue];
}
