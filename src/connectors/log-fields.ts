import { z } from "zod";
import type { LogLine } from "./records.ts";

// Loggers disagree on names, so each part of a line has several, and the first that is present counts.
const NAMES = {
  time: ["time", "timestamp", "@timestamp", "ts"],
  level: ["level", "severity", "levelname", "log.level", "detected_level"],
  service: ["service", "service.name", "service_name", "app", "name", "job"],
  message: ["message", "msg", "event"],
} as const;

const Fields = z.record(z.string(), z.unknown());
export type Fields = z.infer<typeof Fields>;

/** Nothing when the line is not a JSON object. */
export function fieldsIn(text: string): Fields | undefined {
  try {
    return Fields.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** `account.id` is a key of that name, or else `id` inside `account`. */
export function fieldNamed(fields: Fields, name: string): string | undefined {
  const value =
    fields[name] ?? name.split(".").reduce<unknown>((within, key) => Fields.safeParse(within).data?.[key], fields);
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

export function partOf(fields: Fields, part: keyof typeof NAMES): string | undefined {
  return NAMES[part].map((name) => fieldNamed(fields, name)).find(Boolean);
}

const ERROR_LEVEL = /^(err|fatal|crit|alert|emerg|panic|severe)/i;
/** For a line that is plain text or logfmt. */
const LEVEL_IN_TEXT = /\b(?:level|lvl)="?(\w+)|\b(INFO|DEBUG|WARN(?:ING)?|ERROR|FATAL|CRITICAL)\b/;

function levelOf(level: string): LogLine["level"] {
  const number = Number(level);
  // Syslog counts down from 7 to 0, and pino and Bunyan up from 10 to 60.
  if (/^\d$/.test(level)) return number <= 3 ? "error" : number === 4 ? "warn" : "info";
  if (ERROR_LEVEL.test(level) || number >= 50) return "error";
  return /^warn/i.test(level) || number >= 40 ? "warn" : "info";
}

/** `text` is the whole line, which stands in for a message that has no field. */
export function logLine(time: Date, fields: Fields, text: string): LogLine {
  const stated = partOf(fields, "level");
  const [, named, shouted] = LEVEL_IN_TEXT.exec(text) ?? [];
  return {
    time,
    level: levelOf(stated && stated !== "unknown" ? stated : (named ?? shouted ?? "info")),
    service: partOf(fields, "service") ?? "log",
    message: partOf(fields, "message") ?? text,
  };
}
