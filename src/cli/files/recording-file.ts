import { appendFileSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { RecordedCall } from "../../agents/engines/recording.ts";
import { errorCode, SetupError } from "../../common/errors.ts";
import { readText } from "../../common/files.ts";
import { checked, fromJsonLines } from "../../common/parse.ts";

// JSON Lines: when it was made, and then a line for each model call.

const Heading = z.strictObject({ recordedAt: z.iso.datetime() }, "expected a file that `backline eval --record` wrote");

export interface Recording {
  recordedAt: Date;
  calls: RecordedCall[];
}

export async function readRecording(path: string): Promise<Recording> {
  const [first, ...rest] = fromJsonLines(await readText(path), path);
  const { recordedAt } = checked(Heading, first?.value, path);
  return {
    recordedAt: new Date(recordedAt),
    calls: rest.map(({ value, where }) => checked(RecordedCall, value, where)),
  };
}

/** Gives a function that adds a call at once, so that an interrupted run keeps what it has paid for. */
export function startRecording(path: string, recordedAt: Date): (call: RecordedCall) => void {
  try {
    writeFileSync(path, `${JSON.stringify({ recordedAt })}\n`, { flag: "wx" });
  } catch (cause) {
    const problem = errorCode(cause) === "EEXIST" ? "it exists. Remove it, or name another file" : errorCode(cause);
    throw new SetupError(`Cannot record to ${path}: ${problem}.`, { cause });
  }
  return (call) => appendFileSync(path, `${JSON.stringify(call)}\n`);
}
