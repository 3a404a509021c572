import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { errorCode, SetupError } from "../common/errors.ts";
import { type Bounds, deadlineOf, newest } from "./bounds.ts";
import { type Fields, fieldNamed, fieldsIn, logLine, partOf } from "./log-fields.ts";
import type { Listing, LogLine, LogQuery, LogsConnector } from "./records.ts";
import { type Clock, timeOf } from "./times.ts";

/** Also a rotated file, such as api.log.1. */
const LOG_FILE = /\.(jsonl|ndjson|log)(\.[\d-]+)?$/i;
const LINES_CHECKED = 200;

export interface LogFiles {
  /** A file, or a folder of them. */
  path: string;
  customerField: string;
}

/** Files are streamed for each lookup, so they may be large, and growing. */
export async function openLogFiles(source: LogFiles, bounds: Bounds): Promise<LogsConnector> {
  // A quiet spell with no customer's lines is no reason not to start.
  await firstLines(source.path);
  return {
    lines: (query) => search(source, query, bounds),
    async check() {
      const lines = await firstLines(source.path);
      if (lines.length === 0 || lines.some((fields) => fieldNamed(fields, source.customerField))) return;
      throw new SetupError(
        `None of the first lines of ${source.path} has a "${source.customerField}" field. ` +
          "Set connectors.logs.customerField to the one that holds the customer's billing id.",
      );
    },
  };
}

async function search(source: LogFiles, query: LogQuery, bounds: Bounds): Promise<Listing<LogLine>> {
  const signal = deadlineOf(bounds);
  const { customerId, since, until, matches, most } = query;
  let records: LogLine[] = [];
  let cutOff = false;
  for (const file of await filesAt(source.path)) {
    for await (const text of linesOf(file, signal)) {
      // Most lines are someone else's, and parsing is the slow part.
      if (!text.includes(customerId)) continue;
      const fields = fieldsIn(text);
      if (fields && fieldNamed(fields, source.customerField) !== customerId) continue;
      const time = fields && timeIn(fields, bounds);
      if (!fields || !time) {
        cutOff = true;
        continue;
      }
      const line = logLine(time, fields, text);
      if (time < since || time > until || !matches(line)) continue;
      records = newest([...records, line], most, (record) => record.time).records;
    }
  }
  return { records, cutOff };
}

/** Throws on a file that is not a log at all. One torn line, as a crash leaves, is not that. */
async function firstLines(path: string): Promise<Fields[]> {
  const all: Fields[] = [];
  for (const file of await filesAt(path)) {
    const readable: Fields[] = [];
    let firstFault: string | undefined;
    let number = 0;
    for await (const text of linesOf(file)) {
      if (++number > LINES_CHECKED) break;
      if (text === "") continue;
      const fields = fieldsIn(text);
      if (fields && timeIn(fields, {})) readable.push(fields);
      else
        firstFault ??= `line ${number}: ${fields ? "time: expected a time such as 2026-03-31T09:00:00Z" : "expected one JSON object on each line, in UTF-8"}`;
    }
    if (firstFault && readable.length === 0) throw new SetupError(`${file}, ${firstFault}.`);
    all.push(...readable);
  }
  return all;
}

function timeIn(fields: Fields, clock: Clock): Date | undefined {
  const text = partOf(fields, "time") ?? "";
  // Epoch seconds have ten digits. Any more are fractions of a second, whatever the unit.
  const [, seconds, fraction] = /^(\d{10})\.?(\d*)$/.exec(text) ?? [];
  return seconds ? new Date(Math.round(Number(`${seconds}.${fraction}`) * 1_000)) : timeOf(text, clock);
}

async function filesAt(path: string): Promise<string[]> {
  const names = await stat(path)
    .then((entry) => (entry.isDirectory() ? readdir(path) : undefined))
    .catch((cause: unknown) => Promise.reject(unreadable(path, cause)));
  if (!names) return [path];

  const files = names.filter((name) => LOG_FILE.test(name)).map((name) => join(path, name));
  if (files.length === 0) throw new SetupError(`${path} has no .jsonl, .ndjson or .log file. Check connectors.logs.`);
  return files;
}

async function* linesOf(file: string, signal?: AbortSignal): AsyncGenerator<string> {
  const input = createReadStream(file, { encoding: "utf8", signal });
  try {
    // Trimming also drops a byte-order mark.
    for await (const line of createInterface({ input, crlfDelay: Infinity })) yield line.trim();
  } catch (cause) {
    throw unreadable(file, cause);
  } finally {
    input.destroy();
  }
}

function unreadable(path: string, cause: unknown): SetupError {
  const problems: Record<string, string> = {
    ENOENT: "there is no such file",
    EACCES: "permission was denied",
    ABORT_ERR: "it takes longer than connectors.timeoutSeconds",
  };
  const code = errorCode(cause) ?? "unknown error";
  return new SetupError(`Cannot read ${path}: ${problems[code] ?? code}.`, { cause });
}
