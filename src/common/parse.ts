import { parse as parseYaml } from "yaml";
import type { z } from "zod";
import { SetupError } from "./errors.ts";
import { explainIssue, problemsIn } from "./problems.ts";

type YamlSchema = "core" | "failsafe";

/** `where` names the file, and the line when there is one. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, where: string): z.infer<Schema> {
  const result = schema.safeParse(value, { error: explainIssue });
  if (result.success) return result.data;

  const problems = problemsIn(result.error.issues).slice(0, 5);
  throw new SetupError(`${where}: ${problems.reduce((all, next) => `${all}${/[.?]$/.test(all) ? "" : ";"} ${next}`)}`);
}

function parsed(text: string, where: string, format: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(text);
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message.split(/:?\n/)[0] : "";
    throw new SetupError(`${where} is not valid ${format}: ${detail}`, { cause });
  }
}

/** What is copied from a chat or a README often comes with its fence. */
export function refuseCodeFence(text: string, where: string): void {
  if (/^\s*```/.test(text)) throw new SetupError(`${where} is inside a code fence. Delete the \`\`\` lines.`);
}

/** With the failsafe schema every value is text, so an id such as 007 stays as it was written. */
export function fromYaml(text: string, where: string, schema: YamlSchema = "core"): unknown {
  refuseCodeFence(text, where);
  // The library takes a lone CR for part of a comment, and the spaces of a web page for part of a word.
  const plain = text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  return parsed(plain, where, "YAML", (yaml) => parseYaml(yaml, { schema }));
}

export function fromJson(text: string, where: string): unknown {
  return parsed(text, where, "JSON", JSON.parse);
}

export function fromJsonLines(text: string, file: string): { value: unknown; where: string }[] {
  return text.split(/\r\n|\n|\r/).flatMap((line, index) => {
    const where = `${file}, line ${index + 1}`;
    return line.trim() === "" ? [] : [{ value: fromJson(line, where), where }];
  });
}

/** Splits a Markdown file into its YAML front matter, which may be absent, and its body. */
export function frontMatter(text: string, file: string, schema?: YamlSchema): { fields: unknown; body: string } {
  const match = /^\s*---[ \t]*\r?\n(?:([\s\S]*?)\r?\n)??---[ \t]*(?:\r?\n|$)/.exec(text);
  if (!match) return { fields: {}, body: text };
  return {
    fields: fromYaml(match[1] ?? "", `The front matter of ${file}`, schema) ?? {},
    body: text.slice(match[0].length),
  };
}
