import { parse } from "dotenv";
import { readText } from "../../common/files.ts";
import { DID_YOU_MEAN, nearest } from "../../common/spelling.ts";

/** Why one of Backline's variables cannot be used. The message never holds its value. */
export interface VariableFault {
  name: string;
  message: string;
}

export interface EnvFile {
  values: Record<string, string>;
  faults: VariableFault[];
}

/** Also as the shells of Windows write it. */
const ASSIGNMENT = /^\s*(?:(?:export|set)\s+|\$env:)?([\w-]+)\s*[=:]?\s*(.*)/i;

/** The file may serve other programs too, so only the lines that are meant for one of `names` can be at fault. */
export async function readEnvFile(path: string, names: readonly string[]): Promise<EnvFile> {
  const text = await readText(path);
  // Node's own parser loses the variable that follows a line of spaces.
  const values = parse(text);
  const unset = names.filter((name) => !(name in values));

  const faults = text.split(/\r\n|\n|\r/).flatMap((line, index) => {
    const [, typed = "", written = ""] = ASSIGNMENT.exec(line) ?? [];
    const fault = (name: string, problem: string | undefined): VariableFault[] =>
      problem ? [{ name, message: `${path}, line ${index + 1}: ${problem}` }] : [];
    if (names.includes(typed)) return fault(typed, misreading(typed, written, values[typed]));

    // Tighter than for settings, or DATABASE_SSL would pass for DATABASE_URL.
    const meant = typed in values && nearest(typed, unset, (name) => (name.length > 12 ? 2 : 1));
    if (!meant) return [];
    const otherwise = `If it is for another program, add the line ${meant}= as well.`;
    return fault(meant, `unknown variable ${typed}. ${DID_YOU_MEAN} ${meant}? ${otherwise}`);
  });
  return { values, faults };
}

/** Where what is read would differ from what was meant, with nothing to show for it. */
function misreading(name: string, written: string, value: string | undefined): string | undefined {
  if (value === undefined) return `write it as ${name}=value.`;
  if (/^["'`“‘]/.test(value)) return `${name} needs a pair of straight quotes, or none.`;
  if (/^[^"'`#\s][^#]*(?<!\s)#/.test(written)) return `a # cuts ${name} short. Put the value in quotes.`;
  if (/\$\{\w+\}/.test(value)) return `${name} names another variable, which is not filled in. Write the value out.`;
  return undefined;
}
