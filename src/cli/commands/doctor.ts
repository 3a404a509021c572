import { counted } from "../../common/words.ts";
import { examine } from "../doctor/examine.ts";
import type { Host } from "../host.ts";
import { indented } from "../print/text.ts";

const LABEL_WIDTH = 28;

/** Gives the exit code. */
export async function doctorCommand({ desk, json }: { desk: string; json?: boolean }, host: Host): Promise<number> {
  const { print, printJson } = host;
  let failures = 0;
  for await (const finding of examine(desk, host)) {
    const { status, check, message } = finding;
    if (status === "failure") failures++;
    const label = `${(status === "failure" ? "FAILURE" : status).padEnd(8)} ${check} `.padEnd(LABEL_WIDTH);
    if (json) printJson(finding);
    else print(label + indented(message, " ".repeat(LABEL_WIDTH)).trimStart());
  }
  if (!json) print(failures === 0 ? "\nNothing failed." : `\n${counted(failures, "failure")} to mend.`);
  return failures > 0 ? 1 : 0;
}
