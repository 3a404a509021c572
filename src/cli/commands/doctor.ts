import { counted } from "../../common/words.ts";
import { examine } from "../doctor/examine.ts";
import { indented, print, printJson } from "../print/terminal.ts";

const LABEL_WIDTH = 28;

export async function doctorCommand({ desk, json }: { desk: string; json?: boolean }): Promise<void> {
  let failures = 0;
  for await (const finding of examine(desk)) {
    const { status, check, message } = finding;
    if (status === "failure") failures++;
    const label = `${(status === "failure" ? "FAILURE" : status).padEnd(8)} ${check} `.padEnd(LABEL_WIDTH);
    if (json) printJson(finding);
    else print(label + indented(message, " ".repeat(LABEL_WIDTH)).trimStart());
  }
  if (!json) print(failures === 0 ? "\nNothing failed." : `\n${counted(failures, "failure")} to mend.`);
  if (failures > 0) process.exitCode = 1;
}
